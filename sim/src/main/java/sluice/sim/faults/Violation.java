package sluice.sim.faults;

import org.jspecify.annotations.Nullable;

/** A broken promise. It is an error, so that none of the code under test takes it for a fault to recover from. */
final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    Violation(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the class path.
    static void require(boolean holds, String otherwise, @Nullable Object... details) {
        if (!holds) throw new Violation(details.length == 0 ? otherwise : otherwise.formatted(details), null);
    }
}
