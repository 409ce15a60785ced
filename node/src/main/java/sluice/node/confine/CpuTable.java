package sluice.node.confine;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.model.array.IndexSet;
import sluice.model.job.JobId;
import sluice.model.step.StepId;
import sluice.node.hardware.Processors.Cpu;
import sluice.node.spool.Claim;
import sluice.node.spool.StepPlace;

/**
 * Which of this machine's CPUs each job and step has; the controller only counts them. A job keeps its CPUs while it has a step
 * here. If there are too few, as for nodes that are rehearsed on one machine, the least busy are shared. Safe across threads.
 */
final class CpuTable {
    /** A CPU of a running job is busier than one of any number of suspended jobs. */
    private static final long RUNNING_LOAD = 1 << 20;

    /**
     * What a step needs.
     *
     * @param exclusive it keeps its CPUs from its job's other steps
     * @param wished those to take first if they are idle
     */
    record Need(int ofJob, int ofStep, boolean exclusive, IndexSet wished) {}

    private record Tenant(String node, JobId job, int restarts) {
        static Tenant of(StepPlace place) {
            return new Tenant(place.node(), place.key().job(), place.key().restarts());
        }
    }

    private static final class Tenancy {
        final List<Integer> cpus;
        final Map<StepId, List<Integer>> keptBySteps = new HashMap<>();
        boolean suspended;

        Tenancy(List<Integer> cpus) {
            this.cpus = cpus;
        }
    }

    private final Map<Tenant, Tenancy> tenants = new HashMap<>();

    /** The step's CPUs in the machine's order, and what an agent that adopts it has to be told. */
    record Given(List<Cpu> cpus, Claim.Cpus held) {}

    synchronized Given take(StepPlace place, List<Cpu> machine, Need need) {
        Tenancy job = tenants.get(Tenant.of(place));
        if (job == null || machine.stream().map(Cpu::id).noneMatch(job.cpus::contains)) {
            Map<Integer, Long> loads = new HashMap<>();
            for (Tenancy other : tenants.values())
                other.cpus.forEach(id -> loads.merge(id, other.suspended ? 1 : RUNNING_LOAD, Long::sum));
            job = new Tenancy(ids(pick(machine, need.ofJob(), loads, need.wished())));
            tenants.put(Tenant.of(place), job);
        }
        job.keptBySteps.remove(place.key().step());
        Map<Integer, Long> loads = new HashMap<>();
        job.keptBySteps.values().forEach(kept -> kept.forEach(id -> loads.merge(id, RUNNING_LOAD, Long::sum)));
        Set<Integer> ofJob = Set.copyOf(job.cpus);
        List<Cpu> among =
                machine.stream().filter(cpu -> ofJob.contains(cpu.id())).toList();
        List<Cpu> cpus = pick(among, need.ofStep(), loads, need.wished());
        List<Integer> kept = need.exclusive() ? ids(cpus) : List.of();
        job.keptBySteps.put(place.key().step(), kept);
        return new Given(cpus, new Claim.Cpus(job.cpus, kept));
    }

    synchronized void adopt(StepPlace place, Claim.Cpus held) {
        if (held.ofJob().isEmpty()) return;
        tenants.computeIfAbsent(Tenant.of(place), _ -> new Tenancy(held.ofJob()))
                .keptBySteps
                .put(place.key().step(), held.keptByStep());
    }

    synchronized void pace(StepPlace place, boolean suspended) {
        Tenancy job = tenants.get(Tenant.of(place));
        if (job != null) job.suspended = suspended;
    }

    synchronized void release(StepPlace place) {
        Tenancy job = tenants.get(Tenant.of(place));
        if (job == null) return;
        job.keptBySteps.remove(place.key().step());
        if (job.keptBySteps.isEmpty()) tenants.remove(Tenant.of(place));
    }

    /** Idle CPUs before busy ones, and of those whole cores first, within one memory domain if one has enough. */
    private static List<Cpu> pick(List<Cpu> among, int count, Map<Integer, Long> loads, IndexSet wished) {
        if (count >= among.size()) return among;
        Map<Integer, Long> coreLoads = among.stream()
                .collect(Collectors.groupingBy(
                        Cpu::core, Collectors.summingLong(cpu -> loads.getOrDefault(cpu.id(), 0L))));
        Map<Integer, Integer> idleIn = new LinkedHashMap<>();
        for (Cpu cpu : among)
            if (coreLoads.getOrDefault(cpu.core(), 0L) == 0) idleIn.merge(cpu.domain(), 1, Integer::sum);
        int domain = idleIn.entrySet().stream()
                .filter(idle -> idle.getValue() >= count)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(-1);
        Set<Cpu> picked = among.stream()
                .sorted(Comparator.<Cpu>comparingLong(cpu -> loads.getOrDefault(cpu.id(), 0L))
                        .thenComparing(cpu -> !wished.contains(cpu.id()))
                        .thenComparingLong(cpu -> coreLoads.getOrDefault(cpu.core(), 0L))
                        .thenComparing(cpu -> cpu.domain() != domain))
                .limit(Math.max(1, count))
                .collect(Collectors.toCollection(HashSet::new));
        return among.stream().filter(picked::contains).toList();
    }

    static List<Integer> ids(List<Cpu> cpus) {
        return cpus.stream().map(Cpu::id).toList();
    }
}
