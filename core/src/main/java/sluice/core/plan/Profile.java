package sluice.core.plan;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How much of each of a few quantities is free at each moment: a step function that knows nothing of jobs. Stretches of
 * time include their start and exclude their end. A quantity may fall below zero.
 */
final class Profile {
    static final long ALWAYS = Long.MIN_VALUE;
    static final long NEVER = Long.MAX_VALUE;

    private final int width;
    /** When each step begins; the first has always been there. */
    private long[] begins;
    /** A row of {@code width} for each step. */
    private long[] free;

    private int steps;
    /** For {@link #leastBefore}: the least of the first quantity up to each step. Null after a change. */
    private long @Nullable [] lows;

    Profile(long[] quantities) {
        width = quantities.length;
        begins = new long[] {ALWAYS};
        free = quantities.clone();
        steps = 1;
    }

    Profile(Profile other) {
        width = other.width;
        steps = other.steps;
        begins = Arrays.copyOf(other.begins, steps + 2);
        free = Arrays.copyOf(other.free, (steps + 2) * width);
    }

    void take(long from, long until, long[] amounts) {
        add(from, until, amounts, -1);
    }

    /** Undoes {@link #take}, and leaves no step behind that changes nothing. */
    void give(long from, long until, long[] amounts) {
        if (until <= from) return;
        add(from, until, amounts, 1);
        mergeAt(stepAt(until));
        mergeAt(stepAt(from));
    }

    /** What is free before the first change. */
    long atFirst(int quantity) {
        return free[quantity];
    }

    /** The least of the first quantity at any earlier time. It is fast while nothing changes. */
    long leastBefore(long moment) {
        if (lows == null) {
            lows = new long[steps];
            lows[0] = free[0];
            for (int step = 1; step < steps; step++) lows[step] = Math.min(lows[step - 1], free[step * width]);
        }
        return lows[stepAt(moment - 1)];
    }

    /** What is free throughout. */
    long[] least(long from, long until) {
        int step = stepAt(from);
        long[] least = Arrays.copyOfRange(free, step * width, (step + 1) * width);
        for (step++; step < steps && begins[step] < until; step++)
            for (int i = 0; i < width; i++) least[i] = Math.min(least[i], free[step * width + i]);
        return least;
    }

    /** The first moment from which {@code need}, which may leave out the last quantities, is free for so long. */
    long earliest(long from, long length, long[] need) {
        long start = from;
        long first = need[0];
        for (int step = stepAt(from); ; step++) {
            long ends = step + 1 < steps ? begins[step + 1] : NEVER;
            if (free[step * width] < first || !covers(step, need)) start = ends;
            if (ends == NEVER || ends - start >= length) return start;
        }
    }

    /** The first moment between the two at which {@code need} is not free, or {@link #NEVER}. */
    long lastsUntil(long from, long until, long[] need) {
        for (int step = stepAt(from); step < steps && begins[step] < until; step++)
            if (!covers(step, need)) return Math.max(from, begins[step]);
        return NEVER;
    }

    long changeAfter(long moment) {
        int next = stepAt(moment) + 1;
        return next < steps ? begins[next] : NEVER;
    }

    /** The next start at which {@link #least} over so long may differ from what it is at this one. */
    long leastChangesAfter(long from, long length) {
        long entering = changeAfter(from + length - 1);
        return Math.min(changeAfter(from), entering == NEVER ? NEVER : entering - length + 1);
    }

    private boolean covers(int step, long[] need) {
        int row = step * width;
        for (int i = 0; i < need.length; i++) if (free[row + i] < need[i]) return false;
        return true;
    }

    private void add(long from, long until, long[] amounts, int sign) {
        if (until <= from) return;
        lows = null;
        int first = splitAt(from);
        int end = splitAt(until);
        for (int i = 0; i < width; i++) {
            long change = sign * amounts[i];
            for (int step = first; change != 0 && step < end; step++) free[step * width + i] += change;
        }
    }

    private int stepAt(long moment) {
        int low = 0;
        for (int high = steps; high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (begins[middle] <= moment) low = middle;
            else high = middle;
        }
        return low;
    }

    /** The step that begins at this moment, which is made if there is none. */
    private int splitAt(long moment) {
        int step = stepAt(moment);
        if (begins[step] == moment) return step;
        if (steps == begins.length) {
            begins = Arrays.copyOf(begins, 2 * steps);
            free = Arrays.copyOf(free, 2 * steps * width);
        }
        System.arraycopy(begins, step, begins, step + 1, steps - step);
        System.arraycopy(free, step * width, free, (step + 1) * width, (steps - step) * width);
        begins[step + 1] = moment;
        steps++;
        return step + 1;
    }

    private void mergeAt(int step) {
        int row = step * width;
        if (step == 0 || !Arrays.equals(free, row - width, row, free, row, row + width)) return;
        steps--;
        System.arraycopy(begins, step + 1, begins, step, steps - step);
        System.arraycopy(free, row + width, free, row, (steps - step) * width);
    }
}
