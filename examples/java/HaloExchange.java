import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import sluice.messaging.Messenger;
import sluice.messaging.Ranks;

/**
 * Heat spreads over a plate whose top edge is joined to its bottom. Each task owns a band of rows, and before every step swaps its
 * outermost rows with its two neighbours. The result is the same for any number of tasks.
 *
 * <pre>srun -n 4 java --enable-native-access=ALL-UNNAMED -cp "$SLUICE/share/java/*" HaloExchange.java</pre>
 *
 * where SLUICE is the folder of Sluice's distribution.
 */
public class HaloExchange {
    static final int SIDE = 64;
    static final int STEPS = 200;
    static final long ROW_BYTES = SIDE * Double.BYTES;

    // Tags.
    static final long UP = 1;
    static final long DOWN = 2;
    static final long RESULT = 3;

    public static void main(String[] arguments) {
        try (var ranks = Ranks.join();
                var arena = Arena.ofConfined()) {
            if (ranks.size() > SIDE) throw new IllegalArgumentException("use at most " + SIDE + " tasks");
            Messenger messenger = ranks.messenger();
            int above = Math.floorMod(ranks.rank() - 1, ranks.size());
            int below = Math.floorMod(ranks.rank() + 1, ranks.size());
            int rows = firstRow(ranks.rank() + 1, ranks) - firstRow(ranks.rank(), ranks);

            // Rows 0 and rows + 1 are the halo: copies of the neighbours' edges.
            MemorySegment band = arena.allocate(JAVA_DOUBLE, (rows + 2L) * SIDE);
            MemorySegment next = arena.allocate(JAVA_DOUBLE, (rows + 2L) * SIDE);
            if (ranks.rank() == 0) row(band, 1).setAtIndex(JAVA_DOUBLE, SIDE / 2, 1000);

            for (int step = 0; step < STEPS; step++) {
                messenger.exchange(above, row(band, 1), below, row(band, rows + 1), UP);
                messenger.exchange(below, row(band, rows), above, row(band, 0), DOWN);
                spread(band, next, rows);
                band.copyFrom(next);
            }

            MemorySegment own = band.asSlice(ROW_BYTES, rows * ROW_BYTES);
            if (ranks.rank() == 0) report(ranks, arena, own);
            else messenger.send(0, RESULT, own);
        }
    }

    /** The left and right edges stay cold. */
    static void spread(MemorySegment band, MemorySegment next, int rows) {
        for (long y = 1; y <= rows; y++) {
            for (long at = y * SIDE + 1; at < (y + 1) * SIDE - 1; at++) {
                double around = heat(band, at - 1) + heat(band, at + 1) + heat(band, at - SIDE) + heat(band, at + SIDE);
                next.setAtIndex(JAVA_DOUBLE, at, (heat(band, at) + around) / 5);
            }
        }
    }

    static void report(Ranks ranks, Arena arena, MemorySegment own) {
        MemorySegment plate = arena.allocate(JAVA_DOUBLE, SIDE * SIDE).copyFrom(own);
        for (int rank = 1; rank < ranks.size(); rank++) {
            ranks.messenger().receive(rank, RESULT, plate.asSlice(firstRow(rank, ranks) * ROW_BYTES));
        }
        double total = 0;
        for (long at = 0; at < SIDE * SIDE; at++) total += heat(plate, at);
        System.out.printf(Locale.ROOT, "tasks %d heat %.6f hottest %.6f%n", ranks.size(), total, heat(plate, SIDE / 2));
    }

    static int firstRow(int rank, Ranks ranks) {
        return rank * SIDE / ranks.size();
    }

    static MemorySegment row(MemorySegment band, int y) {
        return band.asSlice(y * ROW_BYTES, ROW_BYTES);
    }

    static double heat(MemorySegment cells, long at) {
        return cells.getAtIndex(JAVA_DOUBLE, at);
    }
}
