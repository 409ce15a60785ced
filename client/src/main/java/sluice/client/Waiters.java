package sluice.client;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The futures that wait, by job, and which of them need a look at the cluster. The tracker's thread owns it. */
final class Waiters {
    private final Map<String, Set<Waiter>> byJob = new HashMap<>();
    private final Set<Waiter> inDoubt = new LinkedHashSet<>();

    void add(Waiter waiter) {
        byJob.computeIfAbsent(waiter.id, id -> new LinkedHashSet<>()).add(waiter);
        inDoubt.add(waiter);
    }

    void remove(Waiter waiter) {
        inDoubt.remove(waiter);
        byJob.computeIfPresent(waiter.id, (id, others) -> others.remove(waiter) && others.isEmpty() ? null : others);
    }

    boolean isEmpty() {
        return byJob.isEmpty();
    }

    List<Waiter> all() {
        return byJob.values().stream().flatMap(Set::stream).toList();
    }

    List<Waiter> someInDoubt() {
        return inDoubt.stream().limit(Look.MAX_JOBS).toList();
    }

    void settled(Waiter waiter) {
        inDoubt.remove(waiter);
    }

    void doubtAll() {
        inDoubt.addAll(all());
    }

    void hear(long sequence, Json event) {
        String id = event.text("displayId");
        String family = id.split("[_+]", 2)[0];
        Status change = Status.of(id, event);
        boolean allEnded = event.flag("allEnded");
        tell(id, sequence, change, allEnded);
        if (!family.equals(id)) tell(family, sequence, change, allEnded);
        // Waiting tasks that were ended together. The server knows best which they are.
        if (id.contains("[") && change.ended()) {
            byJob.forEach((task, waiters) -> {
                if (task.startsWith(family + "_")) inDoubt.addAll(waiters);
            });
        }
    }

    private void tell(String id, long sequence, Status change, boolean allEnded) {
        for (Waiter waiter : byJob.getOrDefault(id, Set.of()))
            if (!waiter.hear(sequence, change, allEnded)) inDoubt.add(waiter);
    }
}
