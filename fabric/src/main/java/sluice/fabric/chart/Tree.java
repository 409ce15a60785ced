package sluice.fabric.chart;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import sluice.model.fabric.FabricView;
import sluice.model.hostlist.HostList;

/**
 * The hierarchy that a topology.conf needs, which has no cycle and one switch above all the hosts that can reach each other. A switch's
 * children are its neighbours one level down. Where that leaves none above all, as on a torus, neighbouring tops are gathered into
 * groups, and those again. A switch that tells placement nothing is left out.
 */
final class Tree {
    /** Together well within the 16 levels that a topology.conf may have. */
    private static final int MAX_CABLED_LEVELS = 6;

    private static final int MAX_ROUNDS_OF_GROUPING = 6;

    private final Set<String> taken = new HashSet<>();

    /** Each after its children. */
    private final List<Branch> branches = new ArrayList<>();

    private int groups;

    /** Its sets are of chips, by index. */
    private static final class Branch {
        final String name;
        final List<String> hosts;
        final List<Branch> children = new ArrayList<>();
        final BitSet beneath = new BitSet();
        final BitSet beneathOrBeside = new BitSet();
        final BitSet withHosts = new BitSet();
        int parents;

        Branch(String name, List<String> hosts) {
            this.name = name;
            this.hosts = hosts;
        }

        void adopt(Branch child) {
            children.add(child);
            child.parents++;
            beneath.or(child.beneath);
            beneathOrBeside.or(child.beneathOrBeside);
            withHosts.or(child.withHosts);
        }

        boolean touches(Branch other) {
            return beneathOrBeside.intersects(other.beneath);
        }
    }

    private Tree() {}

    static List<FabricView.Branch> over(List<Chip> chips) {
        var tree = new Tree();
        chips.forEach(chip -> tree.taken.add(chip.name));
        var seen = new HashSet<Chip>();
        for (Chip chip : chips) if (seen.add(chip)) tree.crown(tree.stack(island(chip, seen)));
        return tree.pruned();
    }

    /** All that cables join to this one, lowest first. */
    private static List<Chip> island(Chip first, Set<Chip> seen) {
        var island = new ArrayList<>(List.of(first));
        for (int next = 0; next < island.size(); next++) {
            for (Chip neighbour : island.get(next).neighbours) if (seen.add(neighbour)) island.add(neighbour);
        }
        island.sort(Comparator.<Chip>comparingInt(chip -> chip.level).thenComparingInt(chip -> chip.index));
        return island;
    }

    /** Returns the tops. */
    private List<Branch> stack(List<Chip> island) {
        var made = new LinkedHashMap<Chip, Branch>();
        for (Chip chip : island) {
            if (chip.level >= MAX_CABLED_LEVELS && chip.hosts.isEmpty()) continue;
            // Slurm refuses a line that has both nodes and switches.
            Branch branch = chip.level == 0 ? leaf(chip.name, chip) : new Branch(chip.name, List.of());
            if (chip.level > 0 && !chip.hosts.isEmpty()) branch.adopt(leaf(fresh(chip.name + "-hosts"), chip));
            branch.beneath.set(chip.index);
            branch.beneathOrBeside.set(chip.index);
            for (Chip neighbour : chip.neighbours) {
                branch.beneathOrBeside.set(neighbour.index);
                Branch child = made.get(neighbour);
                if (child != null && neighbour.level < chip.level) branch.adopt(child);
            }
            if (chip.level > 0) branches.add(branch);
            made.put(chip, branch);
        }
        return made.values().stream().filter(branch -> branch.parents == 0).toList();
    }

    private Branch leaf(String name, Chip chip) {
        var leaf = new Branch(name, chip.hosts.stream().sorted(HostList.ORDER).toList());
        leaf.withHosts.set(chip.index, !chip.hosts.isEmpty());
        branches.add(leaf);
        return leaf;
    }

    private void crown(List<Branch> cabledTops) {
        var all = new BitSet();
        cabledTops.forEach(top -> all.or(top.withHosts));
        List<Branch> tops = cabledTops;
        for (int round = 1; tops.stream().noneMatch(top -> top.withHosts.equals(all)); round++) {
            List<List<Branch>> gathered = round < MAX_ROUNDS_OF_GROUPING ? gather(tops) : List.of(tops);
            tops = gathered.stream().map(this::group).toList();
        }
    }

    /** Each top that is still free takes its free neighbours. One that has none left joins a neighbour's group. */
    private static List<List<Branch>> gather(List<Branch> tops) {
        var gathered = new ArrayList<List<Branch>>();
        var free = new LinkedHashSet<>(tops);
        while (!free.isEmpty()) {
            Branch first = free.getFirst();
            List<Branch> near = free.stream().filter(first::touches).toList();
            near.forEach(free::remove);
            gathered.stream()
                    .filter(group -> near.size() == 1 && group.stream().anyMatch(first::touches))
                    .min(Comparator.comparingInt(List::size))
                    .ifPresentOrElse(group -> group.add(first), () -> gathered.add(new ArrayList<>(near)));
        }
        return gathered;
    }

    private Branch group(List<Branch> members) {
        if (members.size() == 1) return members.getFirst();
        var group = new Branch(fresh("group" + ++groups), List.of());
        members.forEach(group::adopt);
        branches.add(group);
        return group;
    }

    private String fresh(String wanted) {
        String name = wanted;
        for (int n = 2; !taken.add(name); n++) name = wanted + "-" + n;
        return name;
    }

    /** Without what has no host beneath it, and without tops that have no more than one of their children has. */
    private List<FabricView.Branch> pruned() {
        var kept = new ArrayList<FabricView.Branch>();
        for (Branch branch : branches.reversed()) {
            if (branch.withHosts.isEmpty()) continue;
            if (branch.parents == 0
                    && branch.children.stream().anyMatch(child -> child.withHosts.equals(branch.withHosts))) {
                branch.children.forEach(child -> child.parents--);
                continue;
            }
            List<String> children = branch.children.stream()
                    .filter(child -> !child.withHosts.isEmpty())
                    .map(child -> child.name)
                    .sorted(HostList.ORDER)
                    .toList();
            kept.add(new FabricView.Branch(branch.name, branch.hosts, children));
        }
        return kept.reversed();
    }
}
