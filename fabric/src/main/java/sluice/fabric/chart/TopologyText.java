package sluice.fabric.chart;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.names.Names;
import sluice.model.fabric.FabricView;
import sluice.model.fabric.Link;
import sluice.model.hostlist.HostList;
import sluice.model.text.Excerpt;

/** A chart as a topology.conf, and what its reader should know beside it. */
public final class TopologyText {
    private TopologyText() {}

    public static String conf(FabricView chart) {
        Set<String> real =
                chart.switches().stream().map(FabricView.Switch::name).collect(Collectors.toSet());
        var text =
                new StringBuilder("# From `sluice fabric topology`. Set TopologyPlugin=topology/tree in slurm.conf.\n");
        for (FabricView.Branch branch : chart.tree()) {
            text.append("SwitchName=").append(branch.name());
            if (branch.children().isEmpty()) text.append(" Nodes=").append(HostList.fold(branch.hosts()));
            else text.append(" Switches=").append(HostList.fold(branch.children()));
            text.append(real.contains(branch.name()) ? "\n" : " # not a real switch\n");
        }
        return text.toString();
    }

    /** A line for each adapter whose host is not known, which becomes one of a map when its name is put in. */
    public static List<String> unnamed(FabricView chart) {
        var lines = new LinkedHashMap<String, String>();
        for (Link link : chart.links()) {
            if (link.kind() != Link.Kind.UNNAMED) continue;
            String guid = link.far().guid();
            lines.putIfAbsent(guid, guid + " ? # " + Excerpt.of(link.far().name()) + " on " + link.near());
        }
        return List.copyOf(lines.values());
    }

    /** The hosts that several cards describe in the same words. Machines made from one image do that too. */
    public static List<String> namesakes(Fabric fabric, Names names) {
        record Claim(String host, String description) {}
        var cards = new HashMap<Claim, Set<Guid>>();
        for (Device device : fabric.devices()) {
            if (device.kind() != Device.Kind.ADAPTER) continue;
            for (Port port : device.cabledPorts()) {
                if (names.isMapped(device, port)) continue;
                names.host(device, port)
                        .ifPresent(host -> cards.computeIfAbsent(
                                        new Claim(host, device.description()), _ -> new HashSet<>())
                                .add(device.systemGuid()));
            }
        }
        return cards.entrySet().stream()
                .filter(each -> each.getValue().size() > 1)
                .map(each -> each.getKey().host())
                .toList();
    }
}
