package sluice.fabric.chart;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sluice.model.fabric.Link;
import sluice.model.hostlist.HostList;

/** Works out each switch's neighbours, hosts and level from the cables alone. */
final class Chips {
    private final Map<String, Chip> byGuid = new LinkedHashMap<>();

    private Chips() {}

    /** In order of name. */
    static List<Chip> of(Map<String, String> namesByGuid, List<Link> links) {
        var chips = new Chips();
        namesByGuid.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(HostList.ORDER))
                .forEach(each ->
                        chips.byGuid.put(each.getKey(), new Chip(chips.byGuid.size(), each.getKey(), each.getValue())));
        links.forEach(chips::count);
        chips.join(
                links.stream().filter(link -> link.kind() == Link.Kind.SWITCH).toList());
        links.stream()
                .filter(link -> link.kind() == Link.Kind.HOST)
                .collect(Collectors.groupingBy(link -> link.far().name()))
                .forEach((host, own) -> chips.homeOf(own).hosts.add(host));
        chips.level();
        return List.copyOf(chips.byGuid.values());
    }

    private Chip at(Link.End end) {
        return Objects.requireNonNull(byGuid.get(end.guid()));
    }

    private void count(Link link) {
        if (link.kind() == Link.Kind.HOST || link.kind() == Link.Kind.UNNAMED) at(link.near()).adapters++;
        if (!link.state().isAlive()) return;
        at(link.near()).reachable = true;
        if (link.kind() == Link.Kind.SWITCH) at(link.far()).reachable = true;
    }

    /** A dead cable counts only where nothing else joins its ends, so that a job for hosts that are cut off waits for them. */
    private void join(List<Link> cables) {
        int[] leaders = IntStream.range(0, byGuid.size()).toArray();
        cables.stream()
                .sorted(Comparator.comparing(cable -> cable.state() == Link.State.DOWN))
                .forEach(cable -> {
                    Chip near = at(cable.near());
                    Chip far = at(cable.far());
                    if (cable.state() == Link.State.DOWN && leader(leaders, near.index) == leader(leaders, far.index))
                        return;
                    leaders[leader(leaders, near.index)] = leader(leaders, far.index);
                    near.neighbours.add(far);
                    far.neighbours.add(near);
                });
    }

    private static int leader(int[] leaders, int member) {
        int at = member;
        while (leaders[at] != at) at = leaders[at] = leaders[leaders[at]];
        return at;
    }

    /** The switch with most of a host's live links. Ties go by name, so that the hosts of one group of rails stay together. */
    private Chip homeOf(List<Link> links) {
        var alive = new TreeMap<Chip, Integer>(Comparator.comparingInt(chip -> chip.index));
        links.forEach(link -> alive.merge(at(link.near()), link.state().isAlive() ? 1 : 0, Integer::sum));
        int most = Collections.max(alive.values());
        return alive.entrySet().stream()
                .filter(each -> each.getValue() == most)
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    private void level() {
        var reached = new ArrayDeque<Chip>();
        byGuid.values().stream()
                .filter(chip -> chip.adapters > 0)
                .sorted(Comparator.comparingInt(chip -> -chip.adapters))
                .forEachOrdered(chip -> {
                    if (isSpineWithHosts(chip)) return;
                    chip.level = 0;
                    reached.add(chip);
                });
        while (!reached.isEmpty()) {
            Chip lower = reached.remove();
            for (Chip upper : lower.neighbours) {
                if (upper.level != Chip.NO_LEVEL) continue;
                upper.level = lower.level + 1;
                reached.add(upper);
            }
        }
        byGuid.values().forEach(chip -> chip.level = Math.max(chip.level, 0));
    }

    /** Sites plug storage and managers into spines. Such a switch is cabled to several leaves that have far more adapters. */
    private static boolean isSpineWithHosts(Chip chip) {
        return chip.neighbours.stream()
                        .filter(other -> other.level == 0 && other.adapters >= 2 * chip.adapters)
                        .count()
                >= 2;
    }
}
