package sluice.core.reservation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.core.Story.ADA;
import static sluice.core.Story.ROOT;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.core.explain.Diagnosing;
import sluice.model.command.Command;
import sluice.model.config.Enforcement;
import sluice.model.gres.Licence;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Labels;
import sluice.model.job.Reason;
import sluice.model.query.Diagnosis;
import sluice.model.query.Shortage;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.reservation.Audience;
import sluice.model.reservation.Reservation;
import sluice.model.reservation.Reservation.Flag;
import sluice.model.resource.Resources;

class ReservationTest {
    private final Story story = new Story();

    @Test
    void beforeMaintenanceOnlyJobsThatEndInTimeStart() {
        create(on("maint", 60, 120, "n1", "n2", "n3").withFlag(Flag.MAINT, true));
        JobId tooLong = story.submit(Story.spec(Resources.NONE, 61));
        JobId brief = story.submit(Story.spec(Resources.NONE, 60));
        assertEquals(JobState.RUNNING, story.state(brief));
        assertEquals(Reason.NODES_IN_MAINTENANCE, story.verdict(tooLong).reason());
        assertEquals(story.now.plus(Duration.ofHours(3)), story.verdict(tooLong).start());
        story.exit(brief, 0);
        story.pass(Duration.ofHours(3));
        assertEquals(JobState.RUNNING, story.state(tooLong));
        assertNull(saved("maint"));
    }

    @Test
    void itsJobsWaitForItsStartAndAreEndedOrHeldAtItsEnd() {
        create(on("course", 10, 30, "n2"));
        JobId first = submitIn("course");
        JobId second = submitIn("course");
        assertEquals(Reason.RESERVATION, story.verdict(first).reason());
        story.pass(Duration.ofMinutes(10));
        assertEquals(List.of("n2"), story.job(first).nodes());
        assertEquals(
                Code.RESERVATION_IN_USE, refusal(() -> story.execute(ROOT, new Command.DeleteReservation("course"))));
        story.restart(Story.CONFIG);
        story.pass(Duration.ofMinutes(30));
        assertEquals(JobState.TIMEOUT, story.job(first).ending().state());
        assertEquals(Reason.RESERVATION_DELETED, story.verdict(second).reason());
    }

    @Test
    void oneThatRepeatsKeepsItsHourWhenTheClocksChange() {
        Reservation friday = Reservation.named("r", Instant.parse("2030-03-29T08:00:00Z"), ZoneId.of("Europe/Berlin"));
        assertEquals(
                Instant.parse("2030-04-01T07:00:00Z"),
                friday.withFlag(Flag.WEEKDAY, true).next().start());
    }

    @Test
    void oneThatRepeatsComesBackAndKeepsItsWaitingJobs() {
        create(on("nightly", 0, 60, "n1").withFlag(Flag.DAILY, true));
        JobId first = submitIn("nightly");
        JobId second = submitIn("nightly");
        story.pass(Duration.ofHours(1));
        story.exit(first, 0);
        assertEquals(Reason.RESERVATION, story.verdict(second).reason());
        story.pass(Duration.ofHours(23));
        assertEquals(JobState.RUNNING, story.state(second));
    }

    @Test
    void itTakesNoNodeFromAnotherOrFromARunningJobUnlessTold() {
        create(on("a", 0, 60, "n1"));
        story.submit(Story.spec(Resources.NONE.withRequiredNodes(List.of("n2")), 30));
        assertEquals(Code.RESERVATION_OVERLAP, refusal(() -> create(on("b", 59, 60, "n1"))));
        assertEquals(Code.NODES_BUSY, refusal(() -> create(on("b", 29, 60, "n2"))));
        create(on("b", 0, 10, "n2").withFlag(Flag.IGNORE_JOBS, true));
        create(on("", 0, 60).withNodeCount(1));
        assertEquals(List.of("n3"), saved("ada_1").nodes());
    }

    @Test
    void aChosenNodeThatFailsIsReplaced() {
        create(on("r", 0, 60).withNodeCount(1));
        story.execute(ROOT, new Command.UpdateNodes(List.of("n1"), Command.NodeChange.DRAIN, "fan"));
        assertEquals(List.of("n2"), saved("r").nodes());
    }

    @Test
    void onlyItsAudienceGetsIn() {
        create(on("bobs", 0, 60, "n1").withAudience(Audience.NOBODY.withUsers(List.of("-ada"))));
        assertEquals(Code.RESERVATION_ACCESS, refusal(() -> submitIn("bobs")));
        assertEquals(Code.ACCESS_DENIED, refusal(() -> story.execute(ADA, new Command.DeleteReservation("bobs"))));
    }

    @Test
    void reservedLicencesAreKeptForItsJobs() {
        List<Licence> both = Licence.parseList("solver:2");
        create(on("l", 0, 60).withLicences(both).withFlag(Flag.ANY_NODES, true));
        JobSpec spec = Story.spec(Resources.NONE.withLicences(both), 10);
        JobId outside = story.submit(spec);
        JobId inside = story.submit(spec.withLabels(Labels.NONE.withReservation("l")));
        assertEquals(List.of(JobState.PENDING, JobState.RUNNING), List.of(story.state(outside), story.state(inside)));
    }

    @Test
    void aMagneticOneDrawsInJobsThatEndInTime() {
        create(on("m", 0, 60, "n1", "n2", "n3").withFlag(Flag.MAGNETIC, true));
        JobId brief = story.submit(Story.spec(Resources.NONE, 60));
        JobId tooLong = story.submit(Story.spec(Resources.NONE, 61));
        assertEquals("m", story.job(brief).spec().labels().reservation());
        assertEquals(JobState.PENDING, story.state(tooLong));
    }

    @Test
    void aMagneticOneStopsDrawingJobsInAsItsEndNears() {
        create(on("m", 0, 60, "n1", "n2", "n3").withFlag(Flag.MAGNETIC, true));
        story.submit(Story.spec(Resources.NONE, 61));
        story.pass(Duration.ofMinutes(30));
        assertEquals(JobState.PENDING, story.state(story.submit(Story.spec(Resources.NONE, 45))));
    }

    @Test
    void oneWithPurgeCompGoesOnceItHasStoodIdle() {
        create(on("p", 0, 600, "n1").withPurgeAfter(Duration.ofMinutes(5)));
        JobId job = submitIn("p");
        story.pass(Duration.ofMinutes(20));
        story.exit(job, 0);
        story.pass(Duration.ofMinutes(1));
        story.pass(Duration.ofMinutes(4));
        assertNotNull(saved("p"));
        story.pass(Duration.ofMinutes(1));
        assertNull(saved("p"));
    }

    @Test
    void oneThatAJobWaitsForCannotBeDeleted() {
        create(on("r", 60, 60, "n1"));
        submitIn("r");
        assertEquals(Code.RESERVATION_IN_USE, refusal(() -> story.execute(ROOT, new Command.DeleteReservation("r"))));
    }

    @Test
    void withoutBackfillAJobThatWaitsForItsReservationHoldsUpNobody() {
        story.execute(ROOT, new Command.Reconfigure(Story.CONFIG.withBackfill(false), List.of()));
        create(on("r", 600, 60, "n1"));
        submitIn("r");
        assertEquals(JobState.RUNNING, story.state(story.submit(Story.spec(Resources.NONE, 5))));
    }

    @Test
    void noJobIsBlamedForAWaitThatOnlyTheCalendarCauses() {
        create(on("r", 30, 60, "n1").withFlag(Flag.MAINT, true));
        Resources onFirst = Resources.NONE.withRequiredNodes(List.of("n1"));
        story.submit(Story.spec(onFirst, 5));
        JobId inside = story.submit(Story.spec(onFirst, 60).withLabels(Labels.NONE.withReservation("r")));
        for (JobId job : List.of(story.submit(Story.spec(onFirst, 60)), inside)) {
            Diagnosis told = Diagnosing.of(story.view(), story.job(job), List.of(), story.now);
            assertEquals(Shortage.CALENDAR, told.shortage());
            assertEquals(List.of(), told.inTheWay());
        }
    }

    @Test
    void whereAccountsAreEnforcedItNamesOnlyThoseThatExist() {
        story.restart(Story.CONFIG.withEnforcement(Enforcement.NONE.withAssociations(true)));
        Reservation asked = on("r", 0, 60, "n1");
        assertEquals(
                Code.INVALID_ACCOUNT,
                refusal(() -> create(asked.withAudience(Audience.NOBODY.withAccounts(List.of("typo"))))));
        create(asked.withAudience(Audience.NOBODY.withAccounts(List.of("root"))));
    }

    private Reservation on(String name, int inMinutes, int minutes, String... nodes) {
        return Reservation.named(name, story.now.plus(Duration.ofMinutes(inMinutes)), ZoneOffset.UTC)
                .withLength(Duration.ofMinutes(minutes))
                .withNodes(List.of(nodes))
                .withFlag(Flag.SPEC_NODES, nodes.length > 0)
                .withAudience(Audience.NOBODY.withUsers(List.of("ada")));
    }

    private void create(Reservation reservation) {
        story.execute(ROOT, new Command.SaveReservation(reservation, true));
    }

    private Reservation saved(String name) {
        return story.view().cluster().registry().get(Reservation.class, name);
    }

    private JobId submitIn(String name) {
        return story.submit(Story.spec(Story.wholeNodes(1), 600).withLabels(Labels.NONE.withReservation(name)));
    }

    private static Code refusal(Runnable action) {
        return assertThrows(Refused.class, action::run).refusal().code();
    }
}
