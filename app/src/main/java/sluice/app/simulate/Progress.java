package sluice.app.simulate;

import java.time.Duration;
import java.util.function.IntConsumer;

/** One line on standard error that tells how far a replay has come, if the launcher found a terminal there. */
final class Progress implements IntConsumer, AutoCloseable {
    private static final boolean SHOWN = Boolean.getBoolean("sluice.progress");
    private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();
    private static final int BAR_COLUMNS = 30;
    private static final String ERASE_LINE = "\r\033[K";

    private final String label;
    private final int jobs;
    private long nextRedraw = System.nanoTime();

    Progress(String label, int jobs) {
        this.label = label;
        this.jobs = jobs;
    }

    @Override
    public void accept(int done) {
        if (!SHOWN || System.nanoTime() - nextRedraw < 0) return;
        nextRedraw = System.nanoTime() + REDRAW_NANOS;
        int filled = (int) ((long) done * BAR_COLUMNS / jobs);
        String bar = "#".repeat(filled) + ".".repeat(BAR_COLUMNS - filled);
        System.err.print(ERASE_LINE + label + " [" + bar + "] " + done + "/" + jobs + " jobs");
    }

    @Override
    public void close() {
        if (SHOWN) System.err.print(ERASE_LINE);
    }
}
