package sluice.api;

import java.time.Instant;
import java.util.Locale;

/**
 * What a node's operating system says of it. It is for people to read, and scheduling never does.
 *
 * @param system such as {@code Linux 6.8.0}
 * @param load the run queue's length, averaged over five minutes as Slurm's CPULoad is
 */
public record Vitals(
        String architecture, String system, Instant booted, Instant agentStarted, double load, long freeMemoryMiB) {
    /** With two decimals. */
    public String loadText() {
        return String.format(Locale.ROOT, "%.2f", load);
    }
}
