package sluice.core.plan;

import java.util.Arrays;

/** Numbers that are each due at a moment, earliest first: a binary heap without objects. */
final class Agenda {
    private long[] moments = new long[16];
    private int[] items = new int[16];
    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    void clear() {
        size = 0;
    }

    /** What is never due is left out. */
    void add(long moment, int item) {
        if (moment == Profile.NEVER) return;
        if (size == items.length) {
            moments = Arrays.copyOf(moments, 2 * size);
            items = Arrays.copyOf(items, 2 * size);
        }
        int at = size++;
        for (; at > 0 && moments[(at - 1) / 2] > moment; at = (at - 1) / 2) move((at - 1) / 2, at);
        moments[at] = moment;
        items[at] = item;
    }

    long firstMoment() {
        return moments[0];
    }

    int removeFirst() {
        int first = items[0];
        size--;
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            if (child + 1 < size && moments[child + 1] < moments[child]) child++;
            if (moments[child] >= moments[size]) break;
            move(child, at);
            at = child;
        }
        move(size, at);
        return first;
    }

    private void move(int from, int to) {
        moments[to] = moments[from];
        items[to] = items[from];
    }
}
