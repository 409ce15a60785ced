package sluice.cli.why;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sluice.api.JobView;
import sluice.api.why.Explainer;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.follow.JobWatch;
import sluice.cli.table.Viewing;
import sluice.cli.terminal.CallerFileException;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.size.SizeStyle;
import sluice.model.text.Text;

/** Prints what an {@link Explainer} says of jobs. */
public final class Why implements UserCommand {
    private static final int TAIL_BYTES = 2_000;
    private static final int TAIL_LINES = 8;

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
        Viewing viewing = Viewing.of(context, SizeStyle.EXACT, true);
        var explainer = new Explainer(
                context.cluster(),
                viewing.now(),
                viewing.times(),
                viewing.taskListLength(),
                path -> lastLines(context, path));
        var paragraphs = new ArrayList<String>();
        for (JobRef ref : refs) {
            List<JobView> records = context.cluster().find(List.of(ref));
            if (records.size() > 1 && records.getFirst().job().array() != null) paragraphs.add(tally(ref, records));
            paragraphs.addAll(explainer.explain(records));
        }
        context.terminal().out(String.join("\n", paragraphs));
        return 0;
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

    /** The caller reads the file, so nobody sees what they could not open themselves. */
    private static List<String> lastLines(Context context, String path) {
        try {
            long size = context.terminal().stat(path).sizeBytes();
            if (size == 0) return List.of();
            long from = Math.max(0, size - TAIL_BYTES);
            List<String> lines = Text.decode(context.terminal().readFile(path, from, TAIL_BYTES))
                    .lines()
                    .toList();
            return lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size());
        } catch (CallerFileException _) {
            return List.of(); // Its output is only a hint, and may have been moved since.
        }
    }
}
