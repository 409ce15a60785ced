package sluice.sim.replay;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.sim.replay.Traces.line;
import static sluice.sim.replay.Traces.replay;
import static sluice.sim.replay.Traces.waits;

import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import sluice.model.config.Scheduling.Policy;
import sluice.sim.report.Figures;

class ReplayTest {
    private static final int CPUS = 32;

    @Test
    void easyStartsEveryJobWhenTheTextbookDoes() {
        for (int seed = 1; seed <= 4; seed++) {
            int cpus = 3 << (2 * seed);
            JobLog log = Traces.busy(seed, 400, cpus);
            assertEquals(TextbookEasy.waits(log.jobs(), cpus), waits(replay(log, cpus, Policy.EASY)), "seed " + seed);
        }
    }

    @Test
    void oneSecondOfALimitDecidesWhetherAJobIsBackfilled() {
        String blocked = line(1, 0, 100, 3, 100, 1) + line(2, 1, 10, 4, 10, 1);
        assertEquals(List.of(0L, 99L, 0L), waitsOnFour(blocked + line(3, 2, 50, 1, 98, 1), Policy.EASY));
        assertEquals(List.of(0L, 99L, 108L), waitsOnFour(blocked + line(3, 2, 50, 1, 99, 1), Policy.EASY));
    }

    @Test
    void easyLetsABackfilledJobDelayTheSecondInLineAndConservativeDoesNot() {
        String trace = line(1, 0, 100, 3, 100, 1)
                + line(2, 0, 100, 2, 100, 1)
                + line(3, 0, 100, 4, 100, 1)
                + line(4, 0, 500, 1, 500, 1);
        assertEquals(List.of(0L, 100L, 500L, 0L), waitsOnFour(trace, Policy.EASY));
        assertEquals(List.of(0L, 100L, 200L, 300L), waitsOnFour(trace, Policy.CONSERVATIVE));
    }

    @Test
    void everyPolicyRunsEveryJobWithinTheMachine() {
        JobLog log = Traces.busy(5, 500, CPUS);
        for (Policy policy : Policy.values()) {
            Schedule schedule = replay(log, CPUS, policy);
            assertEquals(
                    log.jobs(),
                    schedule.jobs().stream().map(Schedule.Served::job).toList());
            var changes = new TreeMap<Long, Long>();
            for (Schedule.Served job : schedule.jobs()) {
                assertTrue(job.waited() >= 0 && job.ran() == job.job().run());
                changes.merge(job.started(), job.cpus(), Long::sum);
                changes.merge(job.ended(), -job.cpus(), Long::sum);
            }
            long busy = 0;
            for (long change : changes.values()) {
                busy += change;
                assertTrue(busy <= CPUS, policy.name());
            }
        }
    }

    @Test
    void responsiveLowersSlowdownAndKeepsTheLongestWaitNearEasys() {
        for (int seed = 6; seed <= 7; seed++) {
            JobLog log = Traces.busy(seed, 1500, CPUS);
            Figures easy = Figures.of(replay(log, CPUS, Policy.EASY));
            Figures responsive = Figures.of(replay(log, CPUS, Policy.RESPONSIVE));
            String both = easy + " against " + responsive;
            assertTrue(responsive.slowdown() < 0.8 * easy.slowdown(), both);
            assertTrue(responsive.longestWait() < 1.5 * (double) easy.longestWait(), both);
        }
    }

    @Test
    void responsiveNeverSeesARunTimeInAdvance() {
        JobLog log = Traces.busy(8, 500, CPUS);
        List<Schedule.Served> first = replay(log, CPUS, Policy.RESPONSIVE).jobs();
        long moment = log.jobs().get(400).submitted();
        List<LoggedJob> otherFuture = first.stream()
                .map(served -> {
                    LoggedJob job = served.job();
                    long run = served.ended() <= moment ? job.run() : Math.max(1, moment + 1 - served.started());
                    return new LoggedJob(job.number(), job.owner(), job.spec(), job.submitted(), run);
                })
                .toList();
        List<Schedule.Served> second = replay(new JobLog("", otherFuture, List.of()), CPUS, Policy.RESPONSIVE)
                .jobs();
        assertEquals(startsUntil(moment, first), startsUntil(moment, second));
    }

    private static List<Long> startsUntil(long moment, List<Schedule.Served> jobs) {
        return jobs.stream().map(job -> Math.min(job.started(), moment + 1)).toList();
    }

    private static List<Long> waitsOnFour(String trace, Policy policy) {
        return waits(replay(Traces.read(trace).prepare(4), 4, policy));
    }
}
