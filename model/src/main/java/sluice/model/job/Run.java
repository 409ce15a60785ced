package sluice.model.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.resource.Allocation;

/**
 * What a job has once it has started.
 *
 * @param suspendedFor the length of the suspensions that are over, which does not count against its limit
 * @param stepsMade numbered steps so far, and so the next one's number
 * @param worstStep the worst exit status of its numbered steps: Slurm's DerivedExitCode
 * @param stepTrouble the first cause that one of those has given
 * @param noticesGiven kept so that a restart gives none twice
 * @param leaving nodes of its allocation that it gives up as soon as their steps have ended
 * @param awaiting what has to happen before it can have a step; {@code started} is set anew when it has
 */
@RecordBuilder
public record Run(
        Allocation allocation,
        Instant started,
        Duration suspendedFor,
        int stepsMade,
        int transfersMade,
        ExitStatus worstStep,
        @Nullable String stepTrouble,
        Set<Notice> noticesGiven,
        Set<String> leaving,
        Set<Awaited> awaiting,
        @Nullable Preempted preempted)
        implements RunBuilder.With {

    public static Run starting(Allocation allocation, Instant now) {
        return new Run(
                allocation, now, Duration.ZERO, 0, 0, ExitStatus.SUCCESS, null, Set.of(), Set.of(), Set.of(), null);
    }

    public boolean configuring() {
        return !awaiting.isEmpty();
    }

    /** Its allocation without the nodes that are leaving. */
    public Allocation staying() {
        return new Allocation(
                allocation.partition(),
                allocation.shares().stream()
                        .filter(share -> !leaving.contains(share.node()))
                        .toList());
    }

    /**
     * The notice that it must give way.
     *
     * @param by the job that needs its room, as users see its id
     * @param requeue it is to run again
     */
    public record Preempted(String by, Instant at, Instant graceEnds, boolean requeue) {}

    public enum Awaited {
        /** Power saving has yet to turn some of them on. */
        NODES,
        CONTROLLER_PROLOG
    }

    /** What a job may ask to be told as its time runs out. */
    public enum Notice {
        WARNING_SIGNAL,
        MAIL_AT_50,
        MAIL_AT_80,
        MAIL_AT_90
    }
}
