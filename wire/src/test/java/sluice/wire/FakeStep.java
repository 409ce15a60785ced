package sluice.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import sluice.api.StepChannel;
import sluice.api.StepOutput;
import sluice.api.mpi.FromNode;
import sluice.api.mpi.MpiChannel;
import sluice.api.mpi.ToNode;
import sluice.model.step.Stdio;
import sluice.model.text.Bytes;

/** A supervisor's side of the channels' contracts. A piece's offset is its place in the output, from 1. */
final class FakeStep {
    final BlockingQueue<ToNode> heard = new LinkedBlockingQueue<>();
    final AtomicInteger openChannels = new AtomicInteger();
    volatile long acknowledged;
    volatile long handedOut;
    volatile Stdio.WindowSize size;

    // Guarded by this.
    private final List<Bytes> output = new ArrayList<>();
    private final List<FromNode> said = new ArrayList<>();
    private final StringBuilder input = new StringBuilder();
    private boolean over;

    synchronized void print(Bytes bytes) {
        output.add(bytes);
        notifyAll();
    }

    /** It is said again to each new coordinator. */
    synchronized void say(FromNode message) {
        said.add(message);
        notifyAll();
    }

    synchronized void end() {
        over = true;
        notifyAll();
    }

    synchronized String input() {
        return input.toString();
    }

    StepChannel attach(long fromOffset) {
        return new Streams(fromOffset);
    }

    MpiChannel coordinate() {
        return new Pmi();
    }

    private abstract class Channel implements AutoCloseable {
        int position;
        private boolean closed;

        Channel() {
            openChannels.incrementAndGet();
        }

        <T> T next(List<?> source, Supplier<T> item, T end) {
            synchronized (FakeStep.this) {
                try {
                    while (position == source.size() && !over && !closed) FakeStep.this.wait();
                } catch (InterruptedException unexpected) {
                    throw new AssertionError(unexpected);
                }
                return closed || position == source.size() ? end : item.get();
            }
        }

        @Override
        public void close() {
            synchronized (FakeStep.this) {
                if (!closed) openChannels.decrementAndGet();
                closed = true;
                FakeStep.this.notifyAll();
            }
        }
    }

    private final class Streams extends Channel implements StepChannel {
        Streams(long fromOffset) {
            position = (int) fromOffset;
            acknowledge(fromOffset);
        }

        @Override
        public StepOutput read() {
            return next(output, this::take, new StepOutput.End());
        }

        private StepOutput take() {
            handedOut = ++position;
            return new StepOutput.Data(position, 0, false, true, output.get(position - 1));
        }

        @Override
        public boolean ready() {
            synchronized (FakeStep.this) {
                return position < output.size();
            }
        }

        @Override
        public void acknowledge(long offset) {
            acknowledged = offset;
        }

        @Override
        public void input(long offset, Bytes bytes) {
            synchronized (FakeStep.this) {
                if (offset == input.length()) input.append(bytes.text());
            }
        }

        @Override
        public void resize(Stdio.WindowSize newSize) {
            size = newSize;
        }
    }

    private final class Pmi extends Channel implements MpiChannel {
        @Override
        public FromNode read() {
            return next(said, () -> said.get(position++), new FromNode.End());
        }

        @Override
        public void send(ToNode message) {
            heard.add(message);
        }
    }
}
