package sluice.controller;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.model.job.Hold;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobRef;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Phase;
import sluice.model.job.Work;
import sluice.model.user.User;

class AttendanceTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final JobRef JOB = JobRef.parse("1");

    private final Attendance attendance = new Attendance();

    private void track(boolean attended) {
        attendance.track(JobBuilder.builder()
                .id(JOB.id())
                .owner(new User(1000, "ada", 1000, "lab"))
                .spec(JobSpec.plain("shell", new Origin("host", "/", "salloc", 1), new Work.Interactive(attended)))
                .phase(new Phase.Pending(Hold.NONE))
                .build());
    }

    private List<JobRef> overdueAt(int seconds) {
        return attendance.sweep(START.plusSeconds(seconds), Duration.ZERO).stream()
                .map(Attendance.Overdue::work)
                .toList();
    }

    @Test
    void workIsAbandonedOnlyAfterAWholeGraceWithoutItsCommand() {
        track(true);
        assertEquals(List.of(), overdueAt(0));
        try (var _ = attendance.lease(JOB)) {
            assertEquals(List.of(), overdueAt(1_000));
        }
        assertEquals(List.of(), overdueAt(2_000));
        assertEquals(List.of(), overdueAt(2_029));
        assertEquals(List.of(JOB), overdueAt(2_030));
    }

    @Test
    void anAllocationWithNoShellNeedsNoCommand() {
        track(false);
        assertEquals(List.of(), overdueAt(0));
        assertEquals(List.of(), overdueAt(1_000));
    }
}
