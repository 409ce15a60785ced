package sluice.web.events;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.api.ChangePage;
import sluice.model.feed.Change;
import sluice.model.job.JobState;
import sluice.model.node.NodeStatus;
import sluice.model.node.PowerState;
import sluice.web.jobs.JobJson;

/** The data of one event. */
sealed interface EventJson {
    long sequence();

    /** Says only how far the stream has come. */
    record Mark(long sequence) implements EventJson {}

    record Summary(long sequence, boolean jobs, boolean nodes) implements EventJson {}

    record OfJob(
            long sequence,
            Instant time,
            int id,
            String displayId,
            String name,
            String user,
            long uid,
            JobState state,
            boolean held,
            int restarts,
            JobJson.@Nullable Exit exit,
            boolean ended,
            boolean allEnded)
            implements EventJson {}

    record OfNode(
            long sequence,
            Instant time,
            String name,
            boolean deleted,
            boolean responding,
            boolean down,
            boolean drain,
            @Nullable String reason,
            PowerState.@Nullable Stage power)
            implements EventJson {}

    static EventJson of(ChangePage.Item item) {
        return switch (item.change()) {
            case Change.OfJob job ->
                new OfJob(
                        item.number(),
                        item.at(),
                        job.id().value(),
                        job.ref().toString(),
                        job.name(),
                        job.user(),
                        Integer.toUnsignedLong(job.uid()),
                        job.state(),
                        job.held(),
                        job.restarts(),
                        job.exit() == null ? null : JobJson.Exit.of(job.exit()),
                        job.ended(),
                        job.familyEnded());
            case Change.OfNode(String name, boolean responding, NodeStatus.Outage outage, PowerState.Stage power) ->
                new OfNode(
                        item.number(),
                        item.at(),
                        name,
                        power == null,
                        responding,
                        outage != null && outage.down(),
                        outage != null && !outage.down(),
                        outage == null ? null : outage.reason(),
                        power);
        };
    }
}
