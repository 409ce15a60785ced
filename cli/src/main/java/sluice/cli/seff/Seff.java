package sluice.cli.seff;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.JobRecord;
import sluice.api.SlurmVersion;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.query.HistoryFilter;
import sluice.model.step.Usage;

/** Prints the efficiency report of one job. An array's plain id means the one task that has that id, as in Slurm. */
public final class Seff implements UserCommand {
    private static final int NOT_FOUND = 2;

    private static final OptionTable<Context> OPTIONS = new OptionTable<>(
            "seff",
            "seff JOB\nShows how much of its CPUs and memory a job, or a task such as 12_3, has used.",
            1,
            List.of(
                    Option.flag('v', "seff-version", "show the version of Slurm that is spoken", _ -> {
                        throw Exit.printing("seff Version " + SlurmVersion.RELEASE + "\n");
                    }),
                    Option.unsupported(
                            'd', "debug", Option.Argument.NONE, "sacct --long shows the figures behind the report")));

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        List<String> operands = OPTIONS.parse(context.invocation(), context, OptionTable.Operands.ANYWHERE);
        if (operands.size() != 1)
            throw Exit.error(1, "seff reports on one job. Give its id, as in `seff 12` or `seff 12_3`.");
        JobRef ref = JobRef.parse(operands.getFirst());
        Cluster cluster = context.cluster();
        var found = new AtomicReference<@Nullable JobRecord>();
        cluster.history(
                HistoryFilter.ALL.withJobs(List.of(exactly(cluster, ref))).withWithSteps(true),
                record -> found.compareAndSet(null, record));
        JobRecord record = found.get();
        if (record == null) throw Exit.verbatim(NOT_FOUND, "Job not found.").explained("sacct lists the jobs.");
        Job job = record.view().job();
        boolean maySample = cluster.caller().mayControl(job.owner());
        List<Usage> steps = record.steps().stream()
                .map(step -> step.ending() == null && maySample
                        ? cluster.sample(step.key()).usage()
                        : step.usage())
                .toList();
        context.terminal()
                .out(new Efficiency(job, steps, context.clock().instant())
                        .report(cluster.config().name()));
        return 0;
    }

    /** Spares the store from listing a whole array for the sake of one task. */
    private static JobRef exactly(Cluster cluster, JobRef ref) {
        if (ref.tasks() != null) return ref;
        return cluster.job(ref.id())
                .map(view -> view.job().array())
                .map(array -> new JobRef(array.id(), array.indices(), null, null))
                .orElse(ref);
    }
}
