package sluice.cli.srun;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Mailbox;
import sluice.cli.request.JobRequest;
import sluice.cli.terminal.Invocation;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.environment.JobVariables;
import sluice.model.job.Job;
import sluice.model.resource.Resources;
import sluice.model.step.Mpi;
import sluice.model.step.Program;
import sluice.model.step.ProgramBuilder;
import sluice.model.step.Stdio;
import sluice.model.step.StepSpec;
import sluice.model.step.StepSpecBuilder;
import sluice.model.text.Digits;
import sluice.model.time.TimeLimit;

/** Turns the settings of one step into the request that starts it. */
final class StepDescription {
    /** SRUN_DEBUG without --quiet or --verbose. */
    private static final int USUAL_LOG_LEVEL = 3;

    private final Context context;
    private final SrunSettings settings;
    private final JobRequest request;
    private final Job job;
    private final boolean heterogeneous;

    StepDescription(Context context, SrunSettings settings, Job job, boolean heterogeneous) {
        this.context = context;
        this.settings = settings;
        this.request = settings.request;
        this.job = job;
        this.heterogeneous = heterogeneous;
    }

    /** With --bcast, this first copies the program to the job's nodes. */
    Command.StepRequest request(long mpiSecret, Mailbox mailbox) {
        var size = new StepSize(context, settings, job, heterogeneous && job.het() == null);
        Resources resources = size.resources();
        Program program = ProgramBuilder.builder()
                .commands(commands(resources, mailbox))
                .workDirectory(request.directory())
                .umask(request.umask())
                .limits(request.limits())
                .stdio(stdio(tasks(resources)))
                .gpusPerTask(request.gpusBoundPerTask())
                .cpuBinding(settings.cpuBinding)
                .samplingInterval(request.samplingInterval())
                .taskProlog(settings.taskProlog)
                .taskEpilog(settings.taskEpilog)
                .mpi(mpi())
                .keepsJobCounts(settings.preserveEnvironment)
                .mpiSecret(mpiSecret)
                .build();
        StepSpec spec = StepSpecBuilder.builder()
                .name(settings.name())
                .kind(settings.launcher ? StepSpec.Kind.LAUNCHER : StepSpec.Kind.TASKS)
                .resources(resources)
                .exact(size.exact())
                .overlap(settings.overlap)
                .relative(settings.relative)
                .limit(
                        settings.job == null
                                ? TimeLimit.UNLIMITED
                                : request.timing().limit())
                .commandLine(request.commandLine())
                .program(program)
                .build();
        return new Command.StepRequest(job.id(), spec, Blob.ofEnvironment(environment()));
    }

    private List<Program.TaskCommand> commands(Resources resources, Mailbox mailbox) {
        if (settings.multiProgram) {
            if (settings.broadcastTo != null)
                throw Exit.error(1, "--bcast and --multi-prog cannot be used together. Copy the programs with sbcast.");
            return MultiProgram.read(context.terminal(), settings.command, tasks(resources));
        }
        if (context.invocation().environment().containsKey("SLURM_TEST_EXEC"))
            LocalProgram.checkExecutable(context, settings);
        var words = new ArrayList<>(settings.command);
        if (settings.broadcastTo != null) words.set(0, LocalProgram.broadcast(context, settings, job, mailbox));
        return List.of(new Program.TaskCommand(null, List.copyOf(words), false));
    }

    /** An external launcher serves its own ranks. */
    private Mpi mpi() {
        if (settings.mpi != null) return settings.mpi;
        return settings.launcher ? Mpi.NONE : context.cluster().config().mpiDefault();
    }

    private int tasks(Resources resources) {
        boolean sized = resources.tasks() > 0 || resources.minNodes() > 0;
        return sized ? resources.tasksOn(resources.minNodes()) : job.size().tasks();
    }

    /** A number that is no task's rank is the name of a file. */
    private static Stdio.Route among(int tasks, Stdio.Route route) {
        return route instanceof Stdio.Route.Task(int rank) && rank >= tasks
                ? new Stdio.Route.File(Integer.toString(rank))
                : route;
    }

    private Stdio stdio(int tasks) {
        Invocation invocation = context.invocation();
        boolean pty = settings.pty && invocation.inputIsTerminal();
        return new Stdio(
                among(tasks, settings.input),
                among(tasks, settings.output),
                settings.error == null ? null : among(tasks, settings.error),
                request.append() || (heterogeneous && !request.has("open-mode")),
                settings.label,
                settings.unbuffered || pty,
                pty ? new Stdio.WindowSize(invocation.rows(), invocation.columns()) : null);
    }

    /** The node adds the variables that describe the job, the step and each task. */
    private Map<String, String> environment() {
        Map<String, String> variables = request.environment();
        boolean fromAnotherJob = context.invocation()
                .variable("SLURM_JOB_ID")
                .map(Digits::value)
                .filter(id -> id != job.id().value() && id != job.family().value())
                .isPresent();
        if (fromAnotherJob) variables.keySet().removeIf(JobVariables::describesAllocation);
        variables.put(
                "SRUN_DEBUG", Integer.toString(USUAL_LOG_LEVEL + request.verbosity() - (request.quiet() ? 1 : 0)));
        if (settings.mpi != null && settings.mpi != Mpi.NONE) variables.put("SLURM_MPI_TYPE", settings.mpi.word());
        if (settings.job == null) {
            request.text("dependency").ifPresent(text -> variables.put("SLURM_JOB_DEPENDENCY", text));
        }
        return variables;
    }
}
