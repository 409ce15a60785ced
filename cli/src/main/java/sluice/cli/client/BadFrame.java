package sluice.cli.client;

/** The peer does not follow the protocol, so its connection is of no further use. */
final class BadFrame extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadFrame(String what) {
        super(what, null, false, false);
    }
}
