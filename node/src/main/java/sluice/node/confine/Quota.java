package sluice.node.confine;

import sluice.model.config.ClusterConfig;
import sluice.model.config.Confinement;
import sluice.model.config.Preemption;
import sluice.model.node.NodeOrder;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.step.CpuBinding;
import sluice.model.step.StepShare;
import sluice.model.step.StepSpec;
import sluice.node.confine.StepGroups.MemoryLimit;

/**
 * What one step is to be held to on its node, whatever the machine can do about it. A slurm.conf says so for all jobs. Without
 * one, a job is held to just those things that it has asked for.
 */
record Quota(ClusterConfig config, NodeOrder.Launch launch, NodeShare job, StepShare step) {
    private static final long BYTES_PER_MIB = 1 << 20;

    static Quota of(ClusterConfig config, NodeOrder.Launch launch) {
        StepShare step = launch.step().shares().get(launch.step().nodes().indexOf(launch.node()));
        var run = launch.job().run();
        NodeShare job = step.resources();
        if (run != null) {
            for (NodeShare share : run.allocation().shares()) if (share.node().equals(launch.node())) job = share;
        }
        return new Quota(config, launch, job, step);
    }

    Confinement rules() {
        return config.confinement();
    }

    /** The least of the step's and the job's; 0 if neither has any. */
    long memoryMiB() {
        long ofStep = step.resources().memoryMiB();
        return ofStep > 0 && (job.memoryMiB() == 0 || ofStep < job.memoryMiB()) ? ofStep : job.memoryMiB();
    }

    boolean holdsMemory() {
        return (rules().memory() || rules().overMemoryKill()) && memoryMiB() > 0 && !isTransfer();
    }

    MemoryLimit limitOf(long mib) {
        if (mib == 0) return MemoryLimit.NONE;
        long bytes = Math.max(part(mib, rules().allowedRamPercent()), rules().minRamMiB() * BYTES_PER_MIB);
        return new MemoryLimit(bytes, rules().swap() ? part(mib, rules().allowedSwapPercent()) : -1);
    }

    boolean holdsCores() {
        return rules().cores() && (!config.detected() || namesCpus()) && !isTransfer();
    }

    /** Whether it gets CPUs of its own, by a cgroup or by affinity. */
    boolean getsCpus() {
        if (holdsCores()) return true;
        if (!rules().affinity() || isTransfer()) return false;
        CpuBinding.Kind kind = binding().kind();
        return !config.detected() || (kind != CpuBinding.Kind.UNSAID && kind != CpuBinding.Kind.NONE);
    }

    /** Without a slurm.conf, no task is bound unasked. */
    boolean bindsUnasked() {
        return rules().affinity() && !config.detected() && launch.step().spec() != null;
    }

    CpuBinding binding() {
        StepSpec spec = launch.step().spec();
        return spec == null || !rules().affinity()
                ? CpuBinding.UNSAID
                : spec.program().cpuBinding();
    }

    int cpusPerTask() {
        StepSpec spec = launch.step().spec();
        return spec == null ? 1 : spec.resources().taskCpus();
    }

    boolean holdsDevices() {
        return rules().devices() && (!config.detected() || !job.gpus().isEmpty()) && !isTransfer();
    }

    /** Whether its suspension has to be certain, since another job then takes its place. */
    boolean mayBeSetAside() {
        return config.preemption().gang() || config.preemption().mode() == Preemption.Mode.SUSPEND;
    }

    private boolean namesCpus() {
        Resources asked = launch.job().spec().resources();
        return asked.tasks() > 0
                || asked.tasksPerNode() > 0
                || asked.cpusPerTask() > 0
                || asked.minCpusPerNode() > 0
                || asked.gres().cpusPerGpu() > 0;
    }

    /** sbcast's copy is no work of the job's, and must not take CPUs or memory from it. */
    private boolean isTransfer() {
        return launch.key().step().isTransfer();
    }

    private static long part(long mib, double percent) {
        return (long) ((double) mib * BYTES_PER_MIB * percent / 100);
    }
}
