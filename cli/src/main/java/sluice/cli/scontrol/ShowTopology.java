package sluice.cli.scontrol;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.model.config.Topology;
import sluice.model.hostlist.HostList;
import sluice.model.text.Excerpt;

/** {@code scontrol show topology}: every switch, the one that is named, or those above all the nodes that are. */
final class ShowTopology {
    private ShowTopology() {}

    static void show(Session session, @Nullable String name) {
        List<Topology.Switch> all = session.cluster().config().topology().switches();
        if (all.isEmpty()) {
            session.context.error("No topology information available");
            return;
        }
        List<Topology.Switch> shown = name == null ? all : named(all, name);
        shown.forEach(each -> session.println(line(each)));
    }

    private static List<Topology.Switch> named(List<Topology.Switch> all, String name) {
        List<Topology.Switch> found =
                all.stream().filter(each -> each.name().equals(name)).toList();
        if (!found.isEmpty()) return found;
        List<String> nodes = HostList.expand(name);
        found = all.stream()
                .filter(each -> Set.copyOf(each.nodes()).containsAll(nodes))
                .toList();
        if (!found.isEmpty()) return found;
        throw Exit.error(1, "Topology information contains no switch or node named " + Excerpt.of(name))
                .explained("scontrol show topology lists the switches, and the nodes beneath each.");
    }

    /** Link speeds play no part in placement, and are shown as Slurm's default. */
    private static String line(Topology.Switch each) {
        String line = "SwitchName=" + each.name() + " Level=" + each.level() + " LinkSpeed=1";
        if (!each.nodes().isEmpty()) line += " Nodes=" + HostList.fold(each.nodes());
        return each.children().isEmpty() ? line : line + " Switches=" + HostList.fold(each.children());
    }
}
