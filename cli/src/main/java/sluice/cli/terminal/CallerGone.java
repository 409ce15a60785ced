package sluice.cli.terminal;

/** The caller's connection has closed, so the command has nobody left to serve. */
public final class CallerGone extends RuntimeException {
    private static final long serialVersionUID = 1;

    public CallerGone() {
        super("the caller has gone", null, false, false);
    }
}
