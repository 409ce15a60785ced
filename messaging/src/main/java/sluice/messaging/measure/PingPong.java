package sluice.messaging.measure;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import sluice.messaging.Messenger;

/**
 * Times messages of one size to a peer and back. One end leads, and the other follows.
 *
 * <p>They go in batches. Before each, both ends fill what they send with bytes that depend on the batch, and after it they check
 * what they last received, so that neither is timed.
 */
public final class PingPong {
    private static final long ORDER = 1;
    private static final long BALL = 2;
    private static final long VERDICT = 3;

    /** Short batches at first, so that the code around the loop is compiled too. */
    private static final long WARM_BATCH_NANOS = 10_000_000;

    private static final long TIMED_BATCH_NANOS = 40_000_000;

    private static final double MAX_COMPILING_SHARE = 0.02;
    private static final int MAX_TRIES = 12;
    private static final long CHANGED = -1;
    private static final int PAGE = 4096;

    private final Messenger messenger;
    private final int peer;
    private final MemorySegment outgoing;
    private final MemorySegment incoming;
    private final MemorySegment word;
    private long batches;
    private long batchTrips = 1;

    /** By both JVMs, up to the end of the last batch. */
    private long compiledMillis;

    public record Result(double oneWayMicros, long roundTrips) {}

    public PingPong(Messenger messenger, int peer, long size, Arena arena) {
        this.messenger = messenger;
        this.peer = peer;
        outgoing = arena.allocate(size, PAGE);
        incoming = arena.allocate(size, PAGE);
        word = arena.allocate(JAVA_LONG);
    }

    /**
     * Warms up, then times round trips for about as long as asked, and gives the mean of them all. Large messages are so few
     * that compiling goes on for seconds, so a stretch in which either JVM compiled still counts as warming up.
     *
     * @throws IOException if a payload arrived changed
     */
    public Result lead(Duration warmUp, Duration timed) throws IOException {
        leadFor(warmUp, WARM_BATCH_NANOS);
        Result result;
        long compiledBefore;
        int tries = 0;
        do {
            compiledBefore = compiledMillis;
            result = leadFor(timed, TIMED_BATCH_NANOS);
        } while (++tries < MAX_TRIES && compiledMillis - compiledBefore > timed.toMillis() * MAX_COMPILING_SHARE);
        sendWord(ORDER, 0);
        return result;
    }

    /** Returns when the leader has finished. */
    public void follow() {
        for (long trips; (trips = receiveWord(ORDER)) > 0; ) {
            prepare(false);
            sendWord(ORDER, trips);
            for (long i = 0; i <= trips; i++) answer();
            receiveWord(VERDICT);
            sendWord(VERDICT, isIntact(true) ? ownCompiledMillis() : CHANGED);
        }
    }

    private Result leadFor(Duration duration, long batchNanos) throws IOException {
        long since = System.nanoTime();
        long trips = 0;
        long nanos = 0;
        do {
            long took = leadBatch(batchTrips);
            trips += batchTrips;
            nanos += took;
            batchTrips = Math.clamp((long) ((double) batchTrips * batchNanos / took), 1, 4 * batchTrips);
        } while (System.nanoTime() - since < duration.toNanos());
        return new Result(nanos / 2e3 / trips, trips);
    }

    private long leadBatch(long trips) throws IOException {
        sendWord(ORDER, trips);
        prepare(true);
        receiveWord(ORDER);
        serve(); // The follower may have dozed off while we prepared.
        long start = System.nanoTime();
        for (long i = 0; i < trips; i++) serve();
        long nanos = System.nanoTime() - start;
        sendWord(VERDICT, 0);
        boolean intact = isIntact(false);
        long verdict = receiveWord(VERDICT);
        if (!intact || verdict == CHANGED) throw new IOException("a payload arrived changed");
        compiledMillis = verdict + ownCompiledMillis();
        return nanos;
    }

    private void serve() {
        messenger.send(peer, BALL, outgoing);
        messenger.receive(peer, BALL, incoming);
    }

    private void answer() {
        messenger.receive(peer, BALL, incoming);
        messenger.send(peer, BALL, outgoing);
    }

    private void prepare(boolean leader) {
        batches++;
        for (long i = 0; i < outgoing.byteSize(); i++) outgoing.set(JAVA_BYTE, i, expected(i, leader));
    }

    private boolean isIntact(boolean fromLeader) {
        for (long i = 0; i < incoming.byteSize(); i++) {
            if (incoming.get(JAVA_BYTE, i) != expected(i, fromLeader)) return false;
        }
        return true;
    }

    /** Differs from the last batch's in every byte, and shows a block that has moved. */
    private byte expected(long index, boolean fromLeader) {
        return (byte) (((index * 0x9e3779b97f4a7c15L) >>> 56) + 2 * batches + (fromLeader ? 1 : 0));
    }

    private static long ownCompiledMillis() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return compiler == null ? 0 : compiler.getTotalCompilationTime();
    }

    private void sendWord(long tag, long value) {
        word.set(JAVA_LONG, 0, value);
        messenger.send(peer, tag, word);
    }

    private long receiveWord(long tag) {
        messenger.receive(peer, tag, word);
        return word.get(JAVA_LONG, 0);
    }
}
