package sluice.messaging.pipe;

/** A pipe is of no more use. The message says what the peer did. */
public final class Broken extends Exception {
    private static final long serialVersionUID = 1;

    private Broken(String reason) {
        super(reason);
    }

    public static Broken ended() {
        return new Broken("it has closed, died or gone out of reach");
    }

    public static Broken because(String reason) {
        return new Broken(reason);
    }

    public static Broken violation(String what) {
        return new Broken("it broke the protocol with " + what);
    }
}
