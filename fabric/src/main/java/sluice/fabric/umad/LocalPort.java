package sluice.fabric.umad;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** An InfiniBand port of this machine, as the kernel lists it. That of a switch is its port 0. */
record LocalPort(String adapter, int number, int state) {
    private static final int NAME_BYTES = 20;
    private static final int MAX_ADAPTERS = 32;
    private static final int MAX_PORT = 9;

    // The layout of umad_port_t.
    private static final int PORT_BYTES = 112;
    private static final int NUMBER_AT = 20;
    private static final int STATE_AT = 40;
    private static final int LINK_LAYER_AT = 88;

    static List<LocalPort> list(Libibumad library) {
        var ports = new ArrayList<LocalPort>();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment names = arena.allocate((long) NAME_BYTES * MAX_ADAPTERS);
            MemorySegment port = arena.allocate(PORT_BYTES, Long.BYTES);
            int adapters = library.call("umad_get_cas_names", names.address(), MAX_ADAPTERS);
            for (int i = 0; i < adapters; i++) {
                MemorySegment name = names.asSlice((long) i * NAME_BYTES, NAME_BYTES);
                for (int number = 0; number <= MAX_PORT; number++) {
                    if (library.call("umad_get_port", name.address(), number, port.address()) < 0) continue;
                    // Asked for port 0, an adapter gives one of the others.
                    if (port.get(ValueLayout.JAVA_INT, NUMBER_AT) == number
                            && !port.getString(LINK_LAYER_AT).equals("Ethernet")) {
                        ports.add(new LocalPort(name.getString(0), number, port.get(ValueLayout.JAVA_INT, STATE_AT)));
                    }
                    library.call("umad_release_port", port.address());
                }
            }
        }
        return ports;
    }

    /** The first of those that have come furthest towards being active. */
    static LocalPort choose(List<LocalPort> ports, PortChoice choice) {
        if (ports.isEmpty()) {
            throw new Refused(
                    Code.UNSUPPORTED,
                    "This machine has no InfiniBand port.",
                    "If it has an adapter, load its driver and `modprobe ib_umad`; `ibstat` should then list it.");
        }
        return ports.stream()
                .filter(port -> choice.adapter().orElse(port.adapter).equals(port.adapter))
                .filter(port -> choice.port().orElse(port.number) == port.number)
                .min(Comparator.comparingInt(port -> -port.state))
                .orElseThrow(() -> new Refused(
                        Code.BAD_VALUE,
                        "This machine has no such InfiniBand adapter or port.",
                        ports.stream().map(LocalPort::toString).collect(Collectors.joining(", ", "It has ", "."))));
    }

    @Override
    public String toString() {
        return adapter + " port " + number;
    }
}
