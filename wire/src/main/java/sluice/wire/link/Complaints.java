package sluice.wire.link;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;

/** Logs what peers do wrong, at a rate that no peer can raise, and in lines that no peer can forge. */
public final class Complaints {
    static final int MAX_LINES_A_PERIOD = 20;
    static final Duration PERIOD = Duration.ofMinutes(1);

    private static final int MAX_LINE_CHARS = 500;
    private static final System.Logger LOG = System.getLogger(Complaints.class.getName());

    private final InstantSource clock;
    private final Consumer<String> log;
    private Instant periodEnds = Instant.MIN;
    private int lines;
    private long leftOut;

    public Complaints(InstantSource clock) {
        // The log is a file, which an event loop must not wait for.
        this(clock, line -> Thread.startVirtualThread(() -> LOG.log(System.Logger.Level.WARNING, line)));
    }

    Complaints(InstantSource clock, Consumer<String> log) {
        this.clock = clock;
        this.log = log;
    }

    public synchronized void about(Object peer, String what) {
        Instant now = clock.instant();
        if (!now.isBefore(periodEnds)) {
            periodEnds = now.plus(PERIOD);
            lines = 0;
        }
        if (lines == MAX_LINES_A_PERIOD) {
            leftOut++;
            return;
        }
        lines++;
        String line = peer + ": " + what.substring(0, Math.min(what.length(), MAX_LINE_CHARS));
        log.accept(line.replaceAll("\\p{Cntrl}", "?") + (leftOut == 0 ? "" : " (" + leftOut + " more were left out)"));
        leftOut = 0;
    }
}
