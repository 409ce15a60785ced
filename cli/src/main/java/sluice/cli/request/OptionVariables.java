package sluice.cli.request;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.model.text.Text;

/** Which environment variables stand for which of the shared options. */
final class OptionVariables {
    /** Each command reads these under its own prefix, with the option's name in capitals. */
    private static final Set<String> BY_NAME = Set.of(
            "account",
            "acctg-freq",
            "constraint",
            "core-spec",
            "cpus-per-gpu",
            "delay-boot",
            "exclusive",
            "gpu-bind",
            "gpu-freq",
            "gpus",
            "gpus-per-node",
            "gpus-per-task",
            "gres",
            "gres-flags",
            "immediate",
            "mem-bind",
            "mem-per-cpu",
            "mem-per-gpu",
            "network",
            "no-kill",
            "open-mode",
            "overcommit",
            "partition",
            "power",
            "profile",
            "qos",
            "reservation",
            "signal",
            "spread-job",
            "thread-spec",
            "threads-per-core",
            "tres-bind",
            "tres-per-task",
            "use-min-nodes",
            "wait-all-nodes",
            "wckey");

    /** Each command reads these under its own prefix too. */
    private static final Map<String, String> BY_SUFFIX = Map.of(
            "bb",
            "BURST_BUFFER",
            "mem",
            "MEM_PER_NODE",
            "switches",
            "REQ_SWITCH",
            "time",
            "TIMELIMIT",
            "verbose",
            "DEBUG");

    /** The rest, as option and variables. Of several variables for one option, the last wins. */
    private static final Map<Submitter, Map<String, List<String>>> OWN = Map.of(
            Submitter.SBATCH, table("""
                    clusters SLURM_CLUSTERS SBATCH_CLUSTERS
                    container SBATCH_CONTAINER
                    container-id SBATCH_CONTAINER_ID
                    distribution SBATCH_DISTRIBUTION
                    export SBATCH_EXPORT
                    hint SLURM_HINT SBATCH_HINT
                    job-name SBATCH_JOB_NAME
                    """),
            Submitter.SALLOC, table("""
                    clusters SLURM_CLUSTERS SALLOC_CLUSTERS
                    container SALLOC_CONTAINER
                    container-id SALLOC_CONTAINER_ID
                    hint SLURM_HINT SALLOC_HINT
                    """),
            Submitter.SRUN, table("""
                    chdir SLURM_REMOTE_CWD SLURM_WORKING_DIR
                    clusters SLURM_CLUSTERS
                    container SRUN_CONTAINER
                    container-id SRUN_CONTAINER_ID
                    cpu-freq SLURM_CPU_FREQ_REQ
                    cpus-per-task SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK
                    dependency SLURM_DEPENDENCY
                    distribution SLURM_DISTRIBUTION
                    export SLURM_EXPORT_ENV SRUN_EXPORT_ENV
                    hint SLURM_HINT
                    job-name SLURM_JOB_NAME
                    nodes SLURM_NNODES SLURM_JOB_NUM_NODES
                    ntasks SLURM_NPROCS SLURM_NTASKS
                    ntasks-per-core SLURM_NTASKS_PER_CORE
                    ntasks-per-gpu SLURM_NTASKS_PER_GPU
                    ntasks-per-node SLURM_NTASKS_PER_NODE
                    ntasks-per-socket SLURM_NTASKS_PER_SOCKET
                    resv-ports SLURM_RESV_PORTS
                    """));

    /** Options that the job's record does not keep as they were written, and that srun or users' scripts read. */
    private static final List<String> FOR_STEPS = List.of(
            "acctg-freq",
            "cpu-freq",
            "export",
            "gpu-bind",
            "gpu-freq",
            "gpus-per-node",
            "mem-bind",
            "ntasks-per-core",
            "ntasks-per-socket",
            "open-mode",
            "profile",
            "threads-per-core",
            "tres-bind");

    private OptionVariables() {}

    static String[] standingFor(String option, Submitter submitter) {
        String suffix =
                BY_NAME.contains(option) ? option.toUpperCase(Locale.ROOT).replace('-', '_') : BY_SUFFIX.get(option);
        if (suffix != null) return new String[] {submitter.variablePrefix() + suffix};
        return OWN.getOrDefault(submitter, Map.of())
                .getOrDefault(option, List.of())
                .toArray(String[]::new);
    }

    static Map<String, String> forSteps(JobRequest request) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String option : FOR_STEPS) {
            request.text(option).ifPresent(text -> variables.put(standingFor(option, Submitter.SRUN)[0], text));
        }
        variables.replace("SLURM_OPEN_MODE", request.append ? "a" : "t");
        request.text("dependency").ifPresent(text -> variables.put("SLURM_JOB_DEPENDENCY", text));
        request.text("gpus-per-socket").ifPresent(text -> variables.put("SLURM_GPUS_PER_SOCKET", text));
        return variables;
    }

    private static Map<String, List<String>> table(String lines) {
        return lines.lines()
                .map(line -> Text.split(line, ' '))
                .collect(Collectors.toUnmodifiableMap(List::getFirst, words -> words.subList(1, words.size())));
    }
}
