package sluice.wire.steps;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import sluice.api.StepAccess;
import sluice.api.StepChannel;
import sluice.api.StepOutput;
import sluice.model.step.Stdio;
import sluice.model.text.Bytes;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.ToStep;

/**
 * A step's streams on another machine. After an outage an owner asks again for all that it has not acknowledged, and
 * passes over what it has already read; its input is sent again, and the supervisor drops what it already has.
 */
final class RemoteStepChannel implements StepChannel {
    private static final Duration SILENT_PATIENCE = Duration.ofSeconds(30);

    private final Approach approach;
    private final Tether tether;
    private final boolean owner;
    private final AtomicLong acknowledged;
    private volatile long received;
    private volatile Stdio.@Nullable WindowSize size;
    private volatile boolean closed;

    // Of the reading thread.
    private final Deque<StepOutput> unread = new ArrayDeque<>();
    private @Nullable Pipe reading;
    private Instant explainAt;

    RemoteStepChannel(Approach approach, StepAccess.Role role, long fromOffset, Runnable beforeConnecting) {
        this.approach = approach;
        explainAt = approach.now().plus(SILENT_PATIENCE);
        owner = role == StepAccess.Role.OWNER;
        acknowledged = new AtomicLong(fromOffset);
        received = fromOffset;
        tether = new Tether(() -> {
            beforeConnecting.run();
            return approach.attempt(owner ? acknowledged.get() : received);
        });
    }

    @Override
    public StepOutput read() {
        while (unread.isEmpty() && !closed) receive();
        if (closed || unread.peek() instanceof StepOutput.End) {
            tether.close();
            return new StepOutput.End();
        }
        return unread.remove();
    }

    @Override
    public boolean ready() {
        return closed || !unread.isEmpty();
    }

    @Override
    public void acknowledge(long offset) {
        if (owner && acknowledged.getAndAccumulate(offset, Math::max) < offset) {
            tether.tell(Messages.TO_STEP, new ToStep.Acknowledge(offset));
        }
    }

    @Override
    public void input(long offset, Bytes bytes) {
        var input = new ToStep.Input(offset, bytes);
        // A guest's input has no offsets, so a piece in doubt is lost rather than doubled.
        while (!tether.hand(Messages.INPUT, input) && owner) {}
    }

    @Override
    public void resize(Stdio.WindowSize newSize) {
        size = newSize;
        tether.tell(Messages.TO_STEP, new ToStep.Resize(newSize));
    }

    @Override
    public void close() {
        closed = true;
        tether.close();
    }

    private void receive() {
        Pipe pipe;
        try {
            pipe = reading == null ? follow() : reading;
        } catch (LinkLost lost) {
            unread.add(new StepOutput.Notice(received, approach.explain(lost)));
            return;
        } finally {
            explainAt = Instant.MAX;
        }
        if (pipe == null) {
            unread.add(new StepOutput.End());
            return;
        }
        try {
            pipe.receive(Messages.OUTPUT, Messages.MAX_LARGE_BYTES).pieces().forEach(this::keepIfNew);
        } catch (LinkLost _) {
            reading = null;
        }
    }

    /** What was said while there was no pipe is said again. */
    private @Nullable Pipe follow() {
        reading = tether.pipe(() -> approach.now().isAfter(explainAt));
        Stdio.WindowSize wanted = size;
        if (wanted != null) tether.tell(Messages.TO_STEP, new ToStep.Resize(wanted));
        if (owner) tether.tell(Messages.TO_STEP, new ToStep.Acknowledge(acknowledged.get()));
        return reading;
    }

    private void keepIfNew(StepOutput piece) {
        long offset = switch (piece) {
            case StepOutput.Data data -> data.offset();
            case StepOutput.Notice notice -> notice.offset();
            case StepOutput.TaskEnded ended -> ended.offset();
            case StepOutput.End _ -> Long.MAX_VALUE;
        };
        if (offset <= received) return;
        received = offset;
        unread.add(piece);
    }
}
