package sluice.cli.sbatch;

import java.util.List;
import java.util.Optional;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.OptionTable;
import sluice.cli.command.OptionTable.Given;
import sluice.cli.command.UserCommand;
import sluice.cli.request.Components;
import sluice.cli.request.JobRequest;
import sluice.cli.request.Submitter;
import sluice.cli.request.TestOnly;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.job.JobId;
import sluice.model.refusal.Refused;

/**
 * Queues a batch job and prints its id.
 *
 * <p>Nothing is printed until the job is durable, so after a restart of the daemon this can run again from the top, and
 * the submission's key gives it the same job. With --wait the id is remembered as it is printed, and a later run only
 * waits.
 */
public final class Sbatch implements UserCommand {
    private static final String SUBMIT_KEY = "submit";
    private static final String WAITING_KEY = "sbatch.job";

    private final OptionTable<BatchSettings> table = BatchOptions.table();

    @Override
    public OptionTable<?> options() {
        return table;
    }

    @Override
    public int run(Context context) {
        Optional<String> waitingFor = context.terminal().recall(WAITING_KEY);
        if (waitingFor.isPresent()) return JobWait.exitStatus(context, new JobId(Integer.parseInt(waitingFor.get())));

        Components.Line<BatchSettings> line =
                Components.scan(table, context.invocation().arguments());
        List<Given<BatchSettings>> variables =
                table.fromVariables(context.invocation().environment());
        // The command line comes first: it says where the script is, and --help must not wait for standard input.
        List<BatchSettings> components = read(context, List.of(), variables, line);
        Script script = script(context, components, line.operands());
        Directives directives = Directives.of(script, components.getFirst().ignoreOtherSchedulers);
        try {
            if (!directives.isEmpty()) components = read(context, directives.options(table), variables, line);
            JobRequest first = components.getFirst().request;
            script.repair().ifPresent(first::warn);
            directives.warnings().forEach(first::warn);
            if (context.invocation().errorIsTerminal())
                directives.noteOnLateOnes().ifPresent(first::warn);
            if (!first.testOnly()) return submit(context, components, script);
            components.forEach(settings -> TestOnly.report(settings.request, () -> settings.component(script)));
            return 0;
        } catch (Exit exit) {
            int status = exit.report(context);
            if (status != 0) directives.lookalike().ifPresent(context::error);
            return status;
        }
    }

    private static List<BatchSettings> read(
            Context context,
            List<List<Given<BatchSettings>>> directives,
            List<Given<BatchSettings>> variables,
            Components.Line<BatchSettings> line) {
        return Components.read(
                directives,
                _ -> variables,
                line.options(),
                () -> new BatchSettings(context),
                settings -> settings.request);
    }

    /**
     * The job of an earlier run, whose reply was lost, may have removed its own script by now. Reporting that would deny
     * a job that exists. An empty submission finds out: it is refused, unless its key already has a reply.
     */
    private static Script script(Context context, List<BatchSettings> components, List<String> operands) {
        try {
            return ScriptSource.read(context, components, operands);
        } catch (Exit unreadable) {
            try {
                JobId earlier = context.cluster()
                        .execute(SUBMIT_KEY, new Command.Submit(List.of(), null, null, false))
                        .id();
                return Script.of(
                        "sbatch",
                        null,
                        List.of(),
                        context.cluster().script(earlier).array());
            } catch (Refused noEarlierJob) {
                throw unreadable;
            }
        }
    }

    private static int submit(Context context, List<BatchSettings> components, Script script) {
        BatchSettings first = components.getFirst();
        List<JobRequest> requests =
                components.stream().map(settings -> settings.request).toList();
        Reply.Submitted submitted;
        try {
            List<Command.Component> jobs = components.stream()
                    .map(settings -> settings.component(script))
                    .toList();
            Blob environment = BatchEnvironment.of(context, first);
            submitted = context.cluster()
                    .execute(
                            SUBMIT_KEY,
                            new Command.Submit(
                                    jobs, new Blob(script.content()), environment, false, first.request.owner()));
        } catch (Refused refused) {
            requests.forEach(JobRequest::printNotes);
            throw Submitter.SBATCH.refuse(requests, refused.refusal());
        }
        boolean waits = components.stream().anyMatch(settings -> settings.waits);
        context.terminal().atomically(() -> {
            submitted.warnings().forEach(first.request::warn);
            if (context.invocation().errorIsTerminal()) submitted.hints().forEach(first.request::warn);
            requests.forEach(JobRequest::printNotes);
            if (!first.request.quiet())
                context.terminal().out(announcement(context, components, submitted.id()) + "\n");
            if (waits) context.terminal().remember(WAITING_KEY, submitted.id().toString());
        });
        if (!waits) return 0;
        context.terminal().flush();
        return JobWait.exitStatus(context, submitted.id());
    }

    private static String announcement(Context context, List<BatchSettings> components, JobId id) {
        boolean namesCluster = components.getFirst().request.text("clusters").isPresent();
        String cluster = context.cluster().config().name();
        if (components.stream().anyMatch(settings -> settings.parsable))
            return id + (namesCluster ? ";" + cluster : "");
        return "Submitted batch job " + id + (namesCluster ? " on cluster " + cluster : "");
    }
}
