package sluice.core.priority;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.core.accounts.Office.caller;
import static sluice.core.accounts.Office.charged;
import static sluice.core.accounts.Office.cpus;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.core.accounts.Office;
import sluice.model.account.Qos;
import sluice.model.command.Action;
import sluice.model.command.JobUpdateBuilder;
import sluice.model.config.ClusterConfig;
import sluice.model.config.SlurmConf;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.Standing;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

class RanksTest {
    private static final JobSpec WHOLE_CLUSTER = Story.spec(Story.wholeNodes(2), 600);

    @Test
    void withoutWeightsJobsGoByNiceAndThenByArrival() {
        var office = new Office();
        office.submit("ada", WHOLE_CLUSTER);
        office.submit("ada", WHOLE_CLUSTER.withNice(2_000_000));
        office.submit("bob", WHOLE_CLUSTER.withNice(1_000_000));
        office.submit("ada", WHOLE_CLUSTER);
        office.submit("bob", WHOLE_CLUSTER);
        assertSame(Ranks.ARRIVAL, office.story.view().ranks());
        assertEquals(List.of(1, 4, 5, 3, 2), order(office));
    }

    @Test
    void topPassesTheOwnersJobsAndNoOneAheadOfThose() {
        for (String weights : List.of("", "PriorityWeightAge=100000")) {
            var office = new Office(weights, "SchedulerParameters=enable_user_top");
            for (String user : List.of("cy", "bob", "ada", "bob", "ada", "ada")) {
                office.submit(user, WHOLE_CLUSTER);
                office.story.pass(Duration.ofMinutes(10));
            }
            assertEquals(List.of(), office.story.control(caller("ada"), "6", new Action.Top()));
            office.restart();
            assertEquals(List.of(1, 2, 6, 3, 4, 5), order(office), weights);
        }
    }

    @Test
    void topMakesUpForALowerPriority() {
        var office = new Office("PriorityWeightQOS=1000");
        office.save(Qos.named("high").withPriority(5));
        office.submit("bob", WHOLE_CLUSTER);
        office.submit("ada", charged(WHOLE_CLUSTER, null, "high"));
        office.submit("ada", WHOLE_CLUSTER);
        assertEquals(List.of(Code.ACCESS_DENIED), office.story.control(caller("ada"), "3", new Action.Top()));
        office.story.control(Story.ROOT, "3", new Action.Top());
        assertEquals(List.of(1, 3, 2), order(office));
    }

    @Test
    void onlyAnAdministratorFixesAPriority() {
        var office = new Office("PriorityWeightJobSize=1000");
        for (int i = 0; i < 4; i++) office.submit("ada", WHOLE_CLUSTER);
        var raise = new Action.Update(JobUpdateBuilder.builder().priority(5000L).build());
        assertEquals(List.of(Code.ACCESS_DENIED), office.story.control(caller("ada"), "4", raise));
        assertThrows(
                Refused.class,
                () -> office.submit("ada", WHOLE_CLUSTER.withStanding(Standing.ORDINARY.withPriority(5000))));
        office.story.control(Story.ROOT, "3,4", raise);
        office.story.control(Story.ROOT, "3", new Action.Release());
        assertEquals(List.of(1, 4, 2, 3), order(office));
    }

    @Test
    void usersWithoutAssociationsTakeTurnsByTheirUsage() {
        var office = new Office("PriorityWeightFairshare=10000");
        for (String user : List.of("ada", "ada", "ada", "bob", "bob"))
            office.submit(user, charged(WHOLE_CLUSTER, "new" + office.cluster().lastJobId(), null));
        assertEquals(List.of(1, 4, 2, 5, 3), order(office));
    }

    @Test
    void ageOvertakesAHigherQosUntilItIsFull() {
        for (int weight : List.of(400, 1100)) {
            var office = new Office("PriorityWeightAge=1000", "PriorityMaxAge=60", "PriorityWeightQOS=" + weight);
            office.save(Qos.named("high").withPriority(5));
            office.submit("ada", WHOLE_CLUSTER);
            office.submit("ada", WHOLE_CLUSTER);
            office.story.pass(Duration.ofHours(5));
            office.submit("bob", charged(WHOLE_CLUSTER, null, "high"));
            assertEquals(weight < 1000 ? List.of(1, 2, 3) : List.of(1, 3, 2), order(office));
        }
    }

    @Test
    void aHeldJobDoesNotAge() {
        var office = new Office("PriorityWeightAge=100000");
        for (int i = 0; i < 3; i++) office.submit("ada", WHOLE_CLUSTER);
        office.story.control(caller("ada"), "2", new Action.PutOnHold(true));
        office.story.pass(Duration.ofHours(1));
        office.story.control(caller("ada"), "2", new Action.Release());
        assertEquals(List.of(1, 3, 2), order(office));
    }

    /** Slurm 22.05 gave this job 4920 on such a cluster. */
    @Test
    void theFactorsAddUpAsSlurmsDo() {
        ClusterConfig config = SlurmConf.parse("slurm.conf", Text.encode("""
                PriorityWeightAge=1000
                PriorityWeightFairshare=10000
                PriorityWeightJobSize=1000
                PriorityWeightPartition=1000
                PriorityWeightQOS=2000
                PriorityWeightAssoc=500
                PriorityWeightTRES=cpu=1000,mem=2000
                DefMemPerCPU=100
                NodeName=n1 CPUs=4 RealMemory=8000
                NodeName=n3 CPUs=4 RealMemory=16000
                PartitionName=main Nodes=ALL Default=YES
                PartitionName=short Nodes=n1 PriorityJobFactor=4
                """), _ -> {
                    throw new AssertionError();
                })
                .config();
        var office = new Office(config);
        office.account("lab", "root", each -> each.withShares(3));
        office.user("ada", "lab", each -> each.withPriority(7L));
        office.user("bob", "lab", each -> each);
        office.submit("ada", WHOLE_CLUSTER);
        office.story.pass(Duration.ofMinutes(1));
        Job job = office.story.job(office.submit("ada", cpus(3)));
        assertEquals(4920, Ranks.of(office.cluster(), office.story.now).shown(job));
    }

    /** The ids in the order in which they run, one at a time, each for a minute longer than the last. */
    private static List<Integer> order(Office office) {
        var order = new ArrayList<Integer>();
        while (!office.cluster().jobs().isEmpty()) {
            JobId running = office.cluster().jobs().stream()
                    .filter(job -> job.run() != null)
                    .findFirst()
                    .orElseThrow()
                    .id();
            order.add(running.value());
            office.story.pass(Duration.ofMinutes(order.size()));
            office.story.exit(running, 0);
        }
        return order;
    }
}
