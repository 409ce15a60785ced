package sluice.cli.follow;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import sluice.api.JobView;
import sluice.cli.command.Context;
import sluice.model.array.IndexSet;
import sluice.model.job.ArrayPart;
import sluice.model.job.JobRef;

/** One line on a terminal that tells how far an array has come. It needs only the records that have not ended. */
final class ProgressBar {
    static final Duration LEAST_REDRAW_INTERVAL = Duration.ofMillis(100);

    private static final int MAX_BAR_COLUMNS = 40;
    private static final int USUAL_COLUMNS = 80;
    private static final String ERASE_LINE = "\r\033[K";

    private final Context context;
    private String shown = "";
    private Instant nextRedraw = Instant.MIN;

    ProgressBar(Context context) {
        this.context = context;
    }

    /** Returns false if it is too soon to redraw, so that the bar is out of date. */
    boolean show(JobRef ref, List<JobView> live) {
        if (!context.invocation().errorIsTerminal()) return true;
        int columns = context.invocation().columns();
        String line = line(ref, live, columns > 0 ? columns : USUAL_COLUMNS);
        if (line.equals(shown)) return true;
        Instant now = context.clock().instant();
        if (now.isBefore(nextRedraw)) return false;
        nextRedraw = now.plus(LEAST_REDRAW_INTERVAL);
        draw(line);
        return true;
    }

    void erase() {
        if (!shown.isEmpty()) draw("");
    }

    private void draw(String line) {
        shown = line;
        context.terminal().err(ERASE_LINE + line);
        context.terminal().flush();
    }

    /** Empty unless {@code ref} names several tasks. */
    static String line(JobRef ref, List<JobView> live, int columns) {
        ArrayPart array = live.getFirst().job().array();
        if (array == null || !array.id().equals(ref.id())) return "";
        IndexSet chosen = ref.tasks();
        long total = chosen == null
                ? array.shape().count()
                : Math.min(chosen.size(), array.shape().count());
        if (total == 1) return "";
        long left = 0;
        long running = 0;
        for (JobView view : live) {
            IndexSet tasks = Objects.requireNonNull(view.job().array()).indices();
            left += chosen == null ? tasks.size() : tasks.intersect(chosen).size();
            if (view.job().run() != null) running++;
        }
        String counts = " " + (total - left) + "/" + total + " ended, " + running + " running";
        String label = ref.id() + " ";
        int width = Math.clamp(columns - label.length() - counts.length() - "[] ".length(), 0, MAX_BAR_COLUMNS);
        int filled = (int) ((total - left) * width / total);
        return label + "[" + "#".repeat(filled) + ".".repeat(width - filled) + "]" + counts;
    }
}
