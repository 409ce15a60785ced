package sluice.cli.why;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sluice.api.Accounting;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.follow.JobWatch;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.job.Phase;

/** Explains jobs. It reads only through {@link Cluster}, which has taken out whatever is private to other users. */
public final class Why implements UserCommand {
    private static final int MAX_EXPLAINED = 5;

    private static final OptionTable<Context> OPTIONS = new OptionTable<>("sluice why", """
            sluice why JOB...
            Says what a job (12, 12_3) waits for, when it should start and what smaller request would start now;
            or what ended it.""", 1, List.of());

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        List<String> words = OPTIONS.parse(context.invocation(), context, OptionTable.Operands.ANYWHERE);
        List<JobRef> refs = JobWatch.allKnown(context.cluster(), words.subList(1, words.size()));
        if (refs.isEmpty()) throw Exit.error(1, "Name a job, as in `sluice why 12`. `squeue --me` lists yours.");
        var paragraphs = new ArrayList<String>();
        for (JobRef ref : refs) {
            List<JobView> records = context.cluster().find(List.of(ref));
            if (records.size() > 1 && records.getFirst().job().array() != null) paragraphs.add(tally(ref, records));
            oneOfEachKind(records).forEach(view -> paragraphs.add(explain(context, view)));
        }
        context.terminal().out(String.join("\n", paragraphs));
        return 0;
    }

    private static String explain(Context context, JobView view) {
        var account = new Telling(context, view);
        switch (view.job().phase()) {
            case Phase.Pending _ -> new Waiting(account).tell();
            case Phase.Running _, Phase.Suspended _, Phase.Stopping _ -> new UnderWay(account).tell();
            case Phase.Ended _ -> new Postmortem(account).tell();
        }
        return account.text();
    }

    private static String tally(JobRef ref, List<JobView> records) {
        Map<JobState, Long> counts = records.stream()
                .map(JobView::job)
                .collect(Collectors.groupingBy(Job::state, TreeMap::new, Collectors.summingLong(Job::count)));
        return "The tasks of " + ref + ": "
                + counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .collect(Collectors.joining(", "))
                + ".\n";
    }

    /** Of an array, the first task that waits or has failed in each way; the others only if there is none. */
    private static List<JobView> oneOfEachKind(List<JobView> records) {
        if (records.isEmpty() || records.getFirst().job().array() == null) return records;
        var kinds = new LinkedHashMap<List<Object>, JobView>();
        for (JobView view : records) {
            Job job = view.job();
            if (job.state() == JobState.COMPLETED || job.state() == JobState.RUNNING) continue;
            kinds.putIfAbsent(List.of(job.state(), view.reason(), Accounting.exit(job)), view);
        }
        return (kinds.isEmpty()
                        ? records.stream().limit(1)
                        : kinds.values().stream().limit(MAX_EXPLAINED))
                .toList();
    }
}
