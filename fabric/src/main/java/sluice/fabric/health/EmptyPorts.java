package sluice.fabric.health;

import java.util.HashSet;
import java.util.Set;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.Batch;
import sluice.fabric.mad.Field;
import sluice.fabric.mad.MadChannel;

/** Tells a switch's empty ports from those whose link has died. Their states are the same, but only a link leaves counts behind. */
public final class EmptyPorts {
    private static final Field PACKETS_SENT_AND_RECEIVED = new Field(256, 64);

    private EmptyPorts() {}

    /** The ports without a link that have counted neither a packet nor the loss of a link. */
    public static Set<Port.End> find(MadChannel channel, Fabric fabric) {
        var empty = new HashSet<Port.End>();
        var batch = new Batch(channel);
        for (Device device : fabric.switches()) {
            for (Port port : device.ports()) {
                if (port.number() == 0 || port.status().state().hasLink()) continue;
                PortCounters.ask(batch, device, port, counters -> {
                    if (PACKETS_SENT_AND_RECEIVED.get(counters, 0) == 0 && Counter.DOWNED.in(counters) == 0)
                        empty.add(port.end());
                });
            }
        }
        batch.finish();
        return empty;
    }
}
