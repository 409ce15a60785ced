package sluice.model.array;

import java.util.stream.IntStream;

/** The indices first, first + step, ... last. A single index has step 1. */
record Run(int first, int last, int step) {
    Run {
        if (first == last) step = 1;
    }

    static Run of(int index) {
        return new Run(index, index, 1);
    }

    int size() {
        return (last - first) / step + 1;
    }

    boolean contains(int index) {
        return index >= first && index <= last && (index - first) % step == 0;
    }

    /** The members up to the bound, which is at least {@link #first}. */
    Run upTo(int bound) {
        return bound >= last ? this : new Run(first, bound - (bound - first) % step, step);
    }

    /** The members after this one, which is not the last. */
    Run after(int member) {
        return new Run(member + step, last, step);
    }

    IntStream stream() {
        return IntStream.range(0, size()).map(i -> first + i * step);
    }

    @Override
    public String toString() {
        if (first == last) return Integer.toString(first);
        if (step == 1) return first + "-" + last;
        return size() == 2 ? first + "," + last : first + "-" + last + ":" + step;
    }
}
