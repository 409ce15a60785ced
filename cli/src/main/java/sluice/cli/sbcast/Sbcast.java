package sluice.cli.sbcast;

import static sluice.cli.command.Option.NO_LETTER;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.cli.allocation.NamedJob;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Mailbox;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.model.hostlist.HostList;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.refusal.Code;
import sluice.model.signal.Signals;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;

/** Copies one of the caller's files to each node of a job, or of one of its steps. */
public final class Sbcast implements UserCommand {
    private static final class Settings {
        @Nullable
        String job;

        boolean force;
        boolean preserve;
        boolean verbose;
    }

    private final OptionTable<Settings> table = new OptionTable<>(
            "sbcast",
            """
            sbcast [OPTIONS] SOURCE DESTINATION
            Copy a file to each node of a job. DESTINATION may be a folder, and may hold %j, %N and the like.
            """,
            1,
            List.of(
                    Option.<Settings>flag('f', "force", "replace a file that exists", settings -> settings.force = true)
                            .variable("SBCAST_FORCE"),
                    Option.<Settings>flag(
                                    'p',
                                    "preserve",
                                    "keep the file's times and its exact mode",
                                    settings -> settings.preserve = true)
                            .variable("SBCAST_PRESERVE"),
                    Option.<Settings>value(
                                    'j',
                                    "jobid",
                                    "JOB[.STEP]",
                                    "copy to the nodes of this job or step",
                                    (settings, text) -> settings.job = text)
                            .variable("SLURM_JOB_ID"),
                    Option.flag('v', "verbose", "say what is copied where", settings -> settings.verbose = true),
                    Broadcast.<Settings>sendLibsOption().variable("SBCAST_SEND_LIBS"),
                    harmless(NO_LETTER, "exclude", Argument.REQUIRED, Broadcast.NO_LIBRARIES),
                    harmless('C', "compress", Argument.OPTIONAL, Broadcast.NO_COMPRESSION),
                    harmless('s', "size", Argument.REQUIRED, "pieces have a fixed, small size"),
                    harmless('t', "timeout", Argument.REQUIRED, "a slow node is waited for"),
                    harmless('F', "fanout", Argument.REQUIRED, "each node is reached directly")
                            .alias("treewidth")));

    @Override
    public OptionTable<?> options() {
        return table;
    }

    @Override
    public int run(Context context) {
        var settings = new Settings();
        List<String> files = table.parse(context.invocation(), settings, OptionTable.Operands.ANYWHERE);
        if (files.size() != 2) {
            throw Exit.verbatim(
                    1,
                    "Need two file names, have " + files.size() + " names",
                    "Try \"sbcast --help\" for more information");
        }
        if (settings.job == null) {
            throw Exit.error(
                    1, "Need a job id to run this command.  Run from within a Slurm job or use the --jobid option.");
        }
        JobRef named = JobRef.parse(settings.job);
        Job job = NamedJob.find(context.cluster(), named).orElseThrow(() -> lookupError(named, Code.INVALID_JOB_ID));
        var mailbox = Mailbox.of(context.terminal());
        context.terminal().catchSignals(Set.of(Signals.HUP, Signals.INT, Signals.TERM));
        var copy = new Broadcast.Copy(files.get(0), files.get(1), settings.force, settings.preserve);
        for (Job component : components(context.cluster(), named, job)) {
            List<String> nodes = nodes(context.cluster(), named, component);
            int status = new Broadcast(context, "sbcast." + component.id(), copy, mailbox).to(component, nodes);
            if (status != 0) return status;
            if (settings.verbose) {
                context.terminal()
                        .err("sbcast: copied %s to %s on %s\n"
                                .formatted(copy.source(), copy.destination(), HostList.fold(nodes)));
            }
        }
        return 0;
    }

    /** The plain id of a heterogeneous job means all of it. */
    private static List<Job> components(Cluster cluster, JobRef named, Job job) {
        boolean whole = job.het() != null
                && job.family().equals(named.id())
                && named.hetOffset() == null
                && named.step() == null;
        return whole ? cluster.find(List.of(named)).stream().map(JobView::job).toList() : List.of(job);
    }

    private static List<String> nodes(Cluster cluster, JobRef named, Job job) {
        if (job.run() == null) throw lookupError(named, job.hasEnded() ? Code.ALREADY_DONE : Code.JOB_PENDING);
        StepId step = named.step();
        if (step == null) return job.nodes();
        return cluster.step(new StepKey(job.id(), job.restarts(), step))
                .orElseThrow(() -> lookupError(named, Code.INVALID_JOB_ID))
                .nodes();
    }

    private static Exit lookupError(JobRef job, Code why) {
        return Exit.error(1, "Slurm job " + job + " lookup error: " + why.slurmWording());
    }

    private static Option<Settings> harmless(char letter, String name, Argument argument, String why) {
        return Option.<Settings>harmless(letter, name, argument, why)
                .variable("SBCAST_" + name.toUpperCase(Locale.ROOT));
    }
}
