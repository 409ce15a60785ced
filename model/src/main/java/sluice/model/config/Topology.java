package sluice.model.config;

import java.util.List;

/**
 * The network's switches, in the order of topology.conf; none unless TopologyPlugin is topology/tree. Every child
 * exists and there is no cycle. There may be several roots, a switch or a node may have several parents, and a node
 * may have none.
 */
public record Topology(List<Topology.Switch> switches) {
    public static final Topology FLAT = new Topology(List.of());

    /**
     * One switch.
     *
     * @param level 0 if it has no switch beneath it
     * @param nodes all that are beneath it, however far, in the order of slurm.conf
     * @param children the switches straight beneath it
     */
    public record Switch(String name, int level, List<String> nodes, List<String> children) {}

    public Topology {
        switches = List.copyOf(switches);
    }
}
