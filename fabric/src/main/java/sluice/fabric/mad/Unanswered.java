package sluice.fabric.mad;

/** How a request fails when every attempt was lost, or there was no room to queue it. It is an outcome, so it has no stack trace. */
public final class Unanswered extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unanswered(String message) {
        super(message, null, false, false);
    }
}
