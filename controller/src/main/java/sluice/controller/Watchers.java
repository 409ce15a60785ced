package sluice.controller;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import sluice.api.Cluster;
import sluice.core.state.Snapshot;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.node.Contact;
import sluice.model.step.Step;

/**
 * Wakes the commands that wait on jobs. A commit wakes each at most once, however much of its job it changed. They wait in
 * lines, of which only the first is woken, so that a thousand waiting sruns do not all ask again whenever one step ends.
 */
final class Watchers {
    private final Map<JobId, Map<Object, SequencedSet<Watcher>>> byJob = new HashMap<>();

    private final class Watcher implements Cluster.Registration {
        final JobId family;
        final Object need;
        final Runnable onChange;

        Watcher(JobId family, Object need, Runnable onChange) {
            this.family = family;
            this.need = need;
            this.onChange = onChange;
        }

        @Override
        public void close() {
            remove(this).ifPresent(Runnable::run);
        }
    }

    synchronized Cluster.Registration add(JobId family, Object need, Runnable onChange) {
        var watcher = new Watcher(family, need, onChange);
        byJob.computeIfAbsent(family, _ -> new HashMap<>())
                .computeIfAbsent(need, _ -> new LinkedHashSet<>())
                .add(watcher);
        return watcher;
    }

    void wake(List<Event> events, Snapshot cluster) {
        concerned(events, cluster).forEach(Runnable::run);
    }

    /** Returns the one that has become the first of its line. */
    private synchronized Optional<Runnable> remove(Watcher watcher) {
        Map<Object, SequencedSet<Watcher>> lines = byJob.getOrDefault(watcher.family, Map.of());
        SequencedSet<Watcher> line = lines.get(watcher.need);
        if (line == null) return Optional.empty();
        boolean wasFirst = line.getFirst().equals(watcher);
        line.remove(watcher);
        if (line.isEmpty()) lines.remove(watcher.need);
        if (lines.isEmpty()) byJob.remove(watcher.family);
        return wasFirst && !line.isEmpty() ? Optional.of(line.getFirst().onChange) : Optional.empty();
    }

    private synchronized List<Runnable> concerned(List<Event> events, Snapshot cluster) {
        if (byJob.isEmpty()) return List.of();
        var changed = new HashSet<JobId>();
        for (Event event : events) {
            // A step may be waiting for that node.
            if (event instanceof Event.ContactChanged(var _, Contact contact)
                    && contact.reach() == Contact.Reach.RESPONDING) changed.addAll(byJob.keySet());
            // If a step's job is no longer live, its end is among the events too.
            Job job = event instanceof Event.JobChanged(Job saved)
                    ? saved
                    : event instanceof Event.StepChanged(Step step)
                            ? cluster.job(step.key().job())
                            : null;
            if (job != null) changed.add(job.family());
        }
        return changed.stream()
                .flatMap(family -> byJob.getOrDefault(family, Map.of()).values().stream())
                .map(line -> line.getFirst().onChange)
                .toList();
    }
}
