package sluice.controller;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import sluice.api.ChangePage;
import sluice.api.Cluster;
import sluice.model.feed.Bulletin;
import sluice.model.feed.Change;
import sluice.store.History;

/**
 * Serves the numbered changes: the latest from memory, and older ones from the store. Readers pull, and have no queue
 * here, so one that stalls costs nothing. A change is served only once the published view shows it.
 */
final class Feed {
    private static final int CHANGES_IN_MEMORY = 2_000;

    private final History history;
    private final Deque<Bulletin> recent = new ArrayDeque<>();
    private final Map<Object, Runnable> watchers = new ConcurrentHashMap<>();
    private volatile long last;

    Feed(History history, long last) {
        this.history = history;
        this.last = last;
    }

    long last() {
        return last;
    }

    /** On the writer's thread. After a commit that seemed to fail and did not, {@code upTo} is further than they account for. */
    void publish(List<Bulletin> bulletins, long upTo) {
        if (upTo == last) return;
        synchronized (this) {
            if (bulletins.isEmpty() || bulletins.getFirst().before() != last) recent.clear();
            recent.addAll(bulletins);
            while (!recent.isEmpty() && recent.getFirst().last() <= upTo - CHANGES_IN_MEMORY) recent.removeFirst();
            last = upTo;
        }
        watchers.values().forEach(Runnable::run);
    }

    Cluster.Registration watch(Runnable onChange) {
        var key = new Object();
        watchers.put(key, onChange);
        return () -> watchers.remove(key);
    }

    ChangePage after(long number, Predicate<Change> visible) {
        long published = last;
        if (number < 0 || number >= published) return new ChangePage(List.of(), published, number != published, false);
        List<Bulletin> bulletins = remembered(number);
        if (bulletins.isEmpty()) bulletins = history.bulletinsAfter(number);
        var items = new ArrayList<ChangePage.Item>();
        long upTo = number;
        for (Bulletin bulletin : bulletins) {
            if (bulletin.before() > upTo || bulletin.last() > published) break;
            for (Change change : bulletin.changes()
                    .subList(
                            (int) (upTo - bulletin.before()), bulletin.changes().size())) {
                upTo++;
                if (visible.test(change)) items.add(new ChangePage.Item(upTo, bulletin.at(), change));
            }
        }
        return upTo == number
                ? new ChangePage(List.of(), published, true, false)
                : new ChangePage(items, upTo, false, upTo < published);
    }

    /** Empty unless memory has the next change. */
    private synchronized List<Bulletin> remembered(long number) {
        if (recent.isEmpty() || recent.getFirst().before() > number) return List.of();
        var found = new ArrayList<Bulletin>();
        for (Bulletin bulletin : recent.reversed()) {
            if (bulletin.last() <= number) break;
            found.add(bulletin);
        }
        return found.reversed();
    }
}
