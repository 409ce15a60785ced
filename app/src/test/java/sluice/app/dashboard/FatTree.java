package sluice.app.dashboard;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sluice.model.command.Command;
import sluice.model.fabric.FabricView;
import sluice.model.fabric.Link;

/** Makes up what a watcher would see of a fat tree. Its hosts are n1, n2 and so on, and a switch's GUID is its name. */
final class FatTree {
    private final List<FabricView.Switch> switches = new ArrayList<>();
    private final List<Link> links = new ArrayList<>();
    private final Map<String, Integer> portsUsed = new HashMap<>();
    private int hosts;

    /** A pod has {@code width} leaves, as many spines, and so many hosts a leaf. Several are joined by a third level. */
    FatTree(int pods, int width) {
        for (int core = 1; pods > 1 && core <= width * width; core++) add("core" + core, 2);
        for (int first = 1; first <= pods * width; first += width) {
            for (int place = 0; place < width; place++) {
                String leaf = add("leaf" + (first + place), 0);
                String spine = add("spine" + (first + place), 1);
                for (int port = 0; port < width; port++) cable(leaf, "n" + ++hosts, Link.Kind.HOST);
                for (int port = 0; port < width; port++) cable(leaf, "spine" + (first + port), Link.Kind.SWITCH);
                for (int port = 1; pods > 1 && port <= width; port++)
                    cable(spine, "core" + (place * width + port), Link.Kind.SWITCH);
            }
        }
    }

    FatTree with(String lowerSwitch, String farEnd, Link.State state) {
        links.replaceAll(link ->
                link.near().name().equals(lowerSwitch) && link.far().name().equals(farEnd) ? link.in(state) : link);
        return this;
    }

    Command.FeedFabric feed() {
        return new Command.FeedFabric(new FabricView(switches, links, List.of(), null), false);
    }

    private String add(String name, int level) {
        switches.add(new FabricView.Switch(name, name, level, true));
        return name;
    }

    private void cable(String near, String far, Link.Kind kind) {
        links.add(new Link(nextPort(near), nextPort(far), kind, Link.State.UP, "4xHDR"));
    }

    private Link.End nextPort(String device) {
        return new Link.End(device, portsUsed.merge(device, 1, Integer::sum), device);
    }
}
