package sluice.model.environment;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.hostlist.CountList;
import sluice.model.hostlist.HostList;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.Run;
import sluice.model.resource.Allocation;
import sluice.model.resource.Distribution;
import sluice.model.resource.GresRequest;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;

/**
 * The SLURM_* variables that describe a whole job, the same on each of its nodes and under salloc. Those that only echo
 * an option that a job does not keep, such as SLURM_JOB_DEPENDENCY or SLURM_GPUS_PER_NODE, are the submitting command's
 * to add.
 */
public final class JobVariables {
    /** Slurm's projected end of a job without a limit. */
    private static final Duration UNLIMITED_RUN = Duration.ofDays(365);

    /** The variables that name a job's GPUs to the libraries that use them. */
    public static final List<String> GPU_DEVICES =
            List.of("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK");

    private static final Pattern ALLOCATION = Pattern.compile("SLURMD_NODENAME|SRUN_CPUS_PER_TASK|PMIX?_.*|SLURM_(?:"
            + "(?:JOB|STEP|ARRAY|NTASKS|CPUS?|GPUS?|MEM|HET|PACK|DIST|SUBMIT|TOPOLOGY|SRUN_COMM|PTY|PMIX?|TRES)_.*"
            + "|.*_(?:HET|PACK)_GROUP_\\d+|JOBID|STEPID|NTASKS|NPROCS|NNODES|NODELIST|NODEID|NODE_ALIASES|PROCID|LOCALID"
            + "|GTIDS|GPUS|TASK_PID|TASKS_PER_NODE|THREADS_PER_CORE|DISTRIBUTION|ARBITRARY_NODELIST|OVERCOMMIT|RESTART_COUNT"
            + "|SHARDS_ON_NODE|LAUNCH_NODE_IPADDR|CLUSTER_NAME|PRIO_PROCESS|UMASK|EXPORT_ENV|OPEN_MODE)");

    private JobVariables() {}

    /**
     * The variables of a job that has started, in a new map.
     *
     * @param hetComponents every job of the heterogeneous job that {@code job} is part of; else empty
     */
    public static Map<String, String> of(Job job, List<Job> hetComponents, String clusterName) {
        Map<String, String> variables = ofComponent(job);
        variables.put("SLURM_CLUSTER_NAME", clusterName);
        variables.put("SLURM_JOB_USER", job.owner().name());
        put(variables, "SLURM_JOB_UID", job.owner().uid());
        put(variables, "SLURM_JOB_GID", job.owner().gid());
        variables.put("SLURM_SUBMIT_DIR", job.spec().origin().directory());
        variables.put("SLURM_SUBMIT_HOST", job.spec().origin().host());
        putCount(variables, "SLURM_RESTART_COUNT", job.restarts());
        addArray(variables, job);
        putCount(variables, "SLURM_HET_SIZE", hetComponents.size());
        for (int offset = 0; offset < hetComponents.size(); offset++) {
            String suffix = "_HET_GROUP_" + offset;
            ofComponent(hetComponents.get(offset)).forEach((name, value) -> variables.put(name + suffix, value));
        }
        return variables;
    }

    /** The variables that repeat what a job or a step asked for. One that was not asked for is left out. */
    public static Map<String, String> ofRequest(Resources asked) {
        Map<String, String> variables = new LinkedHashMap<>();
        GresRequest gres = asked.gres();
        putCount(variables, "SLURM_CPUS_PER_TASK", asked.cpusPerTask());
        putCount(variables, "SLURM_NTASKS_PER_NODE", asked.tasksPerNode());
        putCount(variables, "SLURM_THREADS_PER_CORE", asked.processors().threadsPerCore());
        putCount(variables, "SLURM_NTASKS_PER_GPU", gres.tasksPerGpu());
        putCount(variables, "SLURM_CPUS_PER_GPU", gres.cpusPerGpu());
        putText(variables, "SLURM_GPUS", gpus(gres.perJob()));
        putText(variables, "SLURM_GPUS_PER_TASK", gpus(gres.perTask()));
        putText(variables, "SLURM_TRES_PER_TASK", perTask(asked));
        putText(variables, "SLURM_DISTRIBUTION", nameOf(asked.distribution()));
        if (asked.distribution() instanceof Distribution.Plane(int size)) put(variables, "SLURM_DIST_PLANESIZE", size);
        if (asked.overcommit()) variables.put("SLURM_OVERCOMMIT", "1");
        Memory memory = asked.memory();
        if (memory != null) put(variables, "SLURM_MEM_PER_" + memory.scope(), memory.mib());
        return variables;
    }

    /**
     * Whether a job that is submitted from inside a job must not inherit this variable. Outside a job some of these are
     * the user's own choice, as SLURM_CPU_BIND and CUDA_VISIBLE_DEVICES may be.
     */
    public static boolean describesAllocation(String name) {
        return GPU_DEVICES.contains(name) || ALLOCATION.matcher(name).matches();
    }

    private static Map<String, String> ofComponent(Job job) {
        JobSpec spec = job.spec();
        Map<String, String> variables = ofRequest(spec.resources());
        put(variables, "SLURM_JOB_ID", job.id().value());
        put(variables, "SLURM_JOBID", job.id().value());
        variables.put("SLURM_JOB_NAME", spec.name());
        variables.put("SLURM_JOB_PARTITION", job.partition());
        putText(variables, "SLURM_JOB_ACCOUNT", spec.labels().account());
        putText(variables, "SLURM_JOB_QOS", spec.labels().qos());
        putText(variables, "SLURM_JOB_RESERVATION", spec.labels().reservation());
        putText(
                variables,
                "SLURM_JOB_LICENSES",
                joined(spec.resources().licences().stream().map(Licence::toString)));
        Run run = job.run();
        if (run == null) return variables;
        Instant limit = job.limitFalls();
        put(variables, "SLURM_JOB_START_TIME", run.started().getEpochSecond());
        put(
                variables,
                "SLURM_JOB_END_TIME",
                (limit != null ? limit : run.started().plus(UNLIMITED_RUN)).getEpochSecond());
        addAllocation(variables, spec.resources(), run.allocation());
        return variables;
    }

    private static void addAllocation(Map<String, String> variables, Resources asked, Allocation allocation) {
        List<NodeShare> shares = allocation.shares();
        String nodes = HostList.fold(allocation.nodeNames());
        variables.put("SLURM_JOB_NODELIST", nodes);
        variables.put("SLURM_NODELIST", nodes);
        put(variables, "SLURM_JOB_NUM_NODES", shares.size());
        put(variables, "SLURM_NNODES", shares.size());
        variables.put(
                "SLURM_JOB_CPUS_PER_NODE",
                CountList.fold(shares.stream().map(NodeShare::cpus).toList()));
        boolean tasksAsked =
                asked.tasks() > 0 || asked.tasksPerNode() > 0 || asked.gres().tasksPerGpu() > 0;
        // mpirun takes these for its slots, so without a task count they are as many as the CPUs can hold.
        List<Integer> tasks = shares.stream()
                .map(share -> tasksAsked ? share.tasks() : Math.max(1, share.cpus() / asked.taskCpus()))
                .toList();
        variables.put("SLURM_TASKS_PER_NODE", CountList.fold(tasks));
        if (tasksAsked) {
            int total = allocation.totals().tasks();
            put(variables, "SLURM_NTASKS", total);
            put(variables, "SLURM_NPROCS", total);
        }
        if (new Memory(Memory.Scope.NODE, 0).equals(asked.memory())) {
            put(
                    variables,
                    "SLURM_MEM_PER_NODE",
                    shares.stream().mapToLong(NodeShare::memoryMiB).min().orElse(0));
        }
    }

    private static void addArray(Map<String, String> variables, Job job) {
        ArrayPart array = job.array();
        if (array == null) return;
        put(variables, "SLURM_ARRAY_JOB_ID", array.id().value());
        put(variables, "SLURM_ARRAY_TASK_ID", array.indices().first());
        put(variables, "SLURM_ARRAY_TASK_COUNT", array.shape().count());
        put(variables, "SLURM_ARRAY_TASK_MIN", array.shape().min());
        put(variables, "SLURM_ARRAY_TASK_MAX", array.shape().max());
        put(variables, "SLURM_ARRAY_TASK_STEP", array.shape().step());
    }

    private static @Nullable String nameOf(Distribution distribution) {
        return switch (distribution) {
            case Distribution.Default _ -> null;
            case Distribution.Block _ -> "block";
            case Distribution.Cyclic _ -> "cyclic";
            case Distribution.Plane _ -> "plane";
            case Distribution.Arbitrary _ -> "arbitrary";
        };
    }

    /** As --gpus has them: {@code 2} or {@code a100:2}. */
    private static String gpus(List<Gres> list) {
        return joined(list.stream()
                .filter(Gres::isGpu)
                .map(gpu -> gpu.toString().substring(Gres.GPU.length() + 1)));
    }

    private static String perTask(Resources asked) {
        if (asked.cpusPerTask() <= 0 && asked.gres().perTask().isEmpty()) return "";
        Stream<String> cpus = asked.cpusPerTask() > 0 ? Stream.of("cpu=" + asked.cpusPerTask()) : Stream.empty();
        Stream<String> others = asked.gres().perTask().stream()
                .map(gres ->
                        "gres/" + gres.name() + (gres.type() == null ? "" : ":" + gres.type()) + "=" + gres.count());
        return joined(Stream.concat(cpus, others));
    }

    private static String joined(Stream<String> items) {
        return items.collect(Collectors.joining(","));
    }

    private static void put(Map<String, String> variables, String name, long value) {
        variables.put(name, Long.toString(value));
    }

    private static void putCount(Map<String, String> variables, String name, int count) {
        if (count > 0) put(variables, name, count);
    }

    private static void putText(Map<String, String> variables, String name, @Nullable String text) {
        if (text != null && !text.isEmpty()) variables.put(name, text);
    }
}
