package sluice.fabric.sweep;

import java.util.List;
import sluice.fabric.graph.PortStatus;
import sluice.fabric.graph.Rate;
import sluice.fabric.graph.Speed;
import sluice.fabric.graph.Width;
import sluice.fabric.smp.PortInfo;

/** Reads a port's widths and speeds, each of which is a set of bits. */
final class Rates {
    private static final List<Width> WIDTHS = List.of(Width.X1, Width.X4, Width.X8, Width.X12, Width.X2);
    private static final List<Speed> SPEEDS = List.of(Speed.SDR, Speed.DDR, Speed.QDR);
    private static final List<Speed> EXTENDED_SPEEDS = List.of(Speed.FDR, Speed.EDR, Speed.HDR, Speed.NDR);
    private static final int QDR_BIT = 4;
    private static final int MAX_MTU_CODE = 5;

    private Rates() {}

    static boolean mayBeFdr10(PortInfo port) {
        return port.get(PortInfo.SPEED) == QDR_BIT && port.get(PortInfo.EXTENDED_SPEED) == 0;
    }

    /** The end port holds its capabilities, and may be the port itself. */
    static PortStatus status(PortInfo port, PortInfo endPort, boolean fdr10) {
        int extended = endPort.has(PortInfo.HAS_EXTENDED_SPEEDS) ? -1 : 0;
        Rate rate = best(
                port.get(PortInfo.WIDTH),
                port.get(PortInfo.SPEED),
                port.get(PortInfo.EXTENDED_SPEED) & extended,
                fdr10);
        // What an administrator has switched off is not a capability that the link fails to reach.
        Rate capability = best(
                port.get(PortInfo.WIDTHS_SUPPORTED) & port.get(PortInfo.WIDTHS_ENABLED),
                port.get(PortInfo.SPEEDS_SUPPORTED) & port.get(PortInfo.SPEEDS_ENABLED),
                port.get(PortInfo.EXTENDED_SPEEDS_SUPPORTED) & port.get(PortInfo.EXTENDED_SPEEDS_ENABLED) & extended,
                fdr10);
        int mtu = port.get(PortInfo.MTU_CAPACITY);
        int mtuBytes = mtu >= 1 && mtu <= MAX_MTU_CODE ? 128 << mtu : 0;
        return new PortStatus(port.state(), 0, 0, port.state().hasLink() ? rate : Rate.UNKNOWN, capability, mtuBytes);
    }

    private static Rate best(int widths, int speeds, int extendedSpeeds, boolean fdr10) {
        Speed plain = fdr10 ? Speed.FDR10 : greatest(SPEEDS, speeds, Speed.UNKNOWN);
        return new Rate(greatest(WIDTHS, widths, Width.UNKNOWN), greatest(EXTENDED_SPEEDS, extendedSpeeds, plain));
    }

    private static <T extends Comparable<T>> T greatest(List<T> byBit, int bits, T atLeast) {
        T greatest = atLeast;
        for (int bit = 0; bit < byBit.size(); bit++) {
            if ((bits >> bit & 1) != 0 && byBit.get(bit).compareTo(greatest) > 0) greatest = byBit.get(bit);
        }
        return greatest;
    }
}
