package sluice.core.priority;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.core.accounts.Office.charged;
import static sluice.core.accounts.Office.cpus;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.core.accounts.Office;
import sluice.model.account.Amounts;
import sluice.model.account.Association;
import sluice.model.account.Billing;
import sluice.model.account.Qos;
import sluice.model.config.ClusterConfig;
import sluice.model.job.JobId;
import sluice.model.node.NodeReport;
import sluice.model.resource.Resources;
import sluice.model.resource.Totals;
import sluice.model.text.Text;

class ShareTreeTest {
    private static final double SHOWN = 1e-6;

    private final Office office = new Office("PriorityDecayHalfLife=0", "PriorityUsageResetPeriod=MONTHLY");

    @Test
    void everyUserOfTheAccountThatIsOwedMoreRanksHigher() {
        office.account("band", "root", each -> each.withShares(500));
        office.account("solo", "root", each -> each.withShares(500));
        Map.of("ada", 301, "bob", 102, "cy", 37, "dee", 236)
                .forEach((user, seconds) -> spend(user, "band", 25, seconds));
        spend("eve", "solo", 1, 554);
        assertEquals(500 / 1001.0 / (676 / 1230.0), office.share("band", "").levelFairShare(), SHOWN);
        assertEquals(4.567568, office.share("band", "cy").levelFairShare(), SHOWN);
        assertEquals(0.244715, office.share("band", "ada").normalUsage(), SHOWN);
        assertEquals(
                List.of(6, 5, 4, 3, 2, 1),
                ranks(6, "root/root", "solo/eve", "band/cy", "band/bob", "band/dee", "band/ada"));
    }

    @Test
    void equalUsersShareARankAndEqualAccountsPoolTheirUsers() {
        office.account("one", "root", each -> each);
        office.account("two", "root", each -> each);
        spend("ada", "one", 1, 10);
        spend("bob", "one", 1, 90);
        spend("cy", "two", 1, 50);
        spend("dee", "two", 1, 50);
        spend("eve", "root", 1, 100);
        assertEquals(
                List.of(6, 5, 5, 3, 3, 1),
                ranks(6, "root/root", "root/eve", "one/ada", "two/cy", "two/dee", "one/bob"));
    }

    @Test
    void theUsersOfAnAccountThatSharesItsParentsCompeteWithItsSiblings() {
        office.account("folder", "root", each -> each.withShares(Association.PARENT_SHARES));
        spend("ada", "folder", 1, 10);
        spend("bob", "root", 1, 20);
        spend("cy", "folder", 1, 30);
        assertEquals(List.of(3, 2, 1), ranks(4, "folder/ada", "root/bob", "folder/cy"));
    }

    @Test
    void usageAccruesWhileAJobRunsAndHalvesEachHalfLife() {
        var site = new Office("PriorityDecayHalfLife=60");
        JobId job = site.submit("ada", cpus(2));
        site.story.pass(Duration.ofMinutes(30));
        site.restart();
        site.story.pass(Duration.ofMinutes(30));
        double afterAnHour = 2 * 3600 / Math.log(2) / 2;
        assertEquals(afterAnHour, site.usage("ada", "ada"), SHOWN);
        site.story.exit(job, 0);
        site.story.pass(Duration.ofHours(2));
        assertEquals(afterAnHour / 4, site.usage("ada", "ada"), SHOWN);
    }

    @Test
    void aJobThatEndedWhileTheControllerWasAwayIsChargedOnlyUntilThen() {
        JobId job = office.submit("ada", cpus(2));
        office.story.pass(Duration.ofSeconds(10));
        NodeReport.StepEnded late = office.story.exitOf(job.toString(), 0);
        office.story.pass(Duration.ofHours(1));
        office.story.hear(late);
        assertEquals(20, office.usage("ada", "ada"), SHOWN);
    }

    @Test
    void aResetClearsUsageButNotWhatRunsOnAfterIt() {
        office.spend("bob", cpus(1), Duration.ofHours(1));
        office.submit("ada", Story.spec(Resources.NONE));
        office.story.pass(Duration.between(office.story.now, Instant.parse("2030-02-01T00:00:07Z")));
        assertEquals(7, office.usage("root", ""), SHOWN);
    }

    /** The jobs of the example in Slurm's guide to multifactor priority. */
    @Test
    void aJobIsBilledByItsPartitionsWeightsAndItsQosFactor() {
        String weights = "PartitionName=billed Nodes=n1 TRESBillingWeights=CPU=1.0,Mem=0.25G";
        assertEquals(List.of(16.0, 16.25, 31.0), billed(Office.config(weights)));
        assertEquals(List.of(15.0, 16.0, 16.0), billed(Office.config(weights, "PriorityFlags=MAX_TRES")));
        office.save(Qos.named("double").withUsageFactor(2));
        office.spend("ada", charged(cpus(3), null, "double"), Duration.ofSeconds(10));
        assertEquals(60, office.usage("ada", "ada"), SHOWN);
    }

    private static List<Double> billed(ClusterConfig config) {
        return Stream.of(
                        new Totals(1, 1, 1, 60 << 10, List.of()),
                        new Totals(1, 1, 16, 1 << 10, List.of()),
                        new Totals(1, 1, 16, 60 << 10, List.of()))
                .map(job -> Billing.size(job, List.of(), config.partitions().getLast(), config)
                        .get(Amounts.BILLING))
                .toList();
    }

    private void spend(String user, String account, int shares, int seconds) {
        office.user(user, account, each -> each.withShares(shares));
        office.spend(user, cpus(1), Duration.ofSeconds(seconds));
    }

    private List<Integer> ranks(int users, String... members) {
        return Stream.of(members)
                .map(member -> Text.split(member, '/'))
                .map(member -> (int) Math.round(
                        office.share(member.getFirst(), member.getLast()).factor() * users))
                .toList();
    }
}
