package sluice.model.feed;

import org.jspecify.annotations.Nullable;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.node.NodeStatus;
import sluice.model.node.PowerState;

/** What a job or a node has become. It is kept small, since the writer stores each, and holds no more than squeue shows. */
public sealed interface Change {
    /**
     * One attempt of one record.
     *
     * @param part the tasks of an array, or the component of a heterogeneous job, that this record stands for
     * @param name cut after {@link #MAX_NAME_CHARACTERS}
     * @param exit set once this attempt has ended, if it ran
     * @param ended this attempt has ended, and no other follows it
     * @param familyEnded so has all the rest of its array or heterogeneous job, if it is part of one
     */
    record OfJob(
            JobId id,
            int restarts,
            @Nullable JobRef part,
            int uid,
            String user,
            String name,
            JobState state,
            boolean held,
            @Nullable ExitStatus exit,
            boolean ended,
            boolean familyEnded)
            implements Change {
        public static final int MAX_NAME_CHARACTERS = 256;

        /** As users name it. */
        public JobRef ref() {
            return part != null ? part : JobRef.of(id);
        }
    }

    /** {@code power} is null for a node that was deleted. */
    record OfNode(String name, boolean responding, NodeStatus.@Nullable Outage outage, PowerState.@Nullable Stage power)
            implements Change {}
}
