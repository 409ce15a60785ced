package sluice.messaging.link;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import sluice.messaging.Status;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Frame;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.transport.Chain;
import sluice.messaging.transport.Operation;
import sluice.messaging.transport.Transport;

/** All that comes from one peer. It believes no size, ticket or credit that it has not checked. */
final class Inbox implements Pipe.Reader {
    private final Link link;
    private final Outbox outbox;
    private final Matching matching;

    /** Receives that have accepted an offer. */
    private final Chain<Operation> filling = new Chain<>();

    private long tickets;
    private int keptOffers;
    private int keptCost;

    Inbox(Link link, Outbox outbox, Matching matching) {
        this.link = link;
        this.outbox = outbox;
        this.matching = matching;
    }

    static String explain(RuntimeException failure) {
        return failure instanceof WrongThreadException
                ? "another thread made progress, but the buffer is confined: take it from Arena.ofShared()"
                : "the buffer's arena was closed before the operation ended";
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
            case Frame.OFFER -> offered(first, second);
            case Frame.END -> ended(first);
            case Frame.WITHDRAW -> withdrawn(first);
            case Frame.ACCEPT -> outbox.accepted(first, second);
            case Frame.ABANDON -> outbox.abandoned(link.pipe(), first);
            case Frame.DISCARD -> outbox.discarded(first);
            case Frame.CREDIT -> outbox.gainCredit(first);
            default -> throw Broken.violation("a frame of no known kind");
        }
    }

    @Override
    public void part(long ticket, MemorySegment payload, long offset, int length) throws Broken {
        Operation receive = receiveOf(ticket, length);
        if (receive == null) return;
        try {
            MemorySegment.copy(payload, offset, receive.buffer, receive.offset + receive.moved, length);
            receive.moved += length;
        } catch (IllegalStateException | WrongThreadException failure) {
            abandon(receive, Status.BAD_BUFFER, explain(failure));
        }
    }

    @Override
    public long pull(long ticket, int length, Pipe.Source source) throws Broken {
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

    /** Gives a kept message of this peer's to its receive. */
    void deliver(Message message, Operation receive) {
        receive.matched(sender(), message.tag, message.size);
        if (message.ticket == Message.EAGER) store(receive, message.bytes, 0);
        else if (link.lost() != null) receive.complete(Status.PEER_LOST, requireNonNull(link.lost()));
        else if (message.withdrawn) failWithdrawn(receive);
        else accept(receive, message.ticket);
        release(message);
    }

    void discard(Message message) {
        if (message.ticket != Message.EAGER && !message.withdrawn) outbox.note(Frame.DISCARD, message.ticket, 0);
        release(message);
    }

    /** False if the receive is not this peer's to fill. */
    boolean cancel(Operation receive) {
        if (!filling.contains(receive)) return false;
        abandon(receive, Status.CANCELLED, "it was cancelled while its message was arriving");
        return true;
    }

    /** Eager messages that have come can still be received. */
    void failAll(String reason) {
        for (Operation receive; (receive = filling.first()) != null; ) receive.complete(Status.PEER_LOST, reason);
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

    private void offered(long tag, long size) throws Broken {
        if (size < 0) throw Broken.violation("a negative size");
        long ticket = ++tickets;
        Operation receive = matching.receiveFor(sender(), tag);
        if (receive != null) {
            receive.matched(sender(), tag, size);
            accept(receive, ticket);
        } else {
            if (++keptOffers > Transport.MAX_OPERATIONS) throw Broken.violation("more offers than it can have sends");
            matching.keep(matching.pool.take(this, tag, size, ticket));
        }
    }

    private void ended(long ticket) throws Broken {
        Operation receive = Tickets.find(filling, ticket);
        if (receive == null) return;
        if (receive.moved < receive.wanted) throw Broken.violation("fewer bytes than were asked for");
        receive.succeed();
    }

    private void withdrawn(long ticket) {
        Operation receive = Tickets.find(filling, ticket);
        if (receive != null) failWithdrawn(receive);
        else keptOffers -= matching.withdraw(this, ticket, ticket);
    }

    private @Nullable Operation receiveOf(long ticket, int length) throws Broken {
        Operation receive = Tickets.find(filling, ticket);
        if (receive != null && length > receive.wanted - receive.moved) {
            throw Broken.violation("more bytes than were asked for");
        }
        return receive;
    }

    private void accept(Operation receive, long ticket) {
        receive.ticket = ticket;
        receive.wanted = Math.min(receive.size, receive.length);
        filling.add(receive);
        outbox.note(Frame.ACCEPT, ticket, receive.wanted);
    }

    private void abandon(Operation receive, Status status, String detail) {
        outbox.note(Frame.ABANDON, receive.ticket, 0);
        receive.complete(status, detail);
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
            receive.complete(Status.BAD_BUFFER, explain(failure));
            return;
        }
        receive.succeed();
    }

    private static void failWithdrawn(Operation receive) {
        receive.complete(Status.ABANDONED, "the sender gave the message up");
    }
}
