package sluice.web.dashboard;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.fabric.FabricView;
import sluice.model.fabric.Link;
import sluice.model.hostlist.HostList;
import sluice.web.route.Described;

/**
 * The fabric as a drawing needs it. A large one has too many cables to tell apart, so it comes with only those that are
 * faulty or end at the chosen switch.
 */
record FabricMap(
        @Described("False if nothing watches the fabric; the rest is then empty.")
        boolean watched,

        @Described("Why this may be out of date.") @Nullable String trouble,
        @Described("By level, then by name.") List<SwitchMark> switches,
        List<Trunk> trunks,
        @Described("Whether `trunks` has them all.") boolean allTrunks,
        long hosts,
        int cables,
        int faultCount,
        @Described("The worst first.") List<Link> faults,

        @Described("The switch that `q` names, or else the first with a host that it names.") @Nullable
        Chosen chosen) {
    private static final int MAX_TRUNKS = 700;
    private static final int MAX_FAULTS = 100;

    record SwitchMark(
            String name,
            int level,
            boolean reachable,
            @Described("Its cables to hosts, by port.") List<HostMark> hosts,
            @Described("Of all its cables.") long faults) {}

    record HostMark(String name, Link.State state) {}

    /** The cables between two switches, which are named by their places in the list. */
    record Trunk(int from, int to, int cables, Link.State worst) {
        Trunk plus(Trunk other) {
            return new Trunk(
                    from, to, cables + other.cables, severity(worst) >= severity(other.worst) ? worst : other.worst);
        }
    }

    record Chosen(
            @Described("Its place in the list.") int index,

            @Described("Each with its own end as the near one.")
            List<Link> links) {}

    static FabricMap of(Optional<FabricView> watched, String search) {
        FabricView fabric = watched.orElse(FabricView.EMPTY);
        List<FabricView.Switch> switches = fabric.switches().stream()
                .sorted(Comparator.comparingInt(FabricView.Switch::level)
                        .thenComparing(FabricView.Switch::name, HostList.ORDER))
                .toList();
        Map<String, List<Link>> ports = ports(fabric);
        List<List<Link>> links = switches.stream()
                .map(each -> ports.getOrDefault(each.guid(), List.of()))
                .toList();
        Chosen chosen = choose(switches, links, search);
        List<Trunk> trunks = trunks(switches, fabric.links());
        List<Link> faults = fabric.links().stream().filter(FabricMap::isFaulty).toList();
        return new FabricMap(
                watched.isPresent(),
                fabric.trouble(),
                IntStream.range(0, switches.size())
                        .mapToObj(index -> mark(switches.get(index), links.get(index)))
                        .toList(),
                trunks.size() <= MAX_TRUNKS ? trunks : notable(trunks, chosen),
                trunks.size() <= MAX_TRUNKS,
                fabric.links().stream()
                        .filter(link -> link.kind() != Link.Kind.SWITCH)
                        .map(FabricMap::hostIdentity)
                        .distinct()
                        .count(),
                fabric.links().size(),
                faults.size(),
                faults.stream()
                        .sorted(Comparator.comparingInt(link -> -severity(link.state())))
                        .limit(MAX_FAULTS)
                        .toList(),
                chosen);
    }

    /** By each switch's GUID. */
    private static Map<String, List<Link>> ports(FabricView fabric) {
        return fabric.links().stream()
                .flatMap(link -> link.kind() == Link.Kind.SWITCH ? Stream.of(link, reversed(link)) : Stream.of(link))
                .sorted(Comparator.comparingInt(link -> link.near().port()))
                .collect(Collectors.groupingBy(link -> link.near().guid()));
    }

    private static Link reversed(Link link) {
        return new Link(/* near= */ link.far(), /* far= */ link.near(), link.kind(), link.state(), link.rate());
    }

    private static SwitchMark mark(FabricView.Switch chip, List<Link> links) {
        List<HostMark> hosts = links.stream()
                .filter(link -> link.kind() != Link.Kind.SWITCH)
                .map(link -> new HostMark(link.far().name(), link.state()))
                .toList();
        return new SwitchMark(
                chip.name(),
                chip.level(),
                chip.reachable(),
                hosts,
                links.stream().filter(FabricMap::isFaulty).count());
    }

    private static @Nullable Chosen choose(List<FabricView.Switch> switches, List<List<Link>> links, String search) {
        if (search.isEmpty()) return null;
        IntStream byName = IntStream.range(0, switches.size())
                .filter(index -> switches.get(index).name().equalsIgnoreCase(search));
        IntStream byHost = IntStream.range(0, switches.size())
                .filter(index -> links.get(index).stream()
                        .anyMatch(link -> link.far().name().equalsIgnoreCase(search)));
        return IntStream.concat(byName, byHost)
                .mapToObj(index -> new Chosen(index, links.get(index)))
                .findFirst()
                .orElse(null);
    }

    private static List<Trunk> trunks(List<FabricView.Switch> switches, List<Link> links) {
        Map<String, Integer> places = new HashMap<>();
        for (int index = 0; index < switches.size(); index++)
            places.put(switches.get(index).guid(), index);
        Map<List<Integer>, Trunk> trunks = new LinkedHashMap<>();
        for (Link link : links) {
            Integer near = places.get(link.near().guid());
            Integer far = places.get(link.far().guid());
            if (near == null || far == null) continue;
            var trunk = new Trunk(Math.min(near, far), Math.max(near, far), 1, link.state());
            trunks.merge(List.of(trunk.from(), trunk.to()), trunk, Trunk::plus);
        }
        return List.copyOf(trunks.values());
    }

    private static List<Trunk> notable(List<Trunk> trunks, @Nullable Chosen chosen) {
        Predicate<Trunk> atChosen =
                trunk -> chosen != null && (trunk.from() == chosen.index() || trunk.to() == chosen.index());
        return Stream.concat(
                        trunks.stream().filter(atChosen),
                        trunks.stream().filter(atChosen.negate()).filter(trunk -> trunk.worst() != Link.State.UP))
                .limit(MAX_TRUNKS)
                .toList();
    }

    /** A host's adapters share its name, but adapters of unknown hosts may share a description too. */
    private static String hostIdentity(Link link) {
        return link.kind() == Link.Kind.HOST ? link.far().name() : link.far().guid();
    }

    private static boolean isFaulty(Link link) {
        return link.state() != Link.State.UP;
    }

    private static int severity(Link.State state) {
        return switch (state) {
            case UP -> 0;
            case DEGRADED -> 1;
            case CUT_OFF -> 2;
            case DOWN -> 3;
        };
    }
}
