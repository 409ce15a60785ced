package sluice.core.layout;

import java.util.ArrayList;
import java.util.List;
import sluice.model.gres.Gres;
import sluice.model.hostlist.CountList;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Distribution;
import sluice.model.resource.GresRequest;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.resource.Totals;
import sluice.model.size.Memory;
import sluice.model.size.Sizes;
import sluice.model.step.StepSpec;

/**
 * What a step needs of any one node.
 *
 * @param job what its job asked for
 */
record Demand(Resources job, StepSpec spec) {
    Resources asked() {
        return spec.resources();
    }

    /** Launchers and transfers use what the job has without taking any of it. */
    boolean consumes() {
        return spec.kind() == StepSpec.Kind.TASKS;
    }

    boolean waitsForOthers() {
        return consumes() && !spec.overlap();
    }

    /** Memory that a step only inherits is a ceiling and not a claim, or --exact steps could never run together. */
    boolean holdsMemory() {
        Memory memory = asked().memory();
        return consumes() && memory != null && memory.mib() > 0;
    }

    /** Devices that came with an exclusive node, and that nobody asked for, are seen by all and held by none. */
    boolean holdsGres() {
        return consumes()
                && !asked().gres().declined()
                && !(inheritsGres() && job.gres().isEmpty());
    }

    boolean inheritsGres() {
        return !consumes() || (asked().gres().isEmpty() && !asked().gres().declined());
    }

    /** Whether a node may get more tasks than it has CPUs for. With an arbitrary order only their sum is checked. */
    boolean overcommits() {
        return !consumes() || asked().overcommit() || asked().distribution() instanceof Distribution.Arbitrary;
    }

    /** How many tasks have CPUs of their own in this room. */
    int tasksWithCpus(Room room) {
        return room.cpus() / asked().taskCpus();
    }

    /** The most tasks that it can put in this room; 0 if it cannot use the node now. */
    int capacity(Room room) {
        if (cpuCapacity(room) == 0 || !gresFits(room)) return 0;
        long tasks = Math.min(cpuCapacity(room), memoryCapacity(room));
        if (asked().tasksPerNode() > 0) tasks = Math.min(tasks, asked().tasksPerNode());
        if (consumes()) {
            for (Gres each : asked().gres().perTask()) {
                if (each.count() > 0) tasks = Math.min(tasks, room.free(each) / each.count());
            }
        }
        return (int) Math.min(tasks, StepLayout.MAX_TASKS_PER_NODE);
    }

    /** Why so many tasks do not fit in these rooms, which no other step uses. */
    Refused shortage(List<Room> rooms, long tasks) {
        long cpuRoom = rooms.stream().mapToLong(this::cpuCapacity).sum();
        boolean cpusFit = cpuRoom >= tasks && rooms.stream().allMatch(room -> cpuCapacity(room) > 0);
        if (!cpusFit) return tooManyCpus(rooms, tasks * asked().taskCpus());
        if (asked().tasksPerNode() > 0 && tasks > (long) asked().tasksPerNode() * rooms.size()) {
            return new Refused(
                    Code.TOO_MANY_CPUS,
                    "%d tasks do not fit on %d nodes at %d a node."
                            .formatted(tasks, rooms.size(), asked().tasksPerNode()),
                    "Raise --ntasks-per-node, or lower -n.");
        }
        if (tasks > (long) StepLayout.MAX_TASKS_PER_NODE * rooms.size()) return tooManyOnANode();
        long memoryRoom = rooms.stream().mapToLong(this::memoryCapacity).sum();
        boolean memoryFits = memoryRoom >= tasks && rooms.stream().allMatch(room -> memoryCapacity(room) > 0);
        return memoryFits ? tooMuchGres(rooms) : tooMuchMemory(rooms);
    }

    /** Its part of a room, for so many tasks and the generic resources that fall to that node. */
    NodeShare share(Room room, int tasks, List<Gres> wanted) {
        if (tasks > StepLayout.MAX_TASKS_PER_NODE) throw tooManyOnANode();
        if (!consumes()) return room.whole().withTasks(tasks);
        List<GresShare> gres = inheritsGres() ? room.whole().gres() : room.pick(wanted);
        if (!inheritsGres() && total(gres.stream().map(GresShare::gres).toList()) < total(wanted)) {
            throw tooMuchGres(List.of(room));
        }
        long gpus = GresRequest.gpus(gres.stream().map(GresShare::gres).toList());
        long needed = Math.max(
                (long) tasks * asked().taskCpus(), gpus * asked().gres().cpusPerGpu());
        if (needed > room.cpus() && !overcommits()) throw tooManyCpus(List.of(room), needed);
        int cpus = spec.exact() ? (int) Math.min(needed, room.cpus()) : room.cpus();
        return new NodeShare(room.node(), tasks, cpus, memoryMiB(room, cpus, gpus), gres);
    }

    /** The names of what this room is too short of to give {@code wanted}. */
    List<String> lacks(Room room, NodeShare wanted) {
        var lacks = new ArrayList<String>();
        if (wanted.cpus() > room.cpus()) lacks.add("CPUs");
        if (holdsMemory() && room.whole().memoryMiB() > 0 && wanted.memoryMiB() > room.memoryMiB()) lacks.add("memory");
        for (GresShare share : holdsGres() ? wanted.gres() : List.<GresShare>of()) {
            Gres gres = share.gres();
            if (gres.count() > room.free(gres)) lacks.add(gres.isGpu() ? "GPUs" : gres.name());
        }
        return lacks;
    }

    Refused tooManyCpus(List<Room> rooms, long needed) {
        return new Refused(
                Code.TOO_MANY_CPUS,
                "The step needs %d CPUs, %d for each task, and the job has %s on %s."
                        .formatted(
                                needed,
                                asked().taskCpus(),
                                CountList.fold(rooms.stream().map(Room::cpus).toList()),
                                names(rooms)),
                "Lower -n or -c, give the job more CPUs, or add --overcommit.");
    }

    Refused tooMuchGres(List<Room> rooms) {
        List<Gres> present = Totals.of(rooms.stream().map(Room::whole).toList()).gres();
        return new Refused(
                Code.INVALID_GRES,
                "The step asks for more generic resources than the job has on %s, which is %s."
                        .formatted(names(rooms), present.isEmpty() ? "none" : present),
                "Ask for less in the step, or for more in the job.");
    }

    private int cpuCapacity(Room room) {
        boolean usable = !consumes()
                || (spec.exact() ? room.cpus() > 0 : room.cpus() == room.whole().cpus());
        if (!usable) return 0;
        return overcommits() ? Integer.MAX_VALUE : tasksWithCpus(room);
    }

    /** Memory for each GPU is left to {@link #share}, which knows the devices. */
    private int memoryCapacity(Room room) {
        Memory memory = asked().memory();
        if (memory == null || !holdsMemory() || room.whole().memoryMiB() == 0) return Integer.MAX_VALUE;
        long portions = room.memoryMiB() / memory.mib();
        if (memory.scope() != Memory.Scope.CPU) return portions > 0 ? Integer.MAX_VALUE : 0;
        if (portions >= room.cpus()) return Integer.MAX_VALUE;
        return spec.exact() ? (int) portions / asked().taskCpus() : 0;
    }

    private boolean gresFits(Room room) {
        if (!holdsGres()) return true;
        if (inheritsGres()) {
            return room.whole().gres().stream()
                    .allMatch(share -> room.free(share.gres()) >= share.gres().count());
        }
        GresRequest gres = asked().gres();
        return gres.perNode().stream().allMatch(each -> room.free(each) >= each.count())
                && gres.perJob().stream().allMatch(each -> each.count() == 0 || room.free(each) > 0);
    }

    private long memoryMiB(Room room, int cpus, long gpus) {
        long all = room.whole().memoryMiB();
        Memory memory = asked().memory();
        if (memory == null) {
            Memory inherited = job.memory();
            boolean byCpu = inherited != null && inherited.scope() == Memory.Scope.CPU;
            return byCpu ? all * cpus / room.whole().cpus() : all;
        }
        if (memory.mib() == 0) return all;
        long mib = memory.mib()
                * switch (memory.scope()) {
                    case NODE -> 1;
                    case CPU -> cpus;
                    case GPU -> gpus;
                };
        if (all > 0 && mib > room.memoryMiB()) throw tooMuchMemory(List.of(room));
        return mib;
    }

    private static Refused tooMuchMemory(List<Room> rooms) {
        long least = rooms.stream().mapToLong(Room::memoryMiB).min().orElseThrow();
        return new Refused(
                Code.MEMORY_OVER_LIMIT,
                "The step asks for more memory than the %s a node that the job has on %s."
                        .formatted(Sizes.formatMiB(least), names(rooms)),
                "Ask for less in the step, or for more in the job.");
    }

    private static Refused tooManyOnANode() {
        return new Refused(
                Code.OVER_LIMIT,
                "A step may have at most " + StepLayout.MAX_TASKS_PER_NODE + " tasks on a node.",
                "Use more nodes, or several steps.");
    }

    private static long total(List<Gres> list) {
        return list.stream().mapToLong(Gres::count).sum();
    }

    private static String names(List<Room> rooms) {
        return HostList.fold(rooms.stream().map(Room::node).toList());
    }
}
