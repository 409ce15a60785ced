package sluice.node;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import sluice.api.StepAccess;
import sluice.api.StepChannel;
import sluice.api.StepOutput;
import sluice.model.step.Stdio;
import sluice.model.text.Bytes;
import sluice.node.protocol.Frame;
import sluice.node.protocol.Link;
import sluice.node.protocol.Orders;
import sluice.node.protocol.Results;

/**
 * A step's streams, over links of their own to its supervisor. Input has a separate link, so that neither direction can hold
 * up the other. A link that breaks while the step runs is made again.
 */
final class RelayChannel implements StepChannel {
    private static final int MAX_INPUT_PIECE_BYTES = 64 * 1024;

    private final @Nullable Supervision step;
    private final boolean owner;
    private final Object inputTurn = new Object();
    private volatile @Nullable Link output;
    private volatile @Nullable Link input;
    private volatile boolean closed;
    private final AtomicLong acknowledged;
    private long lastRead;

    /** Without a step, it is at its end. */
    RelayChannel(@Nullable Supervision step, StepAccess.Role role, long fromOffset) {
        this.step = step;
        owner = role == StepAccess.Role.OWNER;
        acknowledged = new AtomicLong(fromOffset);
        lastRead = fromOffset;
        follow();
    }

    @Override
    public StepOutput read() {
        for (Link link = output; link != null && !closed; link = output) {
            Frame frame = link.receive();
            if (frame == null) {
                link.close();
                follow();
                continue;
            }
            Results.Piece piece = Results.piece(frame);
            if (piece != null && piece.offset() > lastRead) {
                lastRead = piece.offset();
                return piece.output();
            }
        }
        return new StepOutput.End();
    }

    @Override
    public boolean ready() {
        Link link = output;
        return link == null || closed || link.ready();
    }

    @Override
    public void acknowledge(long offset) {
        if (owner && acknowledged.getAndAccumulate(offset, Math::max) < offset) send(Orders.acknowledge(offset));
    }

    @Override
    public void input(long offset, Bytes bytes) {
        if (!owner && bytes.length() == 0) return;
        synchronized (inputTurn) {
            int done = 0;
            do {
                int length = Math.min(MAX_INPUT_PIECE_BYTES, bytes.length() - done);
                if (!hand(Orders.input(owner ? offset + done : Orders.GUEST_OFFSET, bytes.array(), done, length)))
                    return;
                done += length;
            } while (done < bytes.length());
        }
    }

    @Override
    public void resize(Stdio.WindowSize size) {
        send(Orders.resize(size));
    }

    @Override
    public void close() {
        closed = true;
        for (Link link : Arrays.asList(output, input)) if (link != null) link.close();
    }

    private void follow() {
        output = connect();
        send(Orders.follow(owner ? acknowledged.get() : lastRead, owner));
        if (closed) close();
    }

    /** Returns false if the step is over. */
    private boolean hand(ByteBuffer piece) {
        while (true) {
            if (input == null) input = connect();
            Link link = input;
            if (closed) close();
            if (link == null) return false;
            Frame reply = link.send(piece) ? link.receive() : null;
            if (reply != null && reply.type() == Frame.INPUT_HELD) return true;
            link.close();
            input = null;
        }
    }

    private void send(ByteBuffer order) {
        Link link = output;
        if (link != null) link.send(order);
    }

    private @Nullable Link connect() {
        if (step == null || closed || Thread.currentThread().isInterrupted()) return null;
        try {
            return step.connect();
        } catch (InterruptedException givenUp) {
            Thread.currentThread().interrupt();
            return null;
        }
    }
}
