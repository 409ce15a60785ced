package sluice.fabric.manage;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.smp.Smp;

/** What the switches are known to hold of one kind of table, block by block, so that only blocks that differ are written. */
final class TableImage {
    private final int attribute;
    private final String name;
    private final Map<Guid, Map<Integer, byte[]>> switches = new HashMap<>();

    TableImage(int attribute, String name) {
        this.attribute = attribute;
        this.name = name;
    }

    /** Forgets the other switches, whose tables may have been lost or changed. */
    void retain(Set<Guid> trusted) {
        switches.keySet().retainAll(trusted);
    }

    void forget(Guid device) {
        switches.remove(device);
    }

    /** A block that is not known is read first if it {@code mayBeRight}, as after a restart of the manager. */
    void ensure(Pass pass, Device device, int modifier, byte[] wanted, boolean mayBeRight) {
        Map<Integer, byte[]> blocks = switches.computeIfAbsent(device.guid(), _ -> new HashMap<>());
        byte[] known = blocks.get(modifier);
        if (Arrays.equals(known, wanted) || pass.lacksRoutes(device.index())) return;
        blocks.remove(modifier); // A write that seems to fail may have been made.
        Port.End end = device.port(0).end();
        Consumer<String> fail =
                attribute == Smp.UNICAST_TABLE ? pass.routingFailureAt(device, name) : pass.failureAt(end, name);
        Runnable note = () -> blocks.put(modifier, wanted);
        Runnable write = () -> pass.questions.store(pass.set(end, attribute, modifier, wanted), note, fail);
        if (known != null || !mayBeRight) write.run();
        else
            pass.questions.ask(
                    pass.get(end, attribute, modifier),
                    found -> (Arrays.equals(found, wanted) ? note : write).run(),
                    fail);
    }
}
