package sluice.core.responsive;

import java.time.Instant;
import java.util.List;
import sluice.core.state.Registry;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.config.Scheduling;
import sluice.model.event.Event;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Run;
import sluice.model.responsive.LongestWait;
import sluice.model.responsive.RecentRuns;

/** Keeps what the policy needs of finished jobs. It is kept as entries, so it is committed with the job's end. */
public final class Learning {
    private Learning() {}

    public static void from(Turn turn, Job ended) {
        Run run = ended.run();
        if (run == null || turn.config().scheduling().policy() != Scheduling.Policy.RESPONSIVE) return;
        if (ranItsCourse(ended.state())) {
            var sample = RecentRuns.Sample.of(ended, ended.elapsed(turn.now()).toSeconds());
            turn.emit(new Event.EntrySaved(
                    recentRuns(turn.cluster(), ended.owner().uid()).plus(sample)));
        }
        noteWait(turn, ended, run);
    }

    static RecentRuns recentRuns(Snapshot cluster, int uid) {
        RecentRuns saved = cluster.registry().get(RecentRuns.class, RecentRuns.keyOf(uid));
        return saved != null && saved.uid() == uid ? saved : new RecentRuns(uid, List.of());
    }

    static double longestWaitSeconds(Snapshot cluster, String partition, Instant now) {
        LongestWait saved = cluster.registry().get(LongestWait.class, partition);
        return saved == null ? 0 : saved.secondsAt(now);
    }

    /** A run that the cluster broke off says nothing about the user's next. */
    private static boolean ranItsCourse(JobState state) {
        return switch (state) {
            case NODE_FAIL, BOOT_FAIL, PREEMPTED, REQUEUED -> false;
            default -> true;
        };
    }

    private static void noteWait(Turn turn, Job ended, Run run) {
        ArrayPart array = ended.array();
        Instant eligible = ended.eligible();
        // The tasks of an array wait mostly for each other.
        if (eligible == null
                || (array != null && array.indices().first() != array.shape().min())) return;
        long waited =
                Math.min(run.started().getEpochSecond() - eligible.getEpochSecond(), LongestWait.MAX_WAIT.toSeconds());
        String partition = run.allocation().partition();
        if ((double) waited <= longestWaitSeconds(turn.cluster(), partition, turn.now())) return;
        Registry known = turn.cluster().registry();
        for (LongestWait other : known.all(LongestWait.class)) {
            if (turn.cluster().partition(other.partition()) == null) turn.emit(new Event.EntryDeleted(other));
        }
        turn.emit(new Event.EntrySaved(new LongestWait(partition, waited, turn.now())));
    }
}
