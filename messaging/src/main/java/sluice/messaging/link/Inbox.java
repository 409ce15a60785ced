package sluice.messaging.link;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import sluice.messaging.Status;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Frame;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.transport.Operation;
import sluice.messaging.transport.Transport;

/** All that comes from one peer. It believes no size, ticket or credit that it has not checked. */
final class Inbox implements Pipe.Reader {
    final Intake intake;

    private final Link link;
    private final Outbox outbox;
    private final Matching matching;

    private long tickets;
    private int keptOffers;
    private int keptCost;

    Inbox(Link link, Outbox outbox, Matching matching) {
        this.link = link;
        this.outbox = outbox;
        this.matching = matching;
        intake = new Intake(outbox);
    }

    int sender() {
        return link.number;
    }

    @Override
    public void frame(int kind, long first, long second, MemorySegment payload, long offset, int length) throws Broken {
        switch (kind) {
            case Frame.EAGER -> {
                outbox.gainCredit(second);
                eager(first, payload, offset, length);
            }
            case Frame.OFFER ->
                offered(first, second, length == Long.BYTES ? payload.get(JAVA_LONG_UNALIGNED, offset) : 0);
            case Frame.END -> intake.ended(first);
            case Frame.WITHDRAW -> {
                if (!intake.withdrawn(first)) keptOffers -= matching.withdraw(this, first, first);
            }
            case Frame.ACCEPT -> outbox.accepted(first, second);
            case Frame.ABANDON -> outbox.abandoned(link.pipe(), first);
            case Frame.DISCARD -> outbox.discarded(first);
            case Frame.CREDIT -> outbox.gainCredit(first);
            default -> throw Broken.violation("a frame of no known kind");
        }
    }

    @Override
    public void part(long ticket, MemorySegment payload, long offset, int length) throws Broken {
        intake.part(ticket, payload, offset, length);
    }

    @Override
    public long pull(long ticket, int length, Pipe.Source source) throws Broken {
        return intake.pull(ticket, length, source);
    }

    /** Gives a kept message of this peer's to its receive. */
    void deliver(Message message, Operation receive) {
        receive.matched(sender(), message.tag, message.size);
        if (message.ticket == Message.EAGER) store(receive, message.bytes, 0);
        else if (link.lost() != null) receive.complete(Status.PEER_LOST, requireNonNull(link.lost()));
        else if (message.withdrawn) Intake.failWithdrawn(receive);
        else intake.begin(link.pipe(), receive, message.ticket, message.address);
        release(message);
    }

    void discard(Message message) {
        if (message.ticket != Message.EAGER && !message.withdrawn) outbox.note(Frame.DISCARD, message.ticket, 0);
        release(message);
    }

    /** Eager messages that have come can still be received. */
    void failAll(String reason) {
        intake.failAll(reason);
        keptOffers -= matching.withdraw(this, 1, tickets);
    }

    Link link() {
        return link;
    }

    private void eager(long tag, MemorySegment payload, long offset, int length) throws Broken {
        Operation receive = matching.receiveFor(sender(), tag);
        if (receive != null) {
            receive.matched(sender(), tag, length);
            store(receive, payload, offset);
            outbox.returnCredit(MessagePool.cost(length));
            return;
        }
        keptCost += MessagePool.cost(length);
        if (keptCost > Outbox.WINDOW) throw Broken.violation("more messages than it had credit for");
        Message message = matching.pool.take(this, tag, length, Message.EAGER);
        MemorySegment.copy(payload, offset, message.bytes, 0, length);
        matching.keep(message);
    }

    private void offered(long tag, long size, long address) throws Broken {
        if (size < 0) throw Broken.violation("a negative size");
        long ticket = ++tickets;
        Operation receive = matching.receiveFor(sender(), tag);
        if (receive != null) {
            receive.matched(sender(), tag, size);
            intake.begin(link.pipe(), receive, ticket, address);
        } else {
            if (++keptOffers > Transport.MAX_OPERATIONS) throw Broken.violation("more offers than it can have sends");
            Message message = matching.pool.take(this, tag, size, ticket);
            message.address = address;
            matching.keep(message);
        }
    }

    private void release(Message message) {
        if (message.ticket == Message.EAGER) {
            int cost = MessagePool.cost((int) message.size);
            keptCost -= cost;
            outbox.returnCredit(cost);
        } else if (!message.withdrawn) {
            keptOffers--;
        }
        matching.pool.recycle(message);
    }

    private static void store(Operation receive, MemorySegment payload, long offset) {
        try {
            MemorySegment.copy(payload, offset, receive.buffer, receive.offset, Math.min(receive.size, receive.length));
        } catch (IllegalStateException | WrongThreadException failure) {
            receive.complete(Status.BAD_BUFFER, Intake.explain(failure));
            return;
        }
        receive.succeed();
    }
}
