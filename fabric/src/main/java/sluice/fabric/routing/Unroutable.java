package sluice.fabric.routing;

/** An engine has no tables for this fabric that are safe to use. The message names the cause and the remedy. */
public final class Unroutable extends Exception {
    private static final long serialVersionUID = 1;

    Unroutable(String message) {
        super(message);
    }
}
