package sluice.messaging;

import sluice.messaging.transport.Operation;

/** How one operation ended, or what a peek saw. Calls fill it in, so that one object serves for any number of them. */
public final class Completion {
    private long context;
    private boolean send;
    private Status status = Status.OK;
    private String detail = "";
    private int peer;
    private long tag;
    private long length;
    private long lost;

    public Completion() {}

    /** The number that was given with the operation. */
    public long context() {
        return context;
    }

    public boolean isSend() {
        return send;
    }

    public Status status() {
        return status;
    }

    /** The cause of a failure in words, or else empty. */
    public String detail() {
        return detail;
    }

    /** The destination or the sender, which may be {@link AddressVector#UNKNOWN}. If nothing matched, what was asked for. */
    public int peer() {
        return peer;
    }

    /** The sender's tag. If nothing matched, what was asked for. */
    public long tag() {
        return tag;
    }

    /** The bytes sent or stored; after a peek, those of the message. */
    public long length() {
        return length;
    }

    /** The bytes of a matched message that a receive did not store, because it was truncated or failed. */
    public long lost() {
        return lost;
    }

    void describe(Operation operation) {
        context = operation.context;
        send = operation.sending;
        status = operation.status();
        detail = operation.detail();
        peer = operation.peer;
        tag = operation.tag;
        length = status == Status.OK ? operation.size : status == Status.TRUNCATED ? operation.length : 0;
        lost = send ? 0 : operation.size - length;
    }

    @Override
    public String toString() {
        String who = peer == AddressVector.ANY ? "any peer" : "peer " + peer;
        String outcome = switch (status) {
            case OK -> length + " bytes";
            case TRUNCATED -> "TRUNCATED: %d bytes do not fit a buffer of %d".formatted(length + lost, length);
            default -> status + ": " + detail;
        };
        return "%s %s with tag %d: %s".formatted(send ? "send to" : "receive from", who, tag, outcome);
    }
}
