package sluice.fabric.chart;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.Rate;
import sluice.fabric.graph.Speed;
import sluice.fabric.graph.Width;
import sluice.fabric.names.Names;

/**
 * The rate that each link of a fabric should have: the most that both its ends support, and for an adapter at least what is usual among
 * those on its switch. A saved file does not say what a port supports, so there a switch counts as able to do what its best link does.
 */
public final class Standard {
    private final Fabric fabric;
    private final Map<Integer, Rate> bestOfSwitch = new HashMap<>();
    private final Map<Integer, Rate> usualOfAdapters = new HashMap<>();

    public Standard(Fabric fabric) {
        this.fabric = fabric;
        for (Device chip : fabric.switches()) {
            var toAdapters = new ArrayList<Rate>();
            for (Port port : chip.cabledPorts()) {
                Port far = fabric.peerOf(port).orElseThrow();
                Device device = fabric.device(far.device());
                if (Names.UNMAPPED.isInside(device, far, chip)) continue;
                bestOfSwitch.merge(chip.index(), port.status().rate(), Standard::greater);
                if (!device.isSwitch()) toAdapters.add(port.status().rate());
            }
            usualOfAdapters.put(
                    chip.index(),
                    new Rate(
                            usual(toAdapters.stream().map(Rate::width)).orElse(Width.UNKNOWN),
                            usual(toAdapters.stream().map(Rate::speed)).orElse(Speed.UNKNOWN)));
        }
    }

    /** For a cabled port of a switch. */
    public Rate of(Port near) {
        Port far = fabric.peerOf(near).orElseThrow();
        Rate rate = lesser(capability(near), capability(far));
        if (!fabric.device(far.device()).isSwitch())
            rate = greater(rate, usualOfAdapters.getOrDefault(near.device(), Rate.UNKNOWN));
        // Ports claim 8x and 12x whatever their connector, and no cable for those has been made since QDR.
        return lesser(rate, new Rate(Width.X4, rate.speed()));
    }

    /** What the link of a cabled port runs at. Its ends disagree only if it changed while they were read. */
    public static Rate actual(Fabric fabric, Port near) {
        return lesser(
                near.status().rate(), fabric.peerOf(near).orElseThrow().status().rate());
    }

    public static boolean isNarrow(Rate rate, Rate wanted) {
        return rate.width() != Width.UNKNOWN && rate.width().compareTo(wanted.width()) < 0;
    }

    public static boolean isSlow(Rate rate, Rate wanted) {
        return rate.speed() != Speed.UNKNOWN && rate.speed().compareTo(wanted.speed()) < 0;
    }

    private Rate capability(Port port) {
        Rate told = port.status().capability();
        return told.equals(Rate.UNKNOWN) ? bestOfSwitch.getOrDefault(port.device(), told) : told;
    }

    /** The most frequent, and of those the greatest. */
    private static <T extends Comparable<T>> Optional<T> usual(Stream<T> values) {
        return values.collect(Collectors.groupingBy(Function.identity(), Collectors.counting())).entrySet().stream()
                .max(Map.Entry.<T, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey);
    }

    private static Rate greater(Rate a, Rate b) {
        return new Rate(Collections.max(List.of(a.width(), b.width())), Collections.max(List.of(a.speed(), b.speed())));
    }

    private static Rate lesser(Rate a, Rate b) {
        return new Rate(Collections.min(List.of(a.width(), b.width())), Collections.min(List.of(a.speed(), b.speed())));
    }
}
