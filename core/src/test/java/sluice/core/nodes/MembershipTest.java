package sluice.core.nodes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.core.nodes.Site.ONE_NODE;
import static sluice.core.nodes.Site.conf;
import static sluice.core.nodes.Site.enrol;
import static sluice.core.nodes.Site.inventory;
import static sluice.core.nodes.Site.join;
import static sluice.core.nodes.Site.node;
import static sluice.core.nodes.Site.reason;
import static sluice.core.nodes.Site.reconfigure;
import static sluice.core.nodes.Site.refusal;
import static sluice.core.nodes.Site.script;
import static sluice.core.nodes.Site.unregistered;
import static sluice.core.nodes.Site.update;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Command;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.config.SlurmConf;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.node.NodeEdit;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.node.Observation;
import sluice.model.refusal.Code;
import sluice.model.resource.Resources;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;

class MembershipTest {
    private static final String NAMED = "NodeName=n1 CPUs=4 RealMemory=8000\nPartitionName=main Nodes=n1 Default=YES\n";

    private static List<String> nodesOf(Story story, String partition) {
        return story.view().cluster().partition(partition).nodes();
    }

    private static void edit(Story story, NodeEdit... edits) {
        story.execute(Story.ROOT, new Command.EditNodes(List.of(edits)));
    }

    @Test
    void aDynamicNodeGoesWhereItIsAskedForAndElseIntoTheDefaultPartition() {
        String conf = NAMED + "NodeSet=quick Feature=fast\nPartitionName=fast Nodes=quick\n";
        Story story = unregistered(conf);
        join(story, "d10");
        join(story, "d2");
        join(story, "f");
        edit(story, new NodeEdit("f", List.of("fast"), null));
        story.restart(conf(conf));
        assertEquals(List.of("n1", "d2", "d10"), nodesOf(story, "main"));
        assertEquals(List.of("f"), nodesOf(story, "fast"));

        reconfigure(story, NAMED + "PartitionName=every Nodes=ALL\n");
        assertEquals(List.of("n1"), nodesOf(story, "main"));
        assertEquals(List.of("n1", "d2", "d10", "f"), nodesOf(story, "every"));
    }

    @Test
    void aNodeCannotGiveItselfFeaturesOrAWeight() {
        Story story = unregistered(NAMED + "NodeSet=inner Feature=secret\nPartitionName=secret Nodes=inner\n");
        NodeConfig detected = NodeConfig.local("d", 4, 8000);
        join(story, detected.withFeatures(Set.of("secret")).withWeight(0).withSystemCores(-100));
        assertEquals(detected, node(story, "d").config());
        assertEquals(List.of(), nodesOf(story, "secret"));
    }

    @Test
    void anEditLastsUntilTheNodesLineIsReadAgainOrTheNodeIsDeleted() {
        Story story = unregistered(NAMED);
        join(story, "d");
        edit(story, new NodeEdit("n1", List.of("new"), null), new NodeEdit("d", List.of("new"), null));
        edit(story, new NodeEdit("d", null, 7));
        story.restart(conf(NAMED));
        assertEquals(Set.of("new"), node(story, "n1").config().features());

        reconfigure(story, NAMED);
        story.hear(inventory("d"));
        assertEquals(Set.of(), node(story, "n1").config().features());
        assertEquals(Set.of("new"), node(story, "d").config().features());
        assertEquals(7, node(story, "d").config().weight());

        story.execute(Story.ROOT, new Command.DeleteNodes(List.of("d")));
        join(story, "d");
        assertEquals(NodeConfig.local("d", 4, 8000), node(story, "d").config());
    }

    @Test
    void aNodeThatWasEditedOutOfAPartitionStaysOutWhenAnotherJoins() {
        Story story = unregistered(NAMED);
        join(story, "a");
        Partition main = story.view().cluster().partition("main");
        story.execute(Story.ROOT, new Command.SavePartition(main.withNodes(List.of("n1")), false));
        join(story, "b");
        assertEquals(List.of("n1", "b"), nodesOf(story, "main"));
    }

    @Test
    void jobsThatWereTooWideStartWhenEnoughHasJoined() {
        var story = new Story(conf(NAMED));
        JobId twoNodes = story.submit(Story.spec(Story.wholeNodes(2)));
        JobId manyTasks = story.submit(Story.spec(Resources.NONE.withTasks(32)));
        assertEquals(JobState.PENDING, story.state(twoNodes));
        join(story, NodeConfig.local("big", 64, 8000));
        assertEquals(JobState.RUNNING, story.state(twoNodes));
        story.exit(twoNodes, 0);
        assertEquals(List.of("big"), story.job(manyTasks).nodes());
    }

    @Test
    void aLittleLessMemoryIsAWarningAndMuchLessDrainsUntilTheClaimIsCorrected() {
        Story story = unregistered(NAMED);
        join(story, NodeConfig.local("n1", 4, 7800));
        assertTrue(node(story, "n1").takesJobs());
        assertTrue(node(story, "n1").hardwareWarning().contains("7800 MiB"));

        join(story, NodeConfig.local("n1", 2, 4000));
        assertEquals(
                "Low CPUs (detected 2, configured 4); Low RealMemory (detected 4000 MiB, configured 8000 MiB)",
                reason(story, "n1"));
        assertEquals(Code.INVALID_NODE_STATE, refusal(() -> update(story, "n1", Command.NodeChange.RESUME)));

        reconfigure(story, NAMED.replace("CPUs=4 RealMemory=8000", "CPUs=2 RealMemory=4000"));
        assertTrue(node(story, "n1").takesJobs());
    }

    @Test
    void aMissingGpuDrainsUnlessTheConfigurationOverrides() {
        String conf = NAMED.replace("CPUs=4", "CPUs=4 Gres=gpu:2");
        Story story = unregistered(conf);
        join(story, "n1");
        assertEquals("gres/gpu count reported lower than configured (detected 0, configured 2)", reason(story, "n1"));
        reconfigure(story, conf + "SlurmdParameters=config_overrides\n");
        assertNull(reason(story, "n1"));
    }

    @Test
    void aDynamicNodeIsWhatItLastDetectedUnlessThatIsImpossible() {
        Story story = unregistered(NAMED);
        join(story, "d");
        join(story, NodeConfig.local("d", 8, 100));
        join(story, NodeConfig.local("d", Integer.MAX_VALUE, 100));
        assertEquals(8, node(story, "d").config().cpus());
        assertEquals("Its agent reported impossible hardware", reason(story, "d"));
    }

    @Test
    void whatANodeSaysIsKeptOnlyWithinLimits() {
        Story story = unregistered(NAMED);
        join(story, "n1");
        String endless = "x\n".repeat(Reporting.MAX_TEXT_LENGTH);
        JobId job = story.submit(Story.spec(ONE_NODE));
        story.hear(new NodeReport.StepEnded(
                "n1", script(job, 0), Instant.EPOCH, new ExitStatus(1, 0), Usage.NONE, null, endless));
        assertEquals(Reporting.MAX_TEXT_LENGTH, story.job(job).ending().cause().length());

        story.orders.clear();
        story.hear(new NodeReport.Inventory(
                "n1", "boot", Collections.nCopies(Reporting.MAX_LISTED_STEPS + 1, script(job, 0)), List.of()));
        assertEquals("Its agent sent an impossible inventory", reason(story, "n1"));
        assertEquals(List.of(), story.orders);

        story.execute(Story.ROOT, new Command.UpdateNodes(List.of("n1"), Command.NodeChange.DRAIN, endless));
        assertEquals("x ".repeat(250), reason(story, "n1"));
    }

    @Test
    void aNameThatAnswersIsTakenAndSoIsAKey() {
        var story = new Story(conf(NAMED));
        join(story, "d");
        for (String name : List.of("n1", "d", "ALL", "a b", "x[1-2]", "-x", ""))
            assertEquals(Code.INVALID_NODE_NAME, refusal(() -> enrol(story, name, "another key")), name);
        assertEquals(Code.INVALID_NODE_NAME, refusal(() -> enrol(story, "e", "key of d")));
    }

    @Test
    void aNewKeyIsANewMachineSoNothingIsLaunchedThereTwice() {
        Story story = unregistered(NAMED);
        join(story, "n1");
        JobId job = story.submit(Story.spec(ONE_NODE));
        story.notice(new Observation.Disconnected("n1"));
        story.orders.clear();
        enrol(story, "n1", "new key");
        story.hear(inventory("n1"));
        assertEquals(
                List.of(script(job, 1)),
                story.orders.stream()
                        .filter(NodeOrder.Launch.class::isInstance)
                        .map(NodeOrder::key)
                        .toList());
    }

    @Test
    void aRevokedNodeLosesItsJobsAndIsNotHeardUntilItHasANewKey() {
        Story story = unregistered(NAMED);
        join(story, "n1");
        JobId job = story.submit(Story.spec(ONE_NODE).withRequeue(false));
        story.execute(Story.ROOT, new Command.Revoke("n1"));
        assertEquals(JobState.NODE_FAIL, story.state(job));

        story.hear(inventory("n1"));
        assertFalse(node(story, "n1").responding());
        assertEquals(Code.ACCESS_DENIED, refusal(() -> enrol(story, "n1", "key of n1")));
        assertEquals(Code.INVALID_NODE_STATE, refusal(() -> update(story, "n1", Command.NodeChange.RESUME)));

        enrol(story, "n1", "new key");
        story.hear(inventory("n1"));
        assertTrue(node(story, "n1").takesJobs());
    }

    @Test
    void aNodeCannotEndAnothersStep() {
        var story = new Story(conf(NAMED));
        JobId job = story.submit(Story.spec(ONE_NODE));
        join(story, "d");
        NodeReport.StepEnded forged = story.exitOf(job.toString(), 0);
        story.hear(new NodeReport.Inventory("d", "boot", List.of(), List.of(forged)));
        story.hear(NodeReport.StepEnded.without("d", forged.key(), story.now, StopCause.LOST));
        assertEquals(JobState.RUNNING, story.state(job));
        assertEquals(0, story.job(job).restarts());
    }

    @Test
    void onlyAnIdleDynamicNodeCanBeDeletedAndItsKeyGoesWithIt() {
        Story story = unregistered(NAMED);
        story.execute(Story.ROOT, new Command.CreateNodes(SlurmConf.nodes("NodeName=d CPUs=2 RealMemory=100")));
        join(story, "d");
        assertEquals(2, node(story, "d").config().cpus());
        JobId job = story.submit(Story.spec(ONE_NODE));
        var delete = new Command.DeleteNodes(List.of("d"));
        assertEquals(Code.NODES_BUSY, refusal(() -> story.execute(Story.ROOT, delete)));
        assertEquals(
                Code.INVALID_NODE_STATE,
                refusal(() -> story.execute(Story.ROOT, new Command.DeleteNodes(List.of("n1")))));

        story.exit(job, 0);
        story.execute(Story.ROOT, delete);
        story.hear(inventory("d"));
        assertNull(node(story, "d"));
        assertNull(story.view().cluster().member("d"));
    }
}
