package sluice.wire.calls;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.wire.link.Backoff;
import sluice.wire.link.Connection;
import sluice.wire.link.LinkLost;

/**
 * What one command does while the controller cannot be reached. Its calls are tried again, which request ids make safe.
 * One that can be resumed is soon handed back to its client, which waits for ever and still obeys Ctrl-C; any other gives
 * up.
 *
 * @param resumable may throw, to end the wait of a command whose caller has gone
 */
public record Patience(Line line, Duration giveUpAfter, BooleanSupplier resumable) {
    public static final Duration USUAL = Duration.ofSeconds(30);

    private static final int HAND_BACK_SHARE = 6;
    private static final Duration SLICE = Duration.ofMillis(250);

    /** For the start of a run, when handing it back costs nothing. Throws at once on a machine that is no member. */
    public void awaitLine() {
        if (line.await(SLICE) == null && resumable.getAsBoolean()) throw new ClusterStopping();
    }

    <T extends @Nullable Object> T retrying(Function<Connection, T> attempt) {
        long startNanos = System.nanoTime();
        var backoff = new Backoff(Duration.ofMillis(5), SLICE);
        boolean asked = false;
        while (true) {
            Connection connection = line.await(SLICE);
            if (connection != null) {
                try {
                    return attempt.apply(connection);
                } catch (LinkLost _) {
                    asked = true;
                    backoff.pause();
                }
            }
            giveUpIfDue(Duration.ofNanos(System.nanoTime() - startNanos), asked);
        }
    }

    private void giveUpIfDue(Duration waited, boolean asked) {
        if (resumable.getAsBoolean()) {
            if (waited.compareTo(giveUpAfter.dividedBy(HAND_BACK_SHARE)) >= 0) throw new ClusterStopping();
            return;
        }
        Refusal outage = line.outage();
        if (outage.code() != Code.UNREACHABLE) throw new Refused(outage);
        if (waited.compareTo(giveUpAfter) >= 0) {
            String remedy = outage.remedy() + (asked ? " Then check whether the command took effect." : "");
            throw new Refused(outage.code(), outage.cause() + " Gave up after " + waited.toSeconds() + " s.", remedy);
        }
    }
}
