package sluice.fabric.sa;

import sluice.fabric.mad.Mad;

/** The answer to a request that is not met. It is no fault, so it has no stack trace. */
final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The administrator's own codes are in the upper byte of a datagram's status. */
    enum Status {
        BUSY(Mad.STATUS_BUSY),
        BAD_VERSION(Mad.STATUS_BAD_VERSION),
        UNSUPPORTED(Mad.STATUS_UNSUPPORTED),
        NO_RESOURCES(0x100),
        INVALID(0x200),
        NO_RECORDS(0x300),
        TOO_MANY_RECORDS(0x400),
        INVALID_GID(0x500),
        INSUFFICIENT_COMPONENTS(0x600),
        DENIED(0x700);

        final int code;

        Status(int code) {
            this.code = code;
        }

        Rejection rejection() {
            return new Rejection(this);
        }

        void unless(boolean condition) {
            if (!condition) throw rejection();
        }
    }

    final Status status;

    private Rejection(Status status) {
        super(status.name(), null, false, false);
        this.status = status;
    }
}
