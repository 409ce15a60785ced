package sluice.core.limits;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.core.accounts.Office.caller;
import static sluice.core.accounts.Office.caps;
import static sluice.core.accounts.Office.charged;
import static sluice.core.accounts.Office.cpus;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import sluice.core.Story;
import sluice.core.accounts.Office;
import sluice.core.accounts.Terms;
import sluice.core.explain.Diagnosing;
import sluice.model.account.Cap;
import sluice.model.account.Caps;
import sluice.model.account.Holder;
import sluice.model.account.Limit;
import sluice.model.account.Qos;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.JobUpdateBuilder;
import sluice.model.command.Reply;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Gres;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.Reason;
import sluice.model.query.Diagnosis;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.time.TimeLimit;

class LimitsTest {
    private final Office office = Office.unconfigured("PriorityDecayHalfLife=0", "PriorityUsageResetPeriod=DAILY");

    @Test
    void aLimitHoldsWithoutASlurmConfTaskByTaskAndAcrossARestart() {
        office.limitEverybody(caps(Limit.MAX_JOBS_PER_USER, "", 2));
        JobId array = office.submit("ada", cpus(1), "1-4");
        assertEquals("RUNNING", office.status(office.submit("bob", cpus(1))));
        office.restart();
        assertEquals("QOSMaxJobsPerUserLimit", office.status(array + "_3"));
        assertEquals(
                "MaxJobsPerUser for user ada in QOS normal is 2 jobs, and 2 jobs are running.",
                sentence(office, array + "_3"));
        office.story.exit(array + "_1", 0);
        assertEquals(
                List.of("RUNNING", "QOSMaxJobsPerUserLimit"),
                List.of(office.status(array + "_3"), office.status(array + "_4")));
        office.limitEverybody(Caps.NONE);
        assertEquals("RUNNING", office.status(array + "_4"));
    }

    @Test
    void aSlurmConfEnforcesOnlyWhatItSays() {
        var lax = new Office();
        lax.limitEverybody(caps(Limit.MAX_JOBS_PER_USER, "", 0));
        assertEquals("RUNNING", lax.status(lax.submit("ada", charged(cpus(1), "any", "whatever"))));

        var strict = new Office("AccountingStorageEnforce=qos");
        assertEquals(
                Code.INVALID_ACCOUNT,
                refusal(() -> strict.submit("ada", cpus(1))).code());
        strict.save(Qos.named("high"));
        strict.user("ada", "root", each -> each);
        assertEquals(
                Code.INVALID_QOS,
                refusal(() -> strict.submit("ada", charged(cpus(1), null, "high")))
                        .code());
        strict.user("ada", "root", each -> each.withQos(List.of("high")));
        assertEquals(
                "high",
                strict.story.job(strict.submit("ada", cpus(1))).spec().labels().qos());
    }

    @Test
    void anInventedAccountOrQosIsNoWayRoundALimit() {
        office.user("ada", "root", each -> each.withCaps(caps(Limit.MAX_JOBS, "", 1)));
        office.limitEverybody(caps(Limit.MAX_TRES, "cpu", 2));
        assertEquals("QOSMaxCpuPerJobLimit", office.status(office.submit("ada", charged(cpus(3), null, "invented"))));
        office.submit("ada", cpus(1));
        assertEquals("AssocMaxJobsLimit", office.status(office.submit("ada", charged(cpus(1), "invented", null))));
    }

    @Test
    void onlyAnAccountOrQosThatDoesNotExistIsWarnedOf() {
        office.account("lab", "root", each -> each);
        office.save(Qos.named("high"));
        Function<JobSpec, List<String>> warnings =
                spec -> office.submitAll("ada", new Command.Component(spec, null, Dependency.parse(""), false))
                        .warnings();
        assertEquals(List.of(), warnings.apply(charged(cpus(1), "Lab", "high")));
        assertEquals(1, warnings.apply(charged(cpus(1), "elsewhere", "high")).size());
    }

    /** The example in Slurm's guide to resource limits. */
    @Test
    void theFirstToSetALimitDecidesIt() {
        var site = new Office(Office.ENFORCING, "PartitionName=p Nodes=ALL QOS=part");
        site.save(Qos.named("part").withCaps(caps(Limit.MAX_JOBS_PER_USER, "", 3)));
        site.save(Qos.named("over")
                .withFlags(Set.of(Qos.Flag.OVER_PARTITION_QOS))
                .withCaps(caps(Limit.MAX_JOBS_PER_USER, "", 4)));
        site.user(
                "ada",
                "root",
                each -> each.withCaps(caps(Limit.MAX_JOBS, "", 1).with(new Cap(Limit.MAX_SUBMIT, "", 5))));
        JobSpec inPartition = cpus(1).withPartitions(List.of("p"));
        JobId array = site.submit("ada", inPartition, "1-4");
        assertEquals(
                List.of("RUNNING", "QOSMaxJobsPerUserLimit"),
                List.of(site.status(array + "_3"), site.status(array + "_4")));
        assertEquals("RUNNING", site.status(site.submit("ada", charged(inPartition, null, "over"))));
        assertEquals(
                "AssocMaxSubmitJobLimit: MaxSubmitJobs for user ada in account root is 5 jobs, and 5 jobs are waiting or running.",
                refusal(() -> site.submit("ada", inPartition)).cause());
    }

    @Test
    void aGroupLimitOfAnAccountBindsAllBeneathIt() {
        office.account("faculty", "root", each -> each.withCaps(caps(Limit.GRP_TRES, "cpu", 6)));
        office.account("lab", "faculty", each -> each.withCaps(caps(Limit.GRP_TRES, "cpu", 16)));
        office.submit("ada", charged(cpus(4), "faculty", null));
        JobId waiting = office.submit("bob", charged(cpus(3), "lab", null));
        assertEquals("AssocGrpCpuLimit", office.status(waiting));
        assertEquals(
                "GrpTRES for account faculty is 6 CPUs, with 4 CPUs in use; the job needs 3 CPUs more.",
                sentence(office, waiting));
        assertEquals("RUNNING", office.status(office.submit("bob", charged(cpus(2), "lab", null))));
    }

    @Test
    void aJobCountsByWhatItGetsAndNotOnlyByWhatItAsksFor() {
        office.limitEverybody(
                caps(Limit.MAX_TRES_PER_USER, "cpu", 7).with(new Cap(Limit.MAX_TRES_PER_USER, "gres/gpu:a100", 1)));
        assertEquals("QOSMaxCpuPerUserLimit", office.status(office.submit("ada", Story.spec(Story.wholeNodes(1)))));
        Resources anyTwoGpus = Resources.NONE.withGres(GresRequest.NONE.withPerNode(List.of(new Gres("gpu", null, 2))));
        assertEquals("QOSMaxGRESPerUser", office.status(office.submit("ada", Story.spec(anyTwoGpus))));
    }

    @Test
    void jobsThatShareANodeCountItOnce() {
        office.limitEverybody(caps(Limit.MAX_TRES_PER_USER, "node", 1));
        JobId first =
                office.submit("ada", cpus(4).withResources(cpus(4).resources().withRequiredNodes(List.of("n2"))));
        JobId second = office.submit("ada", cpus(4));
        assertEquals(office.story.job(first).nodes(), office.story.job(second).nodes());
        assertEquals("QOSMaxNodePerUserLimit", office.status(office.submit("ada", cpus(1))));
    }

    @Test
    void aJobTakesNodesThatAreInUseIfItMayNotHaveEnoughNewOnes() {
        var three = Office.unconfigured("NodeName=n3 CPUs=8 RealMemory=65536");
        three.limitEverybody(caps(Limit.MAX_TRES_PER_USER, "node", 2));
        three.submit("ada", Story.spec(Resources.NONE.withRequiredNodes(List.of("n3"))));
        three.submit("bob", Story.spec(Resources.NONE.withCpusPerTask(4).withRequiredNodes(List.of("n1"))));
        three.submit("eve", Story.spec(Resources.NONE.withCpusPerTask(4).withRequiredNodes(List.of("n2"))));
        JobId wide =
                three.submit("ada", Story.spec(Resources.NONE.withMinNodes(2).withMaxNodes(2)));
        assertEquals("RUNNING", three.status(wide));
        assertTrue(three.story.job(wide).nodes().contains("n3"));
    }

    @Test
    void theComponentsOfAHeterogeneousJobCountTogether() {
        office.limitEverybody(caps(Limit.GRP_TRES, "cpu", 5));
        var part = new Command.Component(cpus(3), null, Dependency.parse(""), false);
        assertEquals(
                "QOSGrpCpuLimit",
                office.status(office.submitAll("ada", part, part).id()));
    }

    @Test
    void aJobThatCanNeverRunWaitsWithAHintOrIsDenied() {
        office.limitEverybody(caps(Limit.MAX_WALL, "", 30));
        Reply.Submitted reply =
                office.submitAll("ada", new Command.Component(cpus(1), null, Dependency.parse(""), false));
        assertEquals("QOSMaxWallDurationPerJobLimit", office.status(reply.id()));
        assertEquals(1, reply.hints().size());
        office.save(office.directory().qos("normal").withFlags(Set.of(Qos.Flag.DENY_ON_LIMIT)));
        assertEquals(
                Code.ACCOUNTING_POLICY,
                refusal(() -> office.submit("ada", cpus(1))).code());
    }

    @Test
    void aJobThatNamesNoTimeGetsTheLongestThatItMayHave() {
        JobSpec wholeCluster = Story.spec(Story.wholeNodes(2));
        JobId running = office.submit("ada", wholeCluster);
        JobId earlier = office.submit("ada", wholeCluster);
        office.limitEverybody(caps(Limit.MAX_WALL, "", 30));
        assertEquals(
                List.of(TimeLimit.UNLIMITED, new TimeLimit(30), new TimeLimit(30)),
                Stream.of(running, earlier, office.submit("ada", wholeCluster))
                        .map(id -> office.story.job(id).spec().timing().limit())
                        .toList());
    }

    @Test
    void aQosMayLiftItsPartitionsLimits() {
        var site = new Office("PartitionName=small Nodes=ALL MaxTime=10 MaxNodes=1");
        site.save(Qos.named("long").withFlags(Set.of(Qos.Flag.PARTITION_TIME_LIMIT, Qos.Flag.PARTITION_MAX_NODES)));
        JobSpec spec = Story.spec(Story.wholeNodes(2), 60).withPartitions(List.of("small"));
        assertEquals("PartitionNodeLimit", site.status(site.submit("ada", spec)));
        JobId lifted = site.submit("ada", charged(spec, null, "long"));
        assertEquals("RUNNING", site.status(lifted));
        assertEquals(new TimeLimit(60), site.story.job(lifted).spec().timing().limit());
    }

    @Test
    void aPartitionTakesOnlyTheAccountsAndQosThatItAllows() {
        String closed = "PartitionName=closed Nodes=n1 AllowAccounts=faculty DenyQos=low";
        var site = new Office(closed);
        site.account("faculty", "root", each -> each);
        site.account("lab", "faculty", each -> each);
        JobSpec spec = cpus(1).withPartitions(List.of("closed"));
        assertEquals("RUNNING", site.status(site.submit("ada", charged(spec, "lab", null))));
        assertEquals("AccountNotAllowed", site.status(site.submit("ada", spec)));
        assertEquals("QOSNotAllowed", site.status(site.submit("ada", charged(spec, "lab", "low"))));
        assertEquals(
                "main",
                site.story
                        .job(site.submit("ada", spec.withPartitions(List.of("closed", "main"))))
                        .partition());
        var strict = new Office(closed, "EnforcePartLimits=ALL");
        assertEquals(
                Code.INVALID_ACCOUNT, refusal(() -> strict.submit("ada", spec)).code());
    }

    @Test
    void namingAnAccountThatOneIsNotInOpensNoPartition() {
        var site = new Office("PartitionName=closed Nodes=n1 AllowAccounts=lab");
        site.account("lab", "root", each -> each);
        site.user("ada", "root", each -> each);
        assertEquals(
                "AccountNotAllowed",
                site.status(site.submit("ada", charged(cpus(1).withPartitions(List.of("closed")), "lab", null))));
    }

    @Test
    void aChangeOfQosIsCheckedLikeASubmission() {
        office.save(Qos.named("few").withCaps(caps(Limit.MAX_SUBMIT_PER_USER, "", 2)));
        office.limitEverybody(caps(Limit.GRP_JOBS, "", 0));
        JobId array = office.submit("ada", cpus(1), "1-3");
        var toFew = new Action.Update(JobUpdateBuilder.builder().qos("few").build());
        assertEquals(List.of(Code.ACCOUNTING_POLICY), office.story.control(caller("ada"), array.toString(), toFew));
        assertEquals(List.of(), office.story.control(caller("ada"), array + "_[1-2]", toFew));
        assertEquals(
                List.of("RUNNING", "QOSGrpJobsLimit"),
                List.of(office.status(array + "_2"), office.status(array + "_3")));
    }

    @Test
    void aBudgetStopsItsJobsWhenItIsUsedUpAndComesBackWithThePeriod() {
        office.account("lab", "root", each -> each.withCaps(caps(Limit.GRP_TRES_MINS, "cpu", 40)));
        JobSpec spec = charged(cpus(4), "lab", null);
        JobId first = office.submit("ada", spec);
        office.story.pass(Duration.ofMinutes(9));
        assertEquals("RUNNING", office.status(first));
        office.story.pass(Duration.ofMinutes(1));
        office.story.exit(first, 0);
        assertEquals("TIMEOUT", office.status(first));
        JobId second = office.submit("bob", spec);
        office.restart();
        assertEquals("AssocGrpCPUMinutesLimit", office.status(second));
        office.story.pass(Duration.ofDays(1));
        assertEquals("RUNNING", office.status(second));
    }

    @Test
    void underSafeAJobStartsOnlyIfItCanFinish() {
        var site = new Office("AccountingStorageEnforce=safe");
        site.user("ada", "root", each -> each);
        site.save(Qos.named("normal")
                .withFlags(Set.of(Qos.Flag.NO_DECAY))
                .withCaps(caps(Limit.GRP_TRES_MINS, "billing", 1000)));
        JobId first = site.submit("ada", cpus(1));
        JobId second = site.submit("ada", cpus(1));
        assertEquals("QOSGrpBillingMinutes", site.status(second));
        site.story.pass(Duration.ofMinutes(400));
        site.story.exit(first, 0);
        assertEquals("RUNNING", site.status(second));
    }

    @Test
    void minutesLeftToRunningJobsShrinkUntilTheNextFits() {
        office.limitEverybody(caps(Limit.GRP_TRES_RUN_MINS, "cpu", 1000));
        office.submit("ada", cpus(1));
        JobId second = office.submit("ada", cpus(1));
        office.story.pass(Duration.ofMinutes(199));
        assertEquals("QOSGrpCPURunMinutesLimit", office.status(second));
        office.story.pass(Duration.ofMinutes(1));
        assertEquals("RUNNING", office.status(second));
    }

    @Test
    void everyLimitHasAReasonOfItsOwnAndASentence() {
        var reasons = new ArrayList<Reason>();
        for (Limit limit : Limit.values()) {
            if (limit.measure() == Limit.Measure.UNENFORCED) continue;
            var keys = new ArrayList<>(limit.isPerTres() ? List.of("cpu", "mem", "billing", "gres/gpu") : List.of(""));
            if (limit.isPerTres() && limit.scope() != Limit.Scope.NODE) keys.addAll(List.of("node", "license/solver"));
            for (String tres : keys) {
                for (Holder holder : List.of(Holder.qos("normal"), Holder.account("lab"))) {
                    if (!(holder.kind() == Holder.Kind.QOS ? limit.suitsQos() : limit.suitsAssociations())) continue;
                    Block block = new Breach(new Terms.Bound(new Cap(limit, tres, 2), holder), 2, 1).block();
                    assertTrue(
                            block.sentence().startsWith(limit.longName() + " for " + holder.describe()),
                            block.sentence());
                    reasons.add(block.reason());
                }
            }
        }
        assertEquals(reasons.size(), Set.copyOf(reasons).size());
    }

    @Test
    void aJobThatMayNotWaitIsToldOfItsLimitAndAUserMayNotGiveANegativeNice() {
        office.limitEverybody(caps(Limit.MAX_JOBS_PER_USER, "", 0));
        assertEquals(
                Code.HELD_BY_POLICY,
                refusal(() -> office.story.submitImmediate(cpus(1))).code());
        assertEquals(
                Code.INVALID_NICE,
                refusal(() -> office.story.submit(cpus(1).withNice(-1))).code());
    }

    @Test
    void aJobOverItsWallLimitIsOfferedAllOfIt() {
        office.limitEverybody(caps(Limit.MAX_WALL, "", 10));
        Job job = office.story.job(office.submit("ada", cpus(1)));
        Diagnosis told = Diagnosing.of(office.story.view(), job, List.of(), office.story.now);
        assertEquals(List.of("--time=00:10:00"), told.alternatives().getFirst().options());
    }

    private static String sentence(Office office, Object job) {
        return Limits.blocking(
                        office.story.job(job), office.cluster().partition("main"), office.cluster(), office.story.now)
                .sentence();
    }

    private static Refusal refusal(Executable command) {
        return assertThrows(Refused.class, command).refusal();
    }
}
