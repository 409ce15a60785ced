package sluice.core.limits;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.core.accounts.Office.charged;
import static sluice.core.accounts.Office.cpus;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.core.accounts.Office;
import sluice.model.account.Cap;
import sluice.model.account.Limit;
import sluice.model.account.Qos;
import sluice.model.command.Action;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.refusal.Refused;

/** Holds the ledger's running counts against a count from nothing, which knows no more than the limits' meaning. */
class RecountTest {
    private static final List<String> USERS = List.of("ada", "bob", "cy");
    private static final List<String> ACCOUNTS = List.of("top", "left", "right");
    private static final int SEEDS = Integer.getInteger("seeds", 10);
    private static final int STEPS = 60;

    /** A limit, and the jobs that count against it beside any one job. */
    private record Rule(long most, ToLongFunction<Job> size, Predicate<Job> binds, BiPredicate<Job, Job> together) {
        long inUse(Job job, List<Job> running) {
            return running.stream()
                    .filter(other -> binds.test(other) && together.test(job, other))
                    .mapToLong(size)
                    .sum();
        }
    }

    @Test
    void noLimitIsPassedNoJobIsHeldWithoutCauseAndUsageAddsUp() {
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                play(new Random(seed));
            } catch (AssertionError failure) {
                throw new AssertionError("seed " + seed, failure);
            }
        }
    }

    private static void play(Random random) {
        var office = Office.unconfigured("PriorityDecayHalfLife=0", "PriorityUsageResetPeriod=YEARLY");
        List<Rule> rules = setUp(office, random);
        long mostSubmitted =
                office.directory().root().caps().of(Limit.GRP_SUBMIT).getFirst().value();
        double cpuSeconds = 0;
        for (int step = 0; step < STEPS; step++) {
            List<Job> live = office.cluster().jobs().stream().toList();
            Job job = live.isEmpty() ? null : live.get(random.nextInt(live.size()));
            int action = job == null ? 0 : random.nextInt(10);
            if (action < 4) {
                submit(
                        office,
                        random,
                        mostSubmitted
                                - live.stream()
                                        .filter(each -> each.ending() == null)
                                        .mapToLong(Job::count)
                                        .sum());
            } else if (action < 6 && job.run() != null) {
                office.story.exit(job.displayId(), 0);
            } else if (action == 6) {
                Action change = List.of(
                                new Action.Cancel(false),
                                new Action.Requeue(false),
                                new Action.Suspend(),
                                new Action.Resume())
                        .get(random.nextInt(4));
                office.story.control(Story.ROOT, job.displayId(), change);
            } else if (action == 7) {
                if (random.nextBoolean()) office.restart();
                else office.save(Qos.named("unused" + step));
            } else {
                int seconds = random.nextInt(100);
                cpuSeconds += (double) seconds
                        * live.stream()
                                .filter(each -> each.state() == JobState.RUNNING)
                                .mapToLong(each -> each.size().cpus())
                                .sum();
                office.story.pass(Duration.ofSeconds(seconds));
            }
            check(office, rules);
            assertEquals(cpuSeconds, office.usage("root", ""), 1e-3);
        }
    }

    private static List<Rule> setUp(Office office, Random random) {
        int topCpus = 4 + random.nextInt(8);
        int leftJobs = 1 + random.nextInt(4);
        int eachJobs = 1 + random.nextInt(2);
        int userCpus = 3 + random.nextInt(5);
        office.save(office.directory().root().withCaps(Office.caps(Limit.GRP_SUBMIT, "", 8 + random.nextInt(10))));
        office.account(
                "top",
                "root",
                each -> each.withCaps(
                        Office.caps(Limit.GRP_TRES, "cpu", topCpus).with(new Cap(Limit.MAX_JOBS, "", eachJobs))));
        office.account("left", "top", each -> each.withCaps(Office.caps(Limit.GRP_JOBS, "", leftJobs)));
        office.account("right", "top", each -> each);
        office.save(Qos.named("small").withCaps(Office.caps(Limit.MAX_TRES_PER_USER, "cpu", userCpus)));
        ToLongFunction<Job> cpus = job -> job.size().cpus();
        BiPredicate<Job, Job> sameUser = (one, other) -> one.owner().equals(other.owner());
        return List.of(
                new Rule(topCpus, cpus, _ -> true, (_, _) -> true),
                new Rule(leftJobs, _ -> 1, job -> account(job).equals("left"), (_, _) -> true),
                new Rule(
                        eachJobs,
                        _ -> 1,
                        _ -> true,
                        sameUser.and((one, other) -> account(one).equals(account(other)))),
                new Rule(userCpus, cpus, job -> job.spec().labels().qos().equals("small"), sameUser));
    }

    private static void submit(Office office, Random random, long room) {
        int tasks = 1 + random.nextInt(3);
        JobSpec spec = charged(
                cpus(1 + random.nextInt(3)), ACCOUNTS.get(random.nextInt(3)), random.nextBoolean() ? "small" : null);
        boolean accepted = true;
        try {
            office.submit(USERS.get(random.nextInt(3)), spec, tasks == 1 ? null : "1-" + tasks);
        } catch (Refused _) {
            accepted = false;
        }
        assertEquals(tasks <= room, accepted);
    }

    /** The account on top is allowed so few CPUs that what it allows always fits, so only a limit can make a job wait. */
    private static void check(Office office, List<Rule> rules) {
        List<Job> running = office.cluster().jobs().stream()
                .filter(job -> job.run() != null)
                .toList();
        for (Job job : office.cluster().jobs()) {
            boolean waits = job.run() == null;
            boolean over = rules.stream()
                    .anyMatch(rule -> rule.binds().test(job)
                            && rule.inUse(job, running) + (waits ? rule.size().applyAsLong(job) : 0) > rule.most());
            assertEquals(waits, over, () -> "job " + job.displayId() + " is " + office.status(job.displayId()));
        }
    }

    private static String account(Job job) {
        return job.spec().labels().account();
    }
}
