package sluice.node.confine;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sluice.model.array.IndexSet;
import sluice.model.step.CpuBinding;
import sluice.model.step.CpuBinding.Kind;
import sluice.node.hardware.Processors.Cpu;

/** Deals a step's CPUs on one node to its tasks there, as --cpu-bind says. */
record TaskBinder(List<Cpu> cpus, int tasks, int cpusPerTask) {
    static final List<String> VARIABLES =
            List.of("SLURM_CPU_BIND_TYPE", "SLURM_CPU_BIND_LIST", "SLURM_CPU_BIND_VERBOSE");

    private static final int HEXADECIMAL = 16;

    /** What task/affinity does unasked: it binds tasks that exactly fill the step's threads, cores or sockets. */
    Kind automatic() {
        long needed = (long) tasks * cpusPerTask;
        if (needed == cpus.size()) return Kind.THREADS;
        if (needed == units(Cpu::core).size()) return Kind.CORES;
        return needed == units(Cpu::socket).size() ? Kind.SOCKETS : Kind.NONE;
    }

    /** By local id. */
    List<List<Integer>> deal(CpuBinding binding) throws IOException {
        List<List<Cpu>> units = units(
                switch (binding.kind()) {
                    case CORES -> Cpu::core;
                    case SOCKETS -> Cpu::socket;
                    case LDOMS, RANK_LDOM -> Cpu::domain;
                    default -> Cpu::id;
                });
        List<List<Integer>> dealt = new ArrayList<>();
        for (int task = 0; task < tasks; task++) {
            dealt.add(CpuTable.ids(
                    switch (binding.kind()) {
                        case UNSAID, NONE -> cpus;
                        case RANK, RANK_LDOM -> units.get(task % units.size());
                        case THREADS, CORES, SOCKETS, LDOMS -> share(units, task);
                        case MAP_CPU, MASK_CPU -> listed(binding, task, Cpu::id);
                        case MAP_LDOM, MASK_LDOM -> listed(binding, task, Cpu::domain);
                    }));
        }
        return dealt;
    }

    /** Units of its own if there are enough; else those in which its part of the CPUs lies. */
    private List<Cpu> share(List<List<Cpu>> units, int task) {
        int each = Math.ceilDiv(
                cpusPerTask, units.stream().mapToInt(List::size).min().orElseThrow());
        if ((long) tasks * each <= units.size()) {
            return units.subList(task * each, (task + 1) * each).stream()
                    .flatMap(List::stream)
                    .toList();
        }
        Set<Cpu> part = IntStream.range(0, Math.min(cpusPerTask, cpus.size()))
                .mapToObj(turn -> cpus.get((int) (((long) task * cpusPerTask + turn) % cpus.size())))
                .collect(Collectors.toSet());
        return units.stream()
                .filter(unit -> unit.stream().anyMatch(part::contains))
                .flatMap(List::stream)
                .toList();
    }

    private List<Cpu> listed(CpuBinding binding, int task, Function<Cpu, Integer> number) throws IOException {
        IndexSet named = binding.lists().get(task % binding.lists().size());
        List<Cpu> found =
                cpus.stream().filter(cpu -> named.contains(number.apply(cpu))).toList();
        if (!found.isEmpty()) return found;
        throw new IOException("CPU binding outside of job step allocation, allocated CPUs are: "
                + mask(CpuTable.ids(cpus)) + ". Use --cpu-bind=cores, or ask for the whole node with --exclusive.");
    }

    private List<List<Cpu>> units(Function<Cpu, Integer> unit) {
        return List.copyOf(cpus.stream()
                .collect(Collectors.groupingBy(unit, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    /** SLURM_CPU_BIND itself is left as it was, since it would bind an srun within the step to this one's CPUs. */
    static Map<String, String> variables(CpuBinding binding, List<List<Integer>> dealt) {
        boolean bound = isBound(binding);
        return Map.of(
                VARIABLES.get(0),
                bound ? "mask_cpu:" : "none",
                VARIABLES.get(1),
                bound ? dealt.stream().map(TaskBinder::mask).collect(Collectors.joining(",")) : "",
                VARIABLES.get(2),
                binding.verbose() ? "verbose" : "quiet");
    }

    /** With a slot for the task's process id. */
    static String announcement(CpuBinding binding, String node, int rank, int localId, List<Integer> cpus) {
        boolean bound = isBound(binding);
        return String.format(
                Locale.ROOT,
                "cpu-bind=%s - %s, task %2d %2d [%%s]: mask %s%s",
                bound ? "MASK" : "NONE",
                node,
                rank,
                localId,
                mask(cpus).toLowerCase(Locale.ROOT),
                bound ? " set" : "");
    }

    private static boolean isBound(CpuBinding binding) {
        return binding.kind() != Kind.NONE && binding.kind() != Kind.UNSAID;
    }

    private static String mask(List<Integer> cpus) {
        BigInteger bits = BigInteger.ZERO;
        for (int cpu : cpus) bits = bits.setBit(cpu);
        return "0x" + bits.toString(HEXADECIMAL).toUpperCase(Locale.ROOT);
    }
}
