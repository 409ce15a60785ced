package sluice.node.steps;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.node.NodeReport.StepEnded;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;
import sluice.node.spool.Claim;
import sluice.node.spool.StepPlace;

/** A launch on a full spool. */
class CourseTest implements Course.Means {
    private static final StepPlace PLACE = new StepPlace("n1", new StepKey(new JobId(1), 0, StepId.BATCH));
    private static final StepEnded RAN =
            new StepEnded("n1", PLACE.key(), Instant.EPOCH, ExitStatus.SUCCESS, Usage.NONE, null, null);

    private Instant now = Instant.EPOCH;
    private boolean full = true;
    private boolean requeued;
    private final Course course = new Course(PLACE, this, true, () -> now);

    @Test
    void aJobThatCannotBeRequeuedWaitsForAsLongAsItTakes() {
        for (int hour = 0; hour < 24; hour++, now = now.plusSeconds(3600)) assertNull(course.advance());
        full = false;
        assertEquals(RAN, course.advance());
    }

    @Test
    void oneThatCanIsGivenBackWithTheCause() {
        requeued = true;
        for (int tries = 0; tries < 20; tries++) assertNull(course.advance());
        now = now.plusSeconds(10);
        StepEnded end = course.advance();
        assertEquals(StopCause.LOST, end.stoppedFor());
        assertTrue(end.remark().contains("spool of node n1"), end.remark());
    }

    @Test
    void oneThatWaitsCanBeCancelled() {
        for (int tries = 0; tries < 2; tries++) assertNull(course.advance());
        course.stop(StopCause.CANCELLED);
        assertEquals(StopCause.CANCELLED, course.advance().stoppedFor());
    }

    @Override
    public Claim inspect() {
        return new Claim.Absent();
    }

    @Override
    public StepEnded launch() throws IOException {
        write();
        return RAN;
    }

    @Override
    public StepEnded follow() {
        throw new AssertionError("nothing was claimed");
    }

    @Override
    public boolean lacksRoom() {
        return full;
    }

    @Override
    public boolean isRequeuedIfLost() {
        return requeued;
    }

    @Override
    public void claimAsStopped(StopCause cause, Instant at) throws IOException {
        write();
    }

    @Override
    public void clearUp() {
        throw new AssertionError("nothing ran");
    }

    private void write() throws IOException {
        if (full) throw new IOException("No space left on device");
    }
}
