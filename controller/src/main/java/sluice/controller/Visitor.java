package sluice.controller;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;
import sluice.model.user.User;

/**
 * Whom a session serves, and how far that is believed.
 *
 * @param ownMachine the member that the caller is on, if they own its daemon, and so may drain it or take it out
 * @param doubt why that machine cannot vouch for the caller. It is asked at each use, since work on a node ends
 */
record Visitor(Caller caller, @Nullable String ownMachine, Supplier<Optional<Refusal>> doubt) {
    /** Owns nothing: no process can have this uid. */
    private static final Caller STRANGER = new Caller(new User(-1, "", -1, ""), false);

    static Visitor local(Caller caller) {
        return new Visitor(caller, null, Optional::empty);
    }

    /** For reads: somebody who is not vouched for sees what anybody may. */
    Caller believed() {
        return doubt.get().isEmpty() ? caller : STRANGER;
    }

    /** For changes, and for what is private. */
    Caller vouchedFor() {
        doubt.get().ifPresent(refusal -> {
            throw new Refused(refusal);
        });
        return caller;
    }
}
