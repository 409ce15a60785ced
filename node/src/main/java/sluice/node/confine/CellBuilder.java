package sluice.node.confine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import sluice.model.array.IndexSet;
import sluice.model.config.NodeConfig;
import sluice.model.step.CpuBinding;
import sluice.model.step.StepKey;
import sluice.node.confine.Hierarchies.Home;
import sluice.node.hardware.Processors.Cpu;
import sluice.node.protocol.Cell;
import sluice.node.spool.Claim;
import sluice.node.spool.StepPlace;

/** Holds one step to its {@link Quota}: by cgroups where the machine allows, and else by affinity and samples. */
final class CellBuilder {
    private static final long BYTES_PER_MIB = 1 << 20;

    private final Host host;
    private final Quota quota;
    private final StepPlace place;
    private final StepGroups groups;
    private final BiConsumer<Control, String> fallingBack;

    private Cell.Memory memory = Cell.Memory.UNLIMITED;
    private Claim.Cpus held = Claim.Cpus.NONE;
    private final List<Cell.Binding> bindings = new ArrayList<>();
    private Map<String, String> bindingVariables = Map.of();
    private List<String> closedFiles = List.of();

    private interface Setup {
        void in(Home home) throws IOException;
    }

    /** {@code fallingBack} hears why a cgroup that was wanted is not there. */
    CellBuilder(Host host, Quota quota, StepPlace place, StepGroups groups, BiConsumer<Control, String> fallingBack) {
        this.host = host;
        this.quota = quota;
        this.place = place;
        this.groups = groups;
        this.fallingBack = fallingBack;
    }

    Confined build(@Nullable NodeConfig node, CpuTable table, boolean otherUser) throws IOException {
        NodeGpus gpus = node == null ? NodeGpus.NONE : NodeGpus.of(node, host.gpus());
        holdCpus(node, table);
        if (quota.holdsMemory()) holdMemory();
        if (quota.holdsDevices()) holdDevices(gpus);
        // For the rest, the supervisor's own hold on its descendants is enough, and costs nothing.
        if (!groups.isEmpty()
                || quota.mayBeSetAside()
                || (otherUser && quota.rules().cgroups())) attempt(Control.FREEZER, groups::track);
        var cell = new Cell(
                quota.config().hooks().unkillableTimeout(), false, groups.fields(), bindings, memory, host.ports());
        return new Confined(cell, held, bindingVariables, gpus, closedFiles);
    }

    private void holdCpus(@Nullable NodeConfig node, CpuTable table) throws IOException {
        List<Cpu> machine = host.processors().cpus();
        if (machine.isEmpty()) return;
        if (!quota.getsCpus()) {
            if (quota.binding().verbose()) bind(machine);
            return;
        }
        CpuBinding binding = quota.binding();
        IndexSet wished = binding.kind().listsCpus()
                ? binding.lists().stream().reduce(IndexSet.EMPTY, IndexSet::union)
                : IndexSet.EMPTY;
        // A node whose CPUs= counts its cores gives each with all its threads.
        int threads = node != null && node.cpus() == node.sockets() * node.coresPerSocket() ? node.threadsPerCore() : 1;
        var need = new CpuTable.Need(
                quota.job().cpus() * threads,
                quota.step().resources().cpus() * threads,
                quota.launch().step().holdsResources(),
                wished);
        CpuTable.Given given = table.take(place, forJobs(machine, node), need);
        held = given.held();
        // A job that was not held to its cores has named no count, so a list may name any CPU.
        boolean anywhere = quota.config().detected()
                && !quota.holdsCores()
                && !binding.lists().isEmpty();
        bind(anywhere ? machine : given.cpus());
        if (quota.holdsCores() && given.cpus().size() < machine.size())
            attempt(Control.CPUSET, home -> groups.limitCpus(home, held.ofJob(), CpuTable.ids(given.cpus())));
    }

    /** Without the last cores, if CoreSpecCount keeps some for the system. */
    private static List<Cpu> forJobs(List<Cpu> machine, @Nullable NodeConfig node) {
        if (node == null || node.systemCores() == 0) return machine;
        List<Integer> cores = machine.stream().map(Cpu::core).distinct().toList();
        List<Integer> usable = cores.subList(0, Math.max(1, cores.size() - node.systemCores()));
        return machine.stream().filter(cpu -> usable.contains(cpu.core())).toList();
    }

    private void bind(List<Cpu> cpus) throws IOException {
        List<Integer> ranks =
                quota.launch().step().spec() == null ? List.of(0) : quota.step().ranks();
        var binder = new TaskBinder(cpus, ranks.size(), quota.cpusPerTask());
        CpuBinding binding = quota.binding();
        if (binding.kind() == CpuBinding.Kind.UNSAID && quota.bindsUnasked())
            binding = new CpuBinding(binder.automatic(), binding.verbose(), List.of());
        List<List<Integer>> dealt = binder.deal(binding);
        for (int localId = 0; localId < dealt.size(); localId++) {
            List<Integer> own = dealt.get(localId);
            bindings.add(new Cell.Binding(
                    own,
                    binding.verbose()
                            ? TaskBinder.announcement(binding, place.node(), ranks.get(localId), localId, own)
                            : ""));
        }
        if (!binding.equals(CpuBinding.UNSAID)) bindingVariables = TaskBinder.variables(binding, dealt);
    }

    private void holdMemory() {
        StepGroups.MemoryLimit limit = quota.limitOf(quota.memoryMiB());
        memory = new Cell.Memory("", "", limit.bytes(), notes(limit.bytes()));
        if (!quota.rules().memory()) return;
        attempt(
                Control.MEMORY,
                home -> memory =
                        groups.limitMemory(home, quota.limitOf(quota.job().memoryMiB()), limit, memory.notes()));
    }

    /** The first three are Slurm's, which scripts look for. */
    private Cell.Notes notes(long limitBytes) {
        StepKey key = place.key();
        String killed = " in StepId=" + key + ". Some of the step tasks have been OOM Killed.";
        return new Cell.Notes(
                "Detected %s oom_kill event" + killed,
                "Detected %s oom_kill events" + killed,
                "StepId=" + key + " exceeded memory limit (%s > " + limitBytes + "), being killed",
                "StepId=" + key + " ran out of memory on " + place.node() + ": its limit was "
                        + limitBytes / BYTES_PER_MIB + " MiB, and its peak %s MiB. Ask for more with --mem.");
    }

    private void holdDevices(NodeGpus gpus) {
        List<String> others = gpus.filesBeside(quota.step().resources().gpus());
        List<DeviceNumber> devices = others.stream()
                .filter(file -> file.startsWith("/"))
                .flatMap(file -> DeviceNumber.of(host.files().resolve(file)).stream())
                .toList();
        if (devices.isEmpty()) return;
        attempt(Control.DEVICES, home -> {
            groups.closeDevices(home, devices);
            closedFiles = others;
        });
    }

    private void attempt(Control control, Setup setup) {
        Home home = host.hierarchies().homes().get(control);
        try {
            if (home != null) setup.in(home);
            else fallingBack.accept(control, host.hierarchies().obstacles().getOrDefault(control, ""));
        } catch (IOException failure) {
            Throwable cause = failure.getCause();
            fallingBack.accept(
                    control, cause == null ? failure.toString() : failure.getMessage() + ": " + cause.getMessage());
        }
    }
}
