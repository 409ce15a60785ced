package sluice.wire.calls;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.FairPool;
import sluice.api.Turnstile;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.wire.link.Limits;

/** Shares a member's one connection to the controller among its users. Safe across threads. */
public final class Shares {
    private static final int MAX_CALLS_PER_USER = CallServer.MAX_CALLS_IN_FLIGHT / 4;

    private final Turnstile calls = new Turnstile(MAX_CALLS_PER_USER);

    private final FairPool lasting;

    Shares(Limits limits) {
        lasting = new FairPool(limits.pipes() * 3L / 4); // The rest are for calls, and for the agent.
    }

    /** For what the controller answers at once. */
    <T extends @Nullable Object> T inTurn(int uid, Supplier<T> call) {
        return calls.pass(uid, call);
    }

    /** For a pipe that stays open for as long as its command likes. */
    Cluster.Registration hold(int uid) {
        if (!lasting.take(uid, 1)) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "You have your share of this machine's connection to the controller.",
                    "Let some waiting commands end first.");
        }
        var released = new AtomicBoolean();
        return () -> {
            if (released.compareAndSet(false, true)) lasting.giveBack(uid, 1);
        };
    }
}
