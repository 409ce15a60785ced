package sluice.cli.relay;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import sluice.api.StepAccess;
import sluice.api.StepChannel;
import sluice.api.StepOutput;
import sluice.cli.command.Context;
import sluice.cli.command.Mailbox;
import sluice.cli.terminal.Terminal;
import sluice.model.step.Stdio;
import sluice.model.text.Bytes;

/**
 * Connects a caller to a step on all of its nodes, with a thread for each.
 *
 * <p>A restart of the daemon loses and repeats no byte. Output and the offset that it reaches go to the caller in one
 * batch, and the node is told to drop that output only once the caller has written it. The next run of the command
 * attaches at the offsets that the caller kept. A caller that does not read therefore blocks the tasks, and fills no
 * memory here.
 */
public final class Relay implements AutoCloseable {
    private static final int BATCH_BYTES = 256 << 10;
    private static final int BATCH_PIECES = 4096;

    /** With the size of a batch, this bounds the memory of a step on any number of nodes. */
    private static final int MAX_BATCHES_UNDER_WAY = 4;

    /** Gets all but {@link StepOutput.End}, one at a time, within {@link Terminal#atomically}. It must not block. */
    public interface Sink {
        void accept(Lane lane, StepOutput output);

        /** Comes before a task's end is acknowledged, after which its node may finish. This one may block. */
        default void beforeRelease() {}
    }

    private final Context context;
    private final StepAccess.Role role;
    private final Sink sink;
    private final Mailbox mailbox;
    private final List<CompletableFuture<StepChannel>> channels = new ArrayList<>();
    private final Semaphore batches = new Semaphore(MAX_BATCHES_UNDER_WAY, true);
    private final AtomicInteger openLanes;

    /** {@code mailbox} is woken after a batch in which a task ended, and when a lane is drained. */
    public Relay(Context context, List<Lane> lanes, StepAccess.Role role, Sink sink, Mailbox mailbox) {
        this.context = context;
        this.role = role;
        this.sink = sink;
        this.mailbox = mailbox;
        openLanes = new AtomicInteger(lanes.size());
        lanes.forEach(_ -> channels.add(new CompletableFuture<>()));
        lanes.forEach(lane -> mailbox.delegate("relay " + lane.step() + " " + lane.node(), () -> drain(lane)));
    }

    /** Whether all output has reached the caller, and no more will come. */
    public boolean isDrained() {
        return openLanes.get() == 0;
    }

    /** Blocks until each of these lanes holds the bytes or is over. Empty bytes end the input. */
    public void input(List<Lane> lanes, long offset, Bytes bytes) {
        for (Lane lane : lanes) channels.get(lane.index()).join().input(offset, bytes);
    }

    public void resize(Stdio.WindowSize size) {
        channels.forEach(channel -> onceAttached(channel, attached -> attached.resize(size)));
    }

    /** Leaves the step running. */
    @Override
    public void close() {
        channels.forEach(channel -> onceAttached(channel, StepChannel::close));
    }

    private static void onceAttached(CompletableFuture<StepChannel> channel, Consumer<StepChannel> action) {
        var _ = channel.thenAccept(action);
    }

    private void drain(Lane lane) {
        String offsetKey = "relay.offset." + lane.name();
        StepChannel channel = attach(lane, offsetKey);
        for (boolean more = true; more; ) {
            StepOutput first = channel.read();
            if (first instanceof StepOutput.End) break;
            batches.acquireUninterruptibly();
            try {
                more = deliver(lane, channel, gather(first, channel), offsetKey);
            } finally {
                batches.release();
            }
        }
        openLanes.decrementAndGet();
    }

    private StepChannel attach(Lane lane, String offsetKey) {
        long offset = context.terminal().recall(offsetKey).map(Long::parseLong).orElse(0L);
        CompletableFuture<StepChannel> promised = channels.get(lane.index());
        try {
            promised.complete(context.cluster().attach(lane.step(), lane.node(), role, offset));
        } catch (RuntimeException failure) {
            promised.cancel(false);
            throw failure;
        }
        return promised.join();
    }

    private static List<StepOutput> gather(StepOutput first, StepChannel channel) {
        var batch = new ArrayList<StepOutput>();
        int bytes = 0;
        for (StepOutput piece = first; ; piece = channel.read()) {
            batch.add(piece);
            if (piece instanceof StepOutput.Data data) bytes += data.bytes().length();
            boolean full = bytes >= BATCH_BYTES || batch.size() == BATCH_PIECES;
            if (full || piece instanceof StepOutput.End || !channel.ready()) return batch;
        }
    }

    /** Returns whether more may follow. */
    private boolean deliver(Lane lane, StepChannel channel, List<StepOutput> batch, String offsetKey) {
        boolean last = batch.getLast() instanceof StepOutput.End;
        List<StepOutput> pieces = last ? batch.subList(0, batch.size() - 1) : batch;
        long offset = offsetOf(pieces.getLast());
        Terminal terminal = context.terminal();
        terminal.atomically(() -> {
            pieces.forEach(piece -> sink.accept(lane, piece));
            terminal.remember(offsetKey, Long.toString(offset));
        });
        boolean taskEnded = pieces.stream().anyMatch(StepOutput.TaskEnded.class::isInstance);
        if (taskEnded) mailbox.wake();
        terminal.flush();
        if (taskEnded) sink.beforeRelease();
        channel.acknowledge(offset);
        return !last;
    }

    private static long offsetOf(StepOutput piece) {
        return switch (piece) {
            case StepOutput.Data data -> data.offset();
            case StepOutput.Notice notice -> notice.offset();
            case StepOutput.TaskEnded ended -> ended.offset();
            case StepOutput.End _ -> throw new IllegalArgumentException("the end has no offset");
        };
    }
}
