package sluice.messaging.launcher;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** What started this task and its fellows. It keeps texts for them, and holds fences. One thread uses it at a time. */
public interface Launcher extends AutoCloseable {
    int rank();

    int size();

    /** Whether there is none, so that the task may start afresh as often as it likes. */
    default boolean isAbsent() {
        return false;
    }

    /** The key is this task's own, and is put once. Neither text has spaces, semicolons or equals signs. */
    void put(String key, String value) throws IOException;

    /** Returns when all tasks have called it. What they put before can then be got. */
    void fence() throws IOException;

    String get(int rank, String key) throws IOException;

    @Override
    void close() throws IOException;

    /** Connects to the launcher that the variables name. With none, the task is alone, unless they show that it is not. */
    static Launcher of(Map<String, String> environment) throws IOException {
        boolean offersPmix = environment.containsKey("PMIX_NAMESPACE");
        // Open MPI passes on the PMI_FD of a step around it.
        if (offersPmix && environment.containsKey("OMPI_COMM_WORLD_SIZE")) return Pmix.connect(environment);
        if (environment.containsKey("PMI_FD")) return Pmi.inherited(environment);
        if (environment.containsKey("PMI_PORT")) return Pmi.dialled(environment);
        if (offersPmix) return Pmix.connect(environment);
        // Not SLURM_NTASKS, which a batch script has too, though it runs alone.
        for (String count : List.of("SLURM_STEP_NUM_TASKS", "OMPI_COMM_WORLD_SIZE", "PMI_SIZE")) {
            String tasks = environment.getOrDefault(count, "1");
            if (!tasks.equals("1")) {
                throw new IOException(
                        "this is one of %s tasks (%s), but their launcher offers no PMI: use srun --mpi=pmi2"
                                .formatted(tasks, count));
            }
        }
        return new Alone();
    }
}
