package sluice.fabric.health;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;
import sluice.fabric.mad.Batch;
import sluice.fabric.mad.MadChannel;

/**
 * The error counters of a fabric's cabled ports.
 *
 * @param byPort of each port that answered, the counters that are not zero
 * @param unread how many ports were not active, or did not answer
 */
public record ErrorCounts(Map<Port.End, Map<Counter, Long>> byPort, int unread) {
    public static final ErrorCounts NONE = new ErrorCounts(Map.of(), 0);

    public static ErrorCounts read(MadChannel channel, Fabric fabric) {
        var byPort = new HashMap<Port.End, Map<Counter, Long>>();
        var batch = new Batch(channel);
        int ports = 0;
        for (Device device : fabric.devices()) {
            for (Port port : device.cabledPorts()) {
                ports++;
                if (port.status().state() == PortState.ACTIVE)
                    PortCounters.ask(batch, device, port, counters -> byPort.put(port.end(), counts(counters)));
            }
        }
        batch.finish();
        return new ErrorCounts(byPort, ports - byPort.size());
    }

    /** How far each has risen. One that is full can rise no more, and is kept as it is. */
    public ErrorCounts since(ErrorCounts earlier) {
        var risen = new HashMap<Port.End, Map<Counter, Long>>();
        byPort.forEach((port, counts) -> {
            Map<Counter, Long> before = earlier.byPort.get(port);
            if (before == null) return;
            var rises = new EnumMap<Counter, Long>(Counter.class);
            counts.forEach((counter, count) -> {
                long old = before.getOrDefault(counter, 0L);
                long rise = count < old || counter.isFullAt(old) ? count : count - old;
                if (rise > 0) rises.put(counter, rise);
            });
            risen.put(port, rises);
        });
        return new ErrorCounts(risen, unread + byPort.size() - risen.size());
    }

    Map<Counter, Long> of(Port port) {
        return byPort.getOrDefault(port.end(), Map.of());
    }

    private static Map<Counter, Long> counts(byte[] counters) {
        var counts = new EnumMap<Counter, Long>(Counter.class);
        for (Counter counter : Counter.values()) {
            long count = counter.in(counters);
            if (count > 0) counts.put(counter, count);
        }
        return counts;
    }
}
