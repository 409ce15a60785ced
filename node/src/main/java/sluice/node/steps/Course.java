package sluice.node.steps;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.FileAlreadyExistsException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeReport.StepEnded;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;
import sluice.node.spool.Claim;
import sluice.node.spool.StepPlace;

/**
 * Takes one step on one node to its end. It asks the spool how things stand, and launches, follows or gives up
 * accordingly; so a first launch, a repeated one and an adoption all take the same path. One thread advances it, and any
 * may stop it.
 */
public final class Course {
    private static final System.Logger LOG = System.getLogger(Course.class.getName());

    /** A launch that leaves no claim has run nothing, so it is safe to try again. */
    private static final int MAX_LAUNCHES = 5;

    /** After this long, a job that can be requeued is, so that its time limit does not pass while it waits. */
    private static final Duration ROOM_PATIENCE = Duration.ofSeconds(10);

    private static final ExitStatus NOT_STARTED = new ExitStatus(1, 0);

    private final StepPlace place;
    private final Means means;
    private final boolean launchable;
    private final InstantSource clock;
    private final AtomicReference<@Nullable StopCause> stop = new AtomicReference<>();
    private int launches;
    private @Nullable Instant withoutRoomSince;
    private String refusal = "The node's launcher kept dying";

    /** The step's claim and its supervisor. Those that return an exit record return null if they saw none. */
    public interface Means {
        Claim inspect() throws IOException;

        /** Starts a supervisor, which runs nothing unless it is the first to claim the step, and follows it. */
        @Nullable
        StepEnded launch() throws IOException;

        /** Follows the supervisor that holds the claim. */
        @Nullable
        StepEnded follow();

        /** Whether the spool is too full for a launch. Asked only after one has failed. */
        default boolean lacksRoom() {
            return false;
        }

        default boolean isRequeuedIfLost() {
            return false;
        }

        /** Throws {@link FileAlreadyExistsException} if the step has a claim. */
        void claimAsStopped(StopCause cause, Instant now) throws IOException;

        /** Kills what its dead supervisor has left. */
        void clearUp() throws IOException;
    }

    /** It is {@code launchable} if this agent has the order to launch it. */
    public Course(StepPlace place, Means means, boolean launchable, InstantSource clock) {
        this.place = place;
        this.means = means;
        this.launchable = launchable;
        this.clock = clock;
    }

    /** From now on it is not launched. The first cause stands. */
    public void stop(StopCause cause) {
        stop.compareAndSet(null, cause);
    }

    public @Nullable StopCause stoppedFor() {
        return stop.get();
    }

    /** Why the last launch came to nothing. */
    public void refused(String why) {
        refusal = why;
    }

    /** Returns the step's end, or null if this has to be called again. */
    public @Nullable StepEnded advance() {
        Claim claim;
        try {
            // A first launch need not look, since its supervisor will.
            claim = launchable && launches == 0 && stoppedFor() == null ? new Claim.Absent() : means.inspect();
        } catch (IOException failure) {
            LOG.log(Level.WARNING, "Cannot read the claim of " + place + ", and will try again: " + failure);
            return null;
        }
        return switch (claim) {
            case Claim.Ended(StepEnded report) -> report;
            case Claim.Absent _ -> launchUnlessStopped();
            case Claim.Held _ -> means.follow();
            case Claim.Lost _ -> lost();
        };
    }

    private @Nullable StepEnded launchUnlessStopped() {
        StopCause cause = stoppedFor();
        if (cause != null) return neverRun(cause);
        if (!launchable) return lost();
        if (launches > 0 && means.lacksRoom()) return awaitRoom();
        if (++launches > MAX_LAUNCHES)
            return new StepEnded(place.node(), place.key(), clock.instant(), NOT_STARTED, Usage.NONE, null, refusal);
        try {
            return means.launch();
        } catch (IOException | RuntimeException failure) {
            refused(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
            return null;
        }
    }

    /** A full spool is not the job's fault, so the launches that it cost do not count. */
    private @Nullable StepEnded awaitRoom() {
        launches = 1;
        Instant now = clock.instant();
        if (withoutRoomSince == null) withoutRoomSince = now;
        if (!means.isRequeuedIfLost() || now.isBefore(withoutRoomSince.plus(ROOM_PATIENCE))) return null;
        String remark = "The spool of node " + place.node() + " could not be written, so the job did not start.";
        return new StepEnded(
                place.node(), place.key(), now, NOT_STARTED, Usage.NONE, StopCause.LOST, null, remark, false);
    }

    private @Nullable StepEnded neverRun(StopCause cause) {
        Instant now = clock.instant();
        try {
            means.claimAsStopped(cause, now);
        } catch (FileAlreadyExistsException claimedAfterAll) {
            return null;
        } catch (IOException failure) {
            LOG.log(Level.WARNING, "Cannot record that " + place + " was stopped: " + failure);
        }
        return StepEnded.without(place.node(), place.key(), now, cause);
    }

    private StepEnded lost() {
        LOG.log(Level.WARNING, "The supervisor of " + place + " is gone, and left no exit record");
        try {
            means.clearUp();
        } catch (IOException failure) {
            LOG.log(Level.WARNING, "Cannot clear up after " + place + ": " + failure);
        }
        return StepEnded.without(place.node(), place.key(), clock.instant(), StopCause.LOST);
    }
}
