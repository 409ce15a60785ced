package sluice.web.dashboard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import sluice.model.dependency.Dependency;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Origin;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.user.User;

class LedgerTest {
    private static final long HOUR = 3600;
    private static final Instant NOW = at(12.5);

    private final Ledger ledger =
            new Ledger(new long[] {10 * HOUR, 11 * HOUR, 12 * HOUR, NOW.getEpochSecond()}, Resource.CPUS);

    @Test
    void aJobCountsInEachSliceForTheTimeThatItRanThere() {
        add(9, at(11.5), Duration.ZERO);
        add(11.75, null, Duration.ZERO);
        assertEquals(List.of(4.0, 3.0, 4.0, 4.0), means());
        assertEquals(9, ledger.hours(Resource.CPUS));
        assertEquals(4.5, ledger.hours(Resource.MEMORY));
        assertEquals(HOUR, ledger.meanWaitSeconds());
    }

    @Test
    void aSuspensionIsTakenOffEvenly() {
        add(10, at(12), Duration.ofHours(1));
        assertEquals(List.of(2.0, 2.0, 0.0, 0.0), means());
    }

    @Test
    void aPeriodsSlicesLieOnRoundTimesAndNoneIsEmpty() {
        for (Instant now : List.of(at(1000), at(1000).plusSeconds(1))) {
            long[] edges = Period.WEEK.edges(now);
            assertEquals(now.getEpochSecond(), edges[168]);
            assertEquals(now.equals(at(1000)) ? 999 * HOUR : 1000 * HOUR, edges[167]);
        }
    }

    private List<Double> means() {
        return IntStream.range(0, 4).mapToObj(ledger::meanFrom).toList();
    }

    /** With 4 CPUs and 2 GiB, after an hour's wait. */
    private void add(double startHour, @Nullable Instant end, Duration suspended) {
        var allocation = new Allocation("main", List.of(new NodeShare("n1", 1, 4, 2048, List.of())));
        Run run = Run.starting(allocation, at(startHour)).withSuspendedFor(suspended);
        Job job = JobBuilder.builder()
                .id(new JobId(1))
                .owner(new User(1, "ada", 1, "users"))
                .spec(JobSpec.plain("job", new Origin("login", "/", "salloc", 1), new Work.Interactive(false)))
                .dependency(Dependency.NONE)
                .submitted(at(startHour - 1))
                .eligible(at(startHour - 1))
                .phase(end == null ? new Phase.Running(run) : new Phase.Ended(run, Ending.of(JobState.COMPLETED, end)))
                .build();
        ledger.add(job, run, NOW);
    }

    private static Instant at(double hour) {
        return Instant.ofEpochSecond((long) (hour * HOUR));
    }
}
