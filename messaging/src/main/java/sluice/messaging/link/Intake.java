package sluice.messaging.link;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.messaging.Status;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Frame;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.transport.Chain;
import sluice.messaging.transport.Operation;

/**
 * The receives that have matched one peer's offers. Each fetches its bytes if it can, or else asks for them. Either way it
 * succeeds only when the sender says that they were good, which a sender that has cancelled never does.
 */
final class Intake {
    private final Outbox outbox;
    private final Chain<Operation> fetching = new Chain<>();
    private final Chain<Operation> accepted = new Chain<>();

    Intake(Outbox outbox) {
        this.outbox = outbox;
    }

    static String explain(RuntimeException failure) {
        return failure instanceof WrongThreadException
                ? "another thread made progress, but the buffer is confined: take it from Arena.ofShared()"
                : "the buffer's arena was closed before the operation ended";
    }

    static void failWithdrawn(Operation receive) {
        receive.complete(Status.ABANDONED, "the sender gave the message up");
    }

    void begin(Pipe pipe, Operation receive, long ticket, long address) {
        receive.ticket = ticket;
        receive.remote = address;
        receive.wanted = Math.min(receive.size, receive.length);
        if (address != 0 && receive.wanted > 0 && receive.buffer.isNative() && pipe.canFetch()) fetching.add(receive);
        else accept(receive, receive.wanted);
    }

    /** Fetches one piece. True if there was one to fetch. */
    boolean fetch(Pipe pipe) {
        Operation receive = fetching.first();
        if (receive == null) return false;
        try {
            long moved = receive.moved;
            long count =
                    pipe.fetch(receive.remote + moved, receive.buffer, receive.offset + moved, receive.wanted - moved);
            receive.moved = count == 0 ? 0 : moved + count;
            if (count == 0 || receive.moved == receive.wanted) accept(receive, receive.wanted - receive.moved);
        } catch (IllegalStateException | WrongThreadException failure) {
            abandon(receive, Status.BAD_BUFFER, explain(failure));
        }
        return true;
    }

    void part(long ticket, MemorySegment payload, long offset, int length) throws Broken {
        Operation receive = receiveOf(ticket, length);
        if (receive == null) return;
        try {
            MemorySegment.copy(payload, offset, receive.buffer, receive.offset + receive.moved, length);
            receive.moved += length;
        } catch (IllegalStateException | WrongThreadException failure) {
            abandon(receive, Status.BAD_BUFFER, explain(failure));
        }
    }

    long pull(long ticket, int length, Pipe.Source source) throws Broken {
        Operation receive = receiveOf(ticket, length);
        if (receive == null || !receive.buffer.isNative()) return -1;
        try {
            long count = source.into(receive.buffer, receive.offset + receive.moved, length);
            receive.moved += count;
            return count;
        } catch (IllegalStateException | WrongThreadException failure) {
            abandon(receive, Status.BAD_BUFFER, explain(failure));
            return -1;
        }
    }

    void ended(long ticket) throws Broken {
        Operation receive = Tickets.find(accepted, ticket);
        if (receive == null) return;
        if (receive.moved < receive.wanted) throw Broken.violation("fewer bytes than were asked for");
        receive.succeed();
    }

    /** False if no receive has matched that offer. */
    boolean withdrawn(long ticket) {
        Operation receive = Tickets.find(accepted, ticket);
        if (receive == null) receive = Tickets.find(fetching, ticket);
        if (receive != null) failWithdrawn(receive);
        return receive != null;
    }

    /** False if the receive is not here. */
    boolean cancel(Operation receive) {
        if (!accepted.contains(receive) && !fetching.contains(receive)) return false;
        abandon(receive, Status.CANCELLED, "it was cancelled while its message was arriving");
        return true;
    }

    void failAll(String reason) {
        for (Chain<Operation> receives : List.of(accepted, fetching)) {
            for (Operation receive; (receive = receives.first()) != null; ) receive.complete(Status.PEER_LOST, reason);
        }
    }

    private @Nullable Operation receiveOf(long ticket, int length) throws Broken {
        Operation receive = Tickets.find(accepted, ticket);
        if (receive != null && length > receive.wanted - receive.moved) {
            throw Broken.violation("more bytes than were asked for");
        }
        return receive;
    }

    private void accept(Operation receive, long bytesToSend) {
        accepted.add(receive);
        outbox.note(Frame.ACCEPT, receive.ticket, bytesToSend);
    }

    private void abandon(Operation receive, Status status, String detail) {
        outbox.note(Frame.ABANDON, receive.ticket, 0);
        receive.complete(status, detail);
    }
}
