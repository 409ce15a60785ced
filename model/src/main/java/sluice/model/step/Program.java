package sluice.model.step;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.model.array.IndexSet;
import sluice.model.user.ProcessLimit;

/**
 * What the tasks of an srun step run.
 *
 * @param commands a rank runs the first that lists it
 * @param gpusPerTask bind each task to so many of its node's GPUs, in turn; 0 shows all of them to every task
 * @param taskProlog run before each task, and {@code taskEpilog} after it
 * @param mpi none unless it is given
 * @param keepsJobCounts --preserve-env: SLURM_NTASKS and SLURM_NNODES stay those of the job
 * @param mpiSecret by which PMIx knows the tasks of one srun; it is never shown
 */
@RecordBuilder
public record Program(
        List<TaskCommand> commands,
        String workDirectory,
        int umask,
        List<ProcessLimit> limits,
        Stdio stdio,
        int gpusPerTask,
        CpuBinding cpuBinding,
        @Nullable Duration samplingInterval,
        @Nullable String taskProlog,
        @Nullable String taskEpilog,
        Mpi mpi,
        boolean keepsJobCounts,
        long mpiSecret,
        @Nullable HetPlace het)
        implements ProgramBuilder.With {
    public Program {
        cpuBinding = Objects.requireNonNullElse(cpuBinding, CpuBinding.UNSAID);
        mpi = Objects.requireNonNullElse(mpi, Mpi.NONE);
    }

    /**
     * The command line of some ranks.
     *
     * @param ranks null for all that no earlier command lists
     * @param expand a --multi-prog line, in whose words %t is the rank and %o its offset among {@code ranks}
     */
    public record TaskCommand(@Nullable IndexSet ranks, List<String> words, boolean expand) {}

    /**
     * Where this step stands among those that one heterogeneous srun starts. Its own ranks count from 0; its tasks see
     * them with {@code firstRank} added.
     *
     * @param firstStep the number of the first of those steps, by which MPI knows them all
     * @param tasksPerNode of all those steps, in the order of {@code allNodes}
     * @param nodeOfRank for each rank of all those steps, an index into {@code allNodes}
     * @param cpusPerTask the last that any of them asked for, which Slurm shows to all; 0 if none did
     */
    public record HetPlace(
            StepId firstStep,
            int firstRank,
            int firstNode,
            List<String> allNodes,
            List<Integer> tasksPerNode,
            List<Integer> nodeOfRank,
            int cpusPerTask) {}
}
