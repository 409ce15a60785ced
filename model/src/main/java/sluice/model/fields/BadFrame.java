package sluice.model.fields;

/** The peer does not follow the protocol, so its connection is of no further use. */
public final class BadFrame extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadFrame(String what) {
        super(what, null, false, false);
    }
}
