package sluice.fabric.umad;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import sluice.fabric.mad.Mad;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** What the kernel is told about an open port: which classes we speak, which requests we serve, and whether we are a subnet manager. */
final class Agents {
    private static final int NONE = -1;
    private static final int PATH_BYTES = 256;

    /** O_RDWR, O_NONBLOCK and O_CLOEXEC. Without the second, opening would wait for another manager on this port to end. */
    private static final int OPEN_FLAGS = 0x2 | 0x800 | 0x80000;

    private static final long SUBNET_METHODS = (1L << Mad.GET) | (1L << Mad.SET) | (1L << Mad.TRAP);

    /** Get, Set, GetTable, GetTraceTable, GetMulti and Delete. */
    private static final long ADMINISTRATION_METHODS = (1L << Mad.GET) | (1L << Mad.SET) | (0xFL << 0x12);

    private final Libibumad library;
    private final LocalPort port;
    private final int descriptor;
    private final Map<Integer, Integer> byClass = new ConcurrentHashMap<>();
    private boolean serving;
    private int managerDescriptor = NONE;

    Agents(Libibumad library, LocalPort port, int descriptor) {
        this.library = library;
        this.port = port;
        this.descriptor = descriptor;
    }

    /** For our own requests of that class. */
    void register(int managementClass) {
        register(managementClass, 0);
    }

    int of(int managementClass) {
        Integer agent = byClass.get(managementClass);
        if (agent == null) throw new IllegalArgumentException("no agent for the class " + managementClass);
        return agent;
    }

    /** Holding the port's issm file open sets its IsSM capability, and traps may come at once. */
    void advertiseManager() {
        if (managerDescriptor != NONE) return;
        if (!serving) {
            register(Mad.CLASS_DIRECTED, SUBNET_METHODS);
            register(Mad.CLASS_SUBNET, SUBNET_METHODS);
            register(Mad.CLASS_ADMINISTRATION, ADMINISTRATION_METHODS);
            serving = true;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment path = arena.allocate(PATH_BYTES);
            long adapter = arena.allocateFrom(port.adapter()).address();
            if (library.call("umad_get_issm_path", adapter, port.number(), path.address(), PATH_BYTES) < 0)
                throw taken();
            managerDescriptor = Libibumad.call(library.libc("open"), path.address(), OPEN_FLAGS);
        }
        if (managerDescriptor == NONE) throw taken();
    }

    void withdrawManager() {
        if (managerDescriptor != NONE) Libibumad.call(library.libc("close"), managerDescriptor);
        managerDescriptor = NONE;
    }

    private void register(int managementClass, long methods) {
        try (Arena arena = Arena.ofConfined()) {
            long mask = methods == 0
                    ? Libibumad.NULL
                    : arena.allocateFrom(ValueLayout.JAVA_LONG, methods, 0).address();
            int segmentation = managementClass == Mad.CLASS_ADMINISTRATION ? 1 : 0;
            int agent = library.call(
                    "umad_register", descriptor, managementClass, Mad.versionOf(managementClass), segmentation, mask);
            if (agent < 0 && methods != 0) throw taken();
            if (agent < 0) {
                throw new Refused(
                        Code.ACCESS_DENIED,
                        "The kernel refuses management packets on " + port + ".",
                        "Use a physical function of the adapter: a virtual one may not manage its subnet.");
            }
            // An answer must leave by the agent that its request came to, or the acknowledgements of its parts go
            // astray.
            byClass.put(managementClass, agent);
        }
    }

    private Refused taken() {
        return new Refused(
                Code.ACCESS_DENIED,
                "Cannot act as a subnet manager on " + port + ".",
                "Stop any other manager on this port, and run as root or as a user who may write /dev/infiniband/issm*.");
    }
}
