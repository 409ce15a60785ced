package sluice.controller;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import sluice.api.Cluster;
import sluice.core.state.Snapshot;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.step.Step;

/** Wakes the commands that wait on jobs. A commit wakes each at most once, however much of its job it changed. */
final class Watchers {
    private final Map<JobId, List<Runnable>> byJob = new ConcurrentHashMap<>();

    Cluster.Registration add(JobId family, Runnable onChange) {
        byJob.merge(
                family,
                List.of(onChange),
                (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
        return () -> byJob.computeIfPresent(family, (_, old) -> {
            var left = new ArrayList<>(old);
            left.remove(onChange);
            return left.isEmpty() ? null : List.copyOf(left);
        });
    }

    void wake(List<Event> events, Snapshot cluster) {
        if (byJob.isEmpty()) return;
        var changed = new HashSet<JobId>();
        for (Event event : events) {
            // A step may be waiting for that node.
            if (event instanceof Event.NodeResponded) changed.addAll(byJob.keySet());
            // If a step's job is no longer live, its end is among the events too.
            Job job = event instanceof Event.JobChanged(Job saved)
                    ? saved
                    : event instanceof Event.StepChanged(Step step)
                            ? cluster.job(step.key().job())
                            : null;
            if (job != null) changed.add(job.family());
        }
        changed.forEach(family -> byJob.getOrDefault(family, List.of()).forEach(Runnable::run));
    }
}
