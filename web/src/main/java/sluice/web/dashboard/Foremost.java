package sluice.web.dashboard;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/** Keeps the first few of all that it is offered, in an order, without holding or sorting the rest. */
final class Foremost<T> {
    private final int wanted;
    private final Comparator<T> order;
    private final PriorityQueue<T> lastOnTop;
    private int offered;

    Foremost(int wanted, Comparator<T> order) {
        this.wanted = wanted;
        this.order = order;
        lastOnTop = new PriorityQueue<>(order.reversed());
    }

    static <T> Foremost<T> of(Stream<T> items, int wanted, Comparator<T> order) {
        var foremost = new Foremost<>(wanted, order);
        items.forEach(foremost::offer);
        return foremost;
    }

    void offer(T item) {
        offered++;
        if (lastOnTop.size() == wanted) {
            if (order.compare(item, lastOnTop.element()) >= 0) return;
            lastOnTop.remove();
        }
        lastOnTop.add(item);
    }

    int offered() {
        return offered;
    }

    List<T> list() {
        return lastOnTop.stream().sorted(order).toList();
    }
}
