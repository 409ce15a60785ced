package sluice.node.launch;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sluice.model.environment.JobVariables;
import sluice.model.hostlist.CountList;
import sluice.model.hostlist.HostList;
import sluice.model.job.HetPart;
import sluice.model.node.NodeOrder;
import sluice.model.step.Program;
import sluice.model.step.StepSpec;
import sluice.node.confine.Confined;

/** The variables that describe a step and its tasks on one node, on top of those of their job. */
final class TaskVariables {
    static final String PID = "SLURM_TASK_PID";

    private static final String RANK = "SLURM_PROCID";
    private static final String LOCAL_ID = "SLURM_LOCALID";
    private static final List<String> MEMORY = List.of("SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_MEM_PER_GPU");

    private final NodeOrder.Launch launch;
    private final Position position;
    private final Confined confined;
    private final List<Integer> gpus;
    private final int gpusPerTask;
    private final int tasksPerGpu;

    TaskVariables(NodeOrder.Launch launch, Position position, Confined confined) {
        this.confined = confined;
        this.launch = launch;
        this.position = position;
        StepSpec spec = launch.step().spec();
        gpus = position.share().resources().gpus();
        tasksPerGpu = spec == null ? 1 : Math.max(1, spec.resources().gres().tasksPerGpu());
        gpusPerTask = spec == null ? 0 : Math.min(spec.program().gpusPerTask(), gpus.size());
    }

    /** Adds what all its tasks share to what they inherit, and removes what would mislead them. */
    void addShared(Map<String, String> variables) {
        // Where we hand out no GPUs, the choice of devices is the user's own.
        if (confined.nodeHasGpus()) JobVariables.GPU_DEVICES.forEach(variables::remove);
        List.of(PID, RANK, LOCAL_ID, "SLURM_GPUS_ON_NODE", "SLURM_STEP_GPUS").forEach(variables::remove);
        variables.putAll(JobVariables.of(launch.job(), launch.components(), launch.clusterName()));
        variables.put("SLURMD_NODENAME", launch.node());
        variables.put(
                "SLURM_TOPOLOGY_ADDR",
                launch.switchesAbove().stream().map(name -> name + ".").collect(Collectors.joining()) + launch.node());
        variables.put(
                "SLURM_TOPOLOGY_ADDR_PATTERN",
                "switch.".repeat(launch.switchesAbove().size()) + "node");
        variables.put("SLURM_NODEID", Integer.toString(position.nodeIndex()));
        variables.put(
                "SLURM_CPUS_ON_NODE",
                Integer.toString(position.share().resources().cpus()));
        confined.describeBinding(variables);
        variables.put("SLURM_PRIO_PROCESS", "0");
        variables.putIfAbsent("TMPDIR", "/tmp");
        StepSpec spec = launch.step().spec();
        if (spec == null) addBatch(variables);
        else addStep(variables, spec);
        if (gpus.isEmpty()) return;
        variables.put("SLURM_GPUS_ON_NODE", Integer.toString(gpus.size()));
        variables.put(spec == null ? "SLURM_JOB_GPUS" : "SLURM_STEP_GPUS", joined(gpus.stream()));
        if (gpusPerTask == 0) showDevices(variables, gpus.stream());
        else confined.showing(gpus).keySet().forEach(variables::remove);
    }

    Map<String, String> ofTask(int localId, int rank) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put(RANK, Integer.toString(position.firstRank() + rank));
        variables.put(LOCAL_ID, Integer.toString(localId));
        if (gpusPerTask > 0) {
            int first = localId / tasksPerGpu * gpusPerTask;
            showDevices(
                    variables,
                    IntStream.range(first, first + gpusPerTask).mapToObj(turn -> gpus.get(turn % gpus.size())));
        }
        return variables;
    }

    private void addBatch(Map<String, String> variables) {
        variables.remove("SLURM_JOB_GPUS");
        variables.put("ENVIRONMENT", "BATCH");
        variables.put("HOSTNAME", launch.node());
        variables.put("SLURM_GTIDS", "0");
    }

    private void addStep(Map<String, String> variables, StepSpec spec) {
        if (spec.resources().memory() != null) MEMORY.forEach(variables::remove);
        variables.putAll(JobVariables.ofRequest(spec.resources()));
        String nodes = HostList.fold(position.nodes());
        put(variables, launch.key().step(), "SLURM_STEP_ID", "SLURM_STEPID");
        put(variables, nodes, "SLURM_STEP_NODELIST");
        put(variables, position.nodes().size(), "SLURM_STEP_NUM_NODES");
        put(variables, position.taskCount(), "SLURM_STEP_NUM_TASKS");
        if (!spec.program().keepsJobCounts()) {
            put(variables, position.nodes().size(), "SLURM_NNODES");
            put(variables, position.taskCount(), "SLURM_NTASKS", "SLURM_NPROCS");
        }
        put(variables, CountList.fold(position.tasksPerNode()), "SLURM_STEP_TASKS_PER_NODE", "SLURM_TASKS_PER_NODE");
        put(
                variables,
                joined(position.share().ranks().stream().map(rank -> position.firstRank() + rank)),
                "SLURM_GTIDS");
        put(variables, String.format(Locale.ROOT, "%04o", spec.program().umask()), "SLURM_UMASK");
        variables.putIfAbsent("SLURM_LAUNCH_NODE_IPADDR", "127.0.0.1");
        variables.putIfAbsent("SLURM_SRUN_COMM_HOST", "127.0.0.1");
        HetPart het = launch.job().het();
        if (het != null) put(variables, het.leader(), "SLURM_JOB_ID", "SLURM_JOBID");
        Program.HetPlace place = spec.program().het();
        if (place != null) {
            if (place.cpusPerTask() > 0) put(variables, place.cpusPerTask(), "SLURM_CPUS_PER_TASK");
            put(variables, nodes, "SLURM_JOB_NODELIST", "SLURM_NODELIST");
            put(variables, position.nodes().size(), "SLURM_JOB_NUM_NODES");
        }
    }

    private void showDevices(Map<String, String> variables, Stream<Integer> devices) {
        variables.putAll(confined.showing(devices.toList()));
    }

    private static void put(Map<String, String> variables, Object value, String... names) {
        for (String name : names) variables.put(name, value.toString());
    }

    private static String joined(Stream<Integer> numbers) {
        return numbers.map(String::valueOf).collect(Collectors.joining(","));
    }
}
