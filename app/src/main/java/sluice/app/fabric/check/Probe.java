package sluice.app.fabric.check;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;

/** Times each round trip to a peer, which echoes what it gets until that is nothing. A mean would follow a single stall. */
final class Probe {
    static final int SMALL_BYTES = 64;
    static final int LARGE_BYTES = 1 << 20;

    private static final long SERIES_NANOS = Duration.ofMillis(100).toNanos();
    private static final int MIN_TRIPS = 4;
    private static final int MAX_SMALL_TRIPS = 2000;
    private static final int MAX_LARGE_TRIPS = 40;

    private final MemorySegment outgoing = Arena.ofAuto().allocate(LARGE_BYTES);
    private final MemorySegment incoming = Arena.ofAuto().allocate(LARGE_BYTES);

    record Figures(double micros, double megabytesPerSecond) {}

    Probe() {
        var noise = new byte[LARGE_BYTES];
        new Random().nextBytes(noise);
        MemorySegment.copy(noise, 0, outgoing, JAVA_BYTE, 0, LARGE_BYTES);
    }

    /** @param quantile which trip counts: 0 for the fastest, and 0.5 for the median */
    Figures lead(Wire wire, double quantile) throws IOException, InterruptedException {
        double micros = oneWayMicros(wire, SMALL_BYTES, MAX_SMALL_TRIPS, quantile);
        double largeMicros = oneWayMicros(wire, LARGE_BYTES, MAX_LARGE_TRIPS, quantile);
        wire.send(MemorySegment.NULL);
        return new Figures(micros, LARGE_BYTES / largeMicros);
    }

    void follow(Wire wire) throws IOException, InterruptedException {
        for (long length; (length = wire.receive(incoming)) > 0; ) {
            wire.send(incoming.asSlice(0, length));
        }
    }

    /** The first half of the trips only warms up the code and the connection. */
    private double oneWayMicros(Wire wire, int bytes, int maxTrips, double quantile)
            throws IOException, InterruptedException {
        MemorySegment sent = outgoing.asSlice(0, bytes);
        MemorySegment echo = incoming.asSlice(0, bytes).fill((byte) 0);
        trip(wire, sent, echo);
        var nanos = new long[maxTrips];
        int trips = 0;
        long since = System.nanoTime();
        while (trips < MIN_TRIPS || (trips < maxTrips && System.nanoTime() - since < SERIES_NANOS)) {
            nanos[trips++] = trip(wire, sent, echo);
        }
        if (sent.mismatch(echo) >= 0) throw wire.part("a payload came back changed");
        long[] counted = Arrays.stream(nanos, trips / 2, trips).sorted().toArray();
        return counted[(int) (quantile * (counted.length - 1))] / 2e3;
    }

    private long trip(Wire wire, MemorySegment sent, MemorySegment echo) throws IOException, InterruptedException {
        long start = System.nanoTime();
        wire.exchange(sent, echo);
        return System.nanoTime() - start;
    }
}
