package sluice.cli.request;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sluice.cli.command.Exit;
import sluice.cli.terminal.Invocation;
import sluice.model.config.Partition;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.text.Digits;
import sluice.model.text.Text;

/** The three commands that ask for jobs, and how each words a refusal. */
public enum Submitter {
    SBATCH("SBATCH_", "Batch job submission failed: "),
    SALLOC("SALLOC_", "Job submit/allocate failed: "),
    SRUN("SLURM_", "Unable to allocate resources: ");

    /** The exit status for an option that cannot be read. */
    public static final int USAGE_STATUS = 255;

    private final String variablePrefix;
    private final String failurePrefix;

    Submitter(String variablePrefix, String failurePrefix) {
        this.variablePrefix = variablePrefix;
        this.failurePrefix = failurePrefix;
    }

    String variablePrefix() {
        return variablePrefix;
    }

    /** What precedes the reason when the cluster turns a job down. */
    public String failurePrefix() {
        return failurePrefix;
    }

    /** The status that a variable such as SLURM_EXIT_ERROR chooses for a failure, which is otherwise 1. */
    public static int failureStatus(Invocation invocation, String variable) {
        long chosen = invocation.variable(variable).map(Digits::value).orElse(0L);
        return chosen > 0 && chosen <= USAGE_STATUS ? (int) chosen : 1;
    }

    /** Slurm's lines for a job that was refused, by {@link JobRequest#component} or by the cluster. */
    public Exit refuse(List<JobRequest> requests, Refusal refusal) {
        int status = failureStatus(requests.getFirst().context.invocation(), "SLURM_EXIT_ERROR");
        String wording = refusal.code().slurmWording();
        // Slurm's commands find these faults themselves, before they submit anything.
        if (wording.isEmpty() || refusal.code() == Code.INVALID_GRES) return Exit.refused(status, "", refusal);
        if (refusal.code() == Code.UNREACHABLE) return Exit.refused(status, failurePrefix, refusal);
        var lines = new ArrayList<String>();
        preamble(requests, refusal).ifPresent(lines::add);
        lines.add(failurePrefix + wording);
        return Exit.error(status, lines.toArray(String[]::new)).explained(refusal.explanation());
    }

    static Optional<String> preamble(List<JobRequest> requests, Refusal refusal) {
        return switch (refusal.code()) {
            case MEMORY_UNAVAILABLE -> Optional.of("Memory specification can not be satisfied");
            case CPUS_UNAVAILABLE -> Optional.of("CPU count per node can not be satisfied");
            case DISK_UNAVAILABLE -> Optional.of("Temporary disk specification can not be satisfied");
            case PROCESSORS_UNAVAILABLE -> Optional.of("Socket, core and/or thread specification can not be satisfied");
            case ACCOUNTING_POLICY ->
                Optional.of(Text.split(refusal.cause(), ':').getFirst());
            case INVALID_PARTITION -> unknownPartition(requests).map(name -> "invalid partition specified: " + name);
            default -> Optional.empty();
        };
    }

    private static Optional<String> unknownPartition(List<JobRequest> requests) {
        List<Partition> known = requests.getFirst().context.cluster().config().partitions();
        return requests.stream()
                .flatMap(request -> request.partitions.stream())
                .filter(name ->
                        known.stream().noneMatch(partition -> partition.name().equals(name)))
                .findFirst();
    }
}
