package sluice.messaging.link;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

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
 * All that goes to one peer.
 *
 * <p>A small message is sent whole while the peer has given credit for keeping it. Any other is offered, and its bytes follow when
 * a receive has matched. So the peer's memory is bounded, and yet a message is never held up by those before it.
 */
final class Outbox {
    /** The memory that one peer's eager messages may take at the other. */
    static final int WINDOW = 512 * 1024;

    /** Bounds the time in one call, during which no other thread can cancel. */
    private static final int STEPS_PER_PUSH = 64;

    private final Notes notes = new Notes();
    private final Chain<Operation> waiting = new Chain<>();
    private final Chain<Operation> offered = new Chain<>();
    private final Chain<Operation> streaming = new Chain<>();

    /** The send whose last frame the pipe has taken, but not flushed. */
    private final Chain<Operation> leaving = new Chain<>();

    private final MemorySegment address = MemorySegment.ofArray(new long[1]);

    private boolean unflushed;
    private long tickets;
    private long credit = WINDOW;
    private long creditOwed;

    void add(Operation send) {
        waiting.add(send);
    }

    void note(int kind, long ticket, long value) {
        notes.add(kind, ticket, value);
    }

    /** Credit rides on the next eager message, unless much gathers first. */
    void returnCredit(int cost) {
        creditOwed += cost;
        if (creditOwed < WINDOW / 4) return;
        notes.add(Frame.CREDIT, creditOwed, 0);
        creditOwed = 0;
    }

    void gainCredit(long amount) throws Broken {
        if (amount < 0 || amount > WINDOW - credit) throw Broken.violation("credit that was never spent");
        credit += amount;
    }

    boolean lacksCreditFor(Operation send) {
        return send.length <= Frame.MAX_EAGER && !isEager(send);
    }

    boolean hasWork() {
        return unflushed || !waiting.isEmpty() || !streaming.isEmpty() || !notes.isEmpty();
    }

    /** True if anything moved. */
    boolean push(Pipe pipe) throws Broken {
        int steps = 0;
        while (steps < STEPS_PER_PUSH && hasWork() && (unflushed || writeNext(pipe)) && flush(pipe)) steps++;
        if (notes.isOverfull()) throw Broken.violation("offers whose answers it does not read");
        return steps > 0;
    }

    void accepted(long ticket, long wanted) throws Broken {
        Operation send = Tickets.find(offered, ticket);
        if (send == null) return;
        if (wanted < 0 || wanted > send.length) throw Broken.violation("a request for more than was offered");
        send.wanted = wanted;
        streaming.add(send);
    }

    void discarded(long ticket) {
        Operation send = Tickets.find(offered, ticket);
        if (send != null) send.succeed();
    }

    void abandoned(Pipe pipe, long ticket) {
        Operation send = Tickets.find(streaming, ticket);
        if (send == null) send = Tickets.find(offered, ticket);
        if (send != null) giveUp(pipe, send, Status.ABANDONED, "the receiver gave the message up");
    }

    void cancel(@Nullable Pipe pipe, Operation send) {
        if (leaving.contains(send)) send.succeed();
        else giveUp(pipe, send, Status.CANCELLED, "it was cancelled");
    }

    void failAll(String reason) {
        for (Chain<Operation> sends : List.of(leaving, streaming, offered, waiting)) {
            for (Operation send; (send = sends.first()) != null; ) send.complete(Status.PEER_LOST, reason);
        }
    }

    private boolean writeNext(Pipe pipe) {
        Operation send = waiting.isEmpty() ? streaming.first() : waiting.first();
        if (!notes.isEmpty() || send == null) return notes.writeFirst(pipe);
        try {
            return waiting.isEmpty() ? stream(pipe, send) : announce(pipe, send);
        } catch (IllegalStateException | WrongThreadException failure) {
            giveUp(pipe, send, Status.BAD_BUFFER, Intake.explain(failure));
            return true;
        }
    }

    private boolean flush(Pipe pipe) {
        try {
            unflushed = !pipe.flush();
        } catch (IllegalStateException | WrongThreadException failure) {
            giveUp(pipe, requireNonNull(streaming.first()), Status.BAD_BUFFER, Intake.explain(failure));
            unflushed = !pipe.flush();
        }
        if (unflushed) return false;
        Operation sent = leaving.first();
        if (sent != null) sent.succeed();
        return true;
    }

    private boolean announce(Pipe pipe, Operation send) {
        if (isEager(send)) {
            if (!pipe.write(Frame.EAGER, send.tag, creditOwed, send.buffer, send.offset, (int) send.length))
                return false;
            creditOwed = 0;
            credit -= MessagePool.cost((int) send.length);
            leaving.add(send);
        } else {
            boolean fetchable = send.buffer.isNative() && pipe.canFetch();
            address.set(JAVA_LONG, 0, send.buffer.address() + send.offset);
            if (!pipe.write(Frame.OFFER, send.tag, send.length, address, 0, fetchable ? Long.BYTES : 0)) return false;
            send.ticket = ++tickets;
            offered.add(send);
        }
        return true;
    }

    private boolean stream(Pipe pipe, Operation send) {
        if (send.moved < send.wanted) {
            int part = pipe.writePart(send.ticket, send.buffer, send.offset + send.moved, send.wanted - send.moved);
            send.moved += part;
            return part > 0;
        }
        // The end vouches for what the peer has fetched.
        if (!send.buffer.scope().isAlive()) throw new IllegalStateException("closed");
        if (!pipe.write(Frame.END, send.ticket, 0, MemorySegment.NULL, 0, 0)) return false;
        leaving.add(send);
        return true;
    }

    private boolean isEager(Operation send) {
        return send.length <= Frame.MAX_EAGER && MessagePool.cost((int) send.length) <= credit;
    }

    private void giveUp(@Nullable Pipe pipe, Operation send, Status status, String detail) {
        Operation current = streaming.first();
        if (pipe != null && current != null && current.slot == send.slot) pipe.giveBack();
        if (!waiting.contains(send)) notes.add(Frame.WITHDRAW, send.ticket, 0);
        send.complete(status, detail);
    }
}
