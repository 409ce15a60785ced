package sluice.wire.link;

/** A pipe was closed, or a connection was lost or could not be made. Trying again may help. */
public final class LinkLost extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LinkLost(String why) {
        super(why, null, false, false);
    }
}
