package sluice.controller.writer;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.event.Event;
import sluice.model.feed.Bulletin;
import sluice.model.feed.Change;
import sluice.model.job.ArrayPart;
import sluice.model.job.HetPart;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.node.NodeStatus;

/** Words one commit for the feed. Each state that a job passed through is told, and of several changes in one state the last. */
final class Herald {
    private final Snapshot before;
    private final Snapshot after;
    private final List<Change> latestFirst = new ArrayList<>();
    private final Set<Stay> told = new HashSet<>();
    private final Set<JobId> endedFamilies = new HashSet<>();
    private final Set<String> touchedNodes = new TreeSet<>();

    private record Stay(int job, int restarts, JobState state) {}

    private Herald(Snapshot before, Snapshot after) {
        this.before = before;
        this.after = after;
    }

    /** They are numbered on from {@code last}. There are none if the events are of no interest. */
    static List<Bulletin> bulletins(long last, Snapshot before, List<Event> events, Snapshot after, Instant now) {
        if (events.isEmpty()) return List.of();
        List<Change> changes = new Herald(before, after).tell(events);
        var bulletins = new ArrayList<Bulletin>(1);
        for (int from = 0; from < changes.size(); from += Bulletin.MAX_CHANGES) {
            int to = Math.min(changes.size(), from + Bulletin.MAX_CHANGES);
            bulletins.add(new Bulletin(last + to, now, List.copyOf(changes.subList(from, to))));
        }
        return bulletins;
    }

    /** It goes backwards, so that it knows of each change what followed. */
    @SuppressWarnings("ReferenceEquality") // The index is replaced only with the configuration.
    private List<Change> tell(List<Event> events) {
        for (int i = events.size() - 1; i >= 0; i--) {
            Event event = events.get(i);
            if (event instanceof Event.JobChanged(Job job)) tell(job);
            else if (event instanceof Event.NodeChanged(NodeStatus status)) touchedNodes.add(status.name());
            else if (event instanceof Event.ContactChanged(String node, var _)) touchedNodes.add(node);
        }
        if (before.nodeIndex() != after.nodeIndex()) {
            touchedNodes.addAll(before.nodeIndex().keySet());
            touchedNodes.addAll(after.nodeIndex().keySet());
        }
        List<Change> changes = latestFirst.reversed();
        for (String name : touchedNodes) {
            Node was = before.node(name);
            Node is = after.node(name);
            Change change = of(name, is);
            if (!change.equals(of(name, was))
                    || (was != null && is != null && !was.config().equals(is.config()))) changes.add(change);
        }
        return changes;
    }

    private void tell(Job job) {
        int id = job.id().value();
        if (!told.add(new Stay(id, job.restarts(), job.state()))) return;
        boolean ended = job.hasEnded() && !told.contains(new Stay(id, job.restarts() + 1, JobState.PENDING));
        JobRef part = part(job);
        latestFirst.add(new Change.OfJob(
                job.id(),
                job.restarts(),
                part,
                job.owner().uid(),
                job.owner().name(),
                shortened(job.spec().name()),
                job.state(),
                job.hold() != Hold.NONE,
                job.phase() instanceof Phase.Ended end && end.run() != null
                        ? end.ending().exit()
                        : null,
                ended,
                ended
                        && (part == null
                                || (after.family(part.id()).members().isEmpty() && endedFamilies.add(part.id())))));
    }

    private static @Nullable JobRef part(Job job) {
        ArrayPart array = job.array();
        HetPart het = job.het();
        if (array != null) return new JobRef(array.id(), array.indices(), null, null);
        return het == null ? null : new JobRef(het.leader(), null, het.offset(), null);
    }

    private static String shortened(String name) {
        int limit = Change.OfJob.MAX_NAME_CHARACTERS;
        if (name.length() <= limit) return name;
        return name.substring(0, Character.isHighSurrogate(name.charAt(limit - 1)) ? limit - 1 : limit);
    }

    private static Change of(String name, @Nullable Node node) {
        if (node == null) return new Change.OfNode(name, false, null, null);
        return new Change.OfNode(
                name,
                node.responding(),
                node.status().outage(),
                node.status().power().stage());
    }
}
