package sluice.cli.srun;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Context;
import sluice.cli.request.JobRequest;
import sluice.cli.request.Submitter;
import sluice.model.config.CommandDefaults;
import sluice.model.job.JobRef;
import sluice.model.step.CpuBinding;
import sluice.model.step.Mpi;
import sluice.model.step.Stdio;
import sluice.model.text.FilePaths;

/** What srun's variables and arguments say about one step: the only one, or a part of a heterogeneous srun. */
final class SrunSettings {
    final JobRequest request;
    List<String> command = List.of();

    /** The surrounding job; null if srun is to get one of its own. */
    @Nullable
    JobRef job;

    int hetGroup;

    @Nullable
    Integer relative;

    boolean exact;
    boolean overlap;
    boolean launcher;
    boolean multiProgram;
    boolean preserveEnvironment;

    Stdio.Route input = new Stdio.Route.All();
    Stdio.Route output = new Stdio.Route.All();
    Stdio.@Nullable Route error;
    boolean label;
    boolean unbuffered;
    boolean pty;

    /** Null for the cluster's default. */
    @Nullable
    Mpi mpi;

    CpuBinding cpuBinding = CpuBinding.UNSAID;

    boolean killOnBadExit;

    /** -K0 was given, which also lets MPI ranks outlive one that crashes. */
    boolean survivesBadExit;

    int waitSeconds;
    boolean disableStatus;
    boolean quitOnInterrupt;

    @Nullable
    String prolog;

    @Nullable
    String epilog;

    @Nullable
    String taskProlog;

    @Nullable
    String taskEpilog;

    /** Where --bcast copies the program; empty for the step's directory. */
    @Nullable
    String broadcastTo;

    SrunSettings(Context context, CommandDefaults site) {
        killOnBadExit = site.killOnBadExit();
        waitSeconds = site.waitSeconds();
        prolog = site.srunProlog();
        epilog = site.srunEpilog();
        request = new JobRequest(context, Submitter.SRUN);
    }

    String name() {
        return request.name().orElse(command.isEmpty() ? "srun" : FilePaths.baseName(command.getFirst()));
    }
}
