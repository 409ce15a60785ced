package sluice.fabric.chart;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.Rate;
import sluice.fabric.names.Names;
import sluice.model.fabric.FabricView;
import sluice.model.fabric.Link;
import sluice.model.hostlist.HostList;

/**
 * A fabric's switches and named cables. Each cable is listed once; those within a switch, and those that touch none, are left out.
 *
 * @param labels the name that each switch would like, by its GUID
 */
public record Wiring(Map<String, String> labels, List<Link> links) {
    public static Wiring of(Fabric fabric, Names names) {
        var labels = new HashMap<String, String>();
        var links = new ArrayList<Link>();
        var standard = new Standard(fabric);
        for (Device chip : fabric.switches()) {
            labels.put(chip.guid().toString(), names.label(chip));
            for (Port near : chip.cabledPorts()) {
                Port far = fabric.peerOf(near).orElseThrow();
                Device other = fabric.device(far.device());
                if (other.isSwitch() ? isListedAtFarEnd(chip, near, other, far) : names.isInside(other, far, chip))
                    continue;
                Optional<String> host = other.kind() == Device.Kind.ADAPTER ? names.host(other, far) : Optional.empty();
                Link.Kind kind = switch (other.kind()) {
                    case SWITCH -> Link.Kind.SWITCH;
                    case ROUTER -> Link.Kind.ROUTER;
                    case ADAPTER -> host.isPresent() ? Link.Kind.HOST : Link.Kind.UNNAMED;
                };
                Rate rate = Standard.actual(fabric, near);
                Rate wanted = standard.of(near);
                links.add(new Link(
                        new Link.End(chip.guid().toString(), near.number(), ""),
                        new Link.End(other.guid().toString(), far.number(), host.orElse(other.description())),
                        kind,
                        Standard.isSlow(rate, wanted) || Standard.isNarrow(rate, wanted)
                                ? Link.State.DEGRADED
                                : Link.State.UP,
                        rate.toString()));
            }
        }
        return new Wiring(labels, links);
    }

    /** Gives each switch a name of its own and a level, and works out the tree. The order of the links plays no part. */
    public FabricView chart() {
        Map<String, String> names = uniqueNames();
        List<Link> named = links.stream()
                .map(link -> new Link(
                        named(link.near(), names),
                        link.kind() == Link.Kind.SWITCH ? named(link.far(), names) : link.far(),
                        link.kind(),
                        link.state(),
                        link.rate()))
                .sorted(Comparator.comparing((Link link) -> link.near().name(), HostList.ORDER)
                        .thenComparingInt(link -> link.near().port())
                        .thenComparing(link -> link.far().guid()))
                .toList();
        List<Chip> chips = Chips.of(names, named);
        List<FabricView.Switch> switches = chips.stream()
                .map(chip -> new FabricView.Switch(chip.guid, chip.name, chip.level, chip.reachable))
                .toList();
        return new FabricView(switches, named, Tree.over(chips), null);
    }

    private Map<String, String> uniqueNames() {
        var names = new HashMap<>(labels);
        // A name that is made unique may be what a third switch is called.
        while (new HashSet<>(names.values()).size() < names.size()) {
            Map<String, Long> uses =
                    names.values().stream().collect(Collectors.groupingBy(name -> name, Collectors.counting()));
            names.replaceAll((guid, name) ->
                    uses.getOrDefault(name, 0L) > 1 ? labels.get(guid) + "-" + guid.substring("0x".length()) : name);
        }
        return names;
    }

    private static Link.End named(Link.End end, Map<String, String> names) {
        return new Link.End(end.guid(), end.port(), Objects.requireNonNull(names.get(end.guid())));
    }

    private static boolean isListedAtFarEnd(Device chip, Port near, Device other, Port far) {
        int order = chip.guid().compareTo(other.guid());
        return order > 0 || (order == 0 && near.number() > far.number());
    }
}
