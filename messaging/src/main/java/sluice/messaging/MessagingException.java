package sluice.messaging;

/** A {@link Messenger}'s call did not end with {@link Status#OK}. */
public final class MessagingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Status status;

    MessagingException(Status status, String message) {
        super(message);
        this.status = status;
    }

    public Status status() {
        return status;
    }
}
