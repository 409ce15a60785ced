package sluice.core.layout;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Distribution;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;

/**
 * Chooses a step's nodes among its job's, and so its number of tasks. It takes as many nodes as it may: the first that
 * have room, or the roomiest if those are too small.
 */
final class NodeChoice {
    private final Demand demand;
    private final Resources asked;
    private final List<Room> all;

    NodeChoice(Demand demand, List<Room> all) {
        this.demand = demand;
        this.asked = demand.asked();
        this.all = all;
    }

    /** In the job's order, or in the order of their first ranks if the distribution is arbitrary. */
    List<Room> rooms() {
        if (asked.tasks() > StepLayout.MAX_TASKS) throw tooManyTasks();
        if (asked.distribution() instanceof Distribution.Arbitrary(List<String> nodeOfRank)) {
            return arbitrary(nodeOfRank);
        }
        List<Room> allowed = allowed();
        Set<String> required = new HashSet<>(asked.requiredNodes());
        if (demand.spec().relative() != null) required.add(allowed.getFirst().node());
        int least = Math.max(Math.max(1, asked.minNodes()), required.size());
        int most = mostNodes(allowed.size());
        if (least > most) {
            throw new Refused(
                    Code.INVALID_NODE_COUNT,
                    "The step needs %d nodes, and can use at most %d of the job's %d."
                            .formatted(least, most, all.size()),
                    "Check -N and -n against -w, -x and --relative.");
        }
        Map<String, Integer> capacity = new HashMap<>();
        allowed.forEach(room -> capacity.put(room.node(), demand.capacity(room)));
        ToIntFunction<Room> capacityOf = room -> capacity.getOrDefault(room.node(), 0);
        int usable = (int) capacity.values().stream().filter(tasks -> tasks > 0).count();
        int count = Math.clamp(usable, least, most);

        Comparator<Room> requiredFirst = Comparator.comparing(room -> !required.contains(room.node()));
        List<Room> first = take(allowed, count, requiredFirst.thenComparing(room -> capacityOf.applyAsInt(room) == 0));
        if (fits(first)) return first;
        List<Room> roomiest = take(
                allowed,
                count,
                requiredFirst
                        .thenComparing(Comparator.comparingInt(capacityOf).reversed())
                        .thenComparing(
                                Comparator.comparingLong(this::freeOfTotalGres).reversed()));
        if (fits(roomiest)) return roomiest;
        throw demand.shortage(roomiest, tasksOn(roomiest));
    }

    /** How many tasks the step has on these nodes. */
    int tasksOn(List<Room> rooms) {
        if (asked.distribution() instanceof Distribution.Arbitrary(List<String> nodeOfRank)) return nodeOfRank.size();
        if (asked.tasks() > 0) return asked.tasks();
        GresRequest gres = asked.gres();
        boolean countedByGpus = gres.tasksPerGpu() > 0
                || (!gres.perTask().isEmpty()
                        && !(gres.perJob().isEmpty() && gres.perNode().isEmpty()));
        long tasks;
        if (!demand.consumes()) {
            tasks = rooms.size();
        } else if (asked.tasksPerNode() > 0 || (countedByGpus && !gres.isEmpty())) {
            tasks = Math.max(rooms.size(), asked.tasksOn(rooms.size()));
        } else if (asked.cpusPerTask() > 0) {
            tasks = rooms.stream()
                    .mapToLong(room -> Math.max(1, room.whole().cpus() / asked.cpusPerTask()))
                    .sum();
        } else if (asked.minNodes() > 0) {
            tasks = rooms.size();
        } else {
            tasks = rooms.stream()
                    .mapToLong(room -> Math.max(1, room.whole().tasks()))
                    .sum();
        }
        if (tasks > StepLayout.MAX_TASKS) throw tooManyTasks();
        return (int) tasks;
    }

    private int mostNodes(int allowed) {
        int most = asked.maxNodes() > 0 ? Math.min(asked.maxNodes(), allowed) : allowed;
        if (asked.tasks() > 0) return Math.min(most, asked.tasks());
        // With no counts at all, a list of nodes is the whole of the step.
        return asked.minNodes() == 0 && !asked.requiredNodes().isEmpty()
                ? Math.min(most, Set.copyOf(asked.requiredNodes()).size())
                : most;
    }

    private List<Room> allowed() {
        Integer relative = demand.spec().relative();
        int start = relative == null ? 0 : Math.clamp(relative, 0, all.size());
        Set<String> excluded = Set.copyOf(asked.excludedNodes());
        List<Room> allowed = all.subList(start, all.size()).stream()
                .filter(room -> !excluded.contains(room.node()))
                .toList();
        if (allowed.isEmpty()) {
            throw new Refused(
                    Code.NODE_CONFIGURATION,
                    "None of the job's nodes is left for the step.",
                    "Check -x, --constraint and --relative.");
        }
        named(asked.requiredNodes(), allowed);
        return allowed;
    }

    private List<Room> arbitrary(List<String> nodeOfRank) {
        if (nodeOfRank.size() > StepLayout.MAX_TASKS) throw tooManyTasks();
        List<Room> rooms = named(nodeOfRank, all);
        long needed = (long) nodeOfRank.size() * asked.taskCpus();
        if (demand.consumes()
                && !asked.overcommit()
                && needed > rooms.stream().mapToLong(Room::cpus).sum()) {
            throw demand.tooManyCpus(rooms, needed);
        }
        if (!fits(rooms)) throw demand.shortage(rooms, nodeOfRank.size());
        return rooms;
    }

    private boolean fits(List<Room> rooms) {
        long capacity = 0;
        for (Room room : rooms) {
            int tasks = demand.capacity(room);
            if (tasks == 0) return false;
            capacity += tasks;
        }
        return capacity >= tasksOn(rooms)
                && (!demand.consumes()
                        || asked.gres().perJob().stream()
                                .allMatch(each -> rooms.stream()
                                                .mapToLong(room -> room.free(each))
                                                .sum()
                                        >= each.count()));
    }

    private long freeOfTotalGres(Room room) {
        return asked.gres().perJob().stream().mapToLong(room::free).sum();
    }

    private static List<Room> take(List<Room> rooms, int count, Comparator<Room> preference) {
        Set<String> chosen =
                rooms.stream().sorted(preference).limit(count).map(Room::node).collect(Collectors.toSet());
        return rooms.stream().filter(room -> chosen.contains(room.node())).toList();
    }

    private static List<Room> named(List<String> names, List<Room> among) {
        Map<String, Room> byName = new HashMap<>();
        among.forEach(room -> byName.put(room.node(), room));
        var rooms = new ArrayList<Room>();
        for (String name : new LinkedHashSet<>(names)) {
            Room room = byName.get(name);
            if (room == null) {
                throw new Refused(
                        Code.NODE_CONFIGURATION,
                        "Node %s is not among those that the step may use, %s."
                                .formatted(
                                        name,
                                        HostList.fold(
                                                among.stream().map(Room::node).toList())),
                        "Name only nodes of the job that the step does not exclude.");
            }
            rooms.add(room);
        }
        return rooms;
    }

    private static Refused tooManyTasks() {
        return new Refused(
                Code.OVER_LIMIT, "A step may have at most " + StepLayout.MAX_TASKS + " tasks.", "Use several steps.");
    }
}
