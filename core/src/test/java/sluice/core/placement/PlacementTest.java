package sluice.core.placement;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.core.Story.spec;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.dependency.Dependency;
import sluice.model.feature.Constraint;
import sluice.model.gres.Gres;
import sluice.model.job.JobSpec;
import sluice.model.job.Labels;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;

class PlacementTest {
    private static String placed(Resources asked) {
        var story = new Story();
        return story.job(story.submit(spec(asked))).run().allocation().shares().stream()
                .map(share -> share.node() + ":" + share.tasks() + "/" + share.cpus()
                        + (share.gpus().isEmpty() ? "" : share.gpus()))
                .collect(Collectors.joining(" "));
    }

    private static Code refusal(Resources asked) {
        return assertThrows(Refused.class, () -> new Story().submit(spec(asked)))
                .code();
    }

    private static Resources nodes(int least, int most) {
        return Resources.NONE.withMinNodes(least).withMaxNodes(most);
    }

    @Test
    void everyNodeGetsATaskAndThenTheyFillInOrder() {
        assertEquals("n1:4/4 n2:2/2 n3:1/1", placed(nodes(3, 3).withTasks(7)));
        assertEquals("n1:1/3 n2:1/3", placed(Resources.NONE.withTasks(2).withCpusPerTask(3)));
        assertEquals("n1:2/2 n2:2/2 n3:2/2", placed(Resources.NONE.withTasks(6).withSpread(true)));
    }

    @Test
    void aRangeTakesAsManyNodesAsItHasTasksFor() {
        assertEquals("n1:1/1 n2:1/1 n3:1/1", placed(nodes(1, 8)));
        assertEquals("n1:1/1 n2:1/1", placed(nodes(1, 8).withTasks(2)));
    }

    @Test
    void aTypedGpuHasItsOwnDeviceNumber() {
        assertEquals(
                "n3:1/1[1, 2]", placed(Resources.NONE.withGres(GresRequest.NONE.withPerJob(Gres.parseGpus("b:2")))));
        assertEquals(
                "n3:1/1[0, 1]",
                placed(Resources.NONE.withGres(GresRequest.NONE.withPerNode(Gres.parseList("gpu:1,gpu:a:1")))));
    }

    @Test
    void gpusBringTheirCpusAndTasks() {
        GresRequest two = GresRequest.NONE.withPerJob(Gres.parseGpus("2"));
        assertEquals("n3:1/4[0, 1]", placed(Resources.NONE.withGres(two.withCpusPerGpu(2))));
        assertEquals("n3:4/4[0, 1]", placed(Resources.NONE.withGres(two.withTasksPerGpu(2))));
        assertEquals("n3:2/2[0, 1]", placed(Resources.NONE.withGres(two.withPerTask(Gres.parseGpus("1")))));
    }

    @Test
    void featuresChooseAndCountNodes() {
        assertEquals("n1:1/1 n3:1/1", placed(nodes(2, 2).withConstraint(Constraint.parse("[amd*1&intel*1]"))));
        assertEquals("n1:1/1 n2:1/1", placed(nodes(2, 2).withConstraint(Constraint.parse("[amd|intel]"))));
        assertEquals("n3:1/1", placed(Resources.NONE.withPreferred(Constraint.parse("amd"))));
    }

    @Test
    void whatCanNeverFitIsRefusedWithItsCause() {
        assertEquals(Code.CPUS_UNAVAILABLE, refusal(Resources.NONE.withCpusPerTask(5)));
        assertEquals(
                Code.MEMORY_UNAVAILABLE,
                refusal(Resources.NONE.withMemory(new Memory(Memory.Scope.CPU, Long.MAX_VALUE / 2))));
        assertEquals(Code.NODE_CONFIGURATION, refusal(nodes(2, 2).withTasks(9)));
        assertEquals(
                Code.NODE_CONFIGURATION,
                refusal(nodes(2, 2).withContiguous(true).withExcludedNodes(List.of("n2"))));
    }

    @Test
    void aJobThatSharesOnlyWithItsOwnerKeepsOthersOff() {
        var story = new Story();
        story.submit(spec(Resources.NONE.withSharing(Resources.Sharing.SAME_USER)));
        assertEquals(
                List.of("n1"), story.job(story.submit(spec(Resources.NONE))).nodes());
        var component = new Command.Component(spec(Resources.NONE), null, Dependency.NONE, false);
        var forecast = (Reply.Forecast) story.execute(Story.BOB, new Command.Foresee(component));
        assertEquals(List.of("n2"), forecast.allocation().nodeNames());
    }

    @Test
    void aClusterWithoutConfigurationDropsAnotherSitesNamesWithOneWarning() {
        var story = new Story(ClusterConfig.detected(NodeConfig.local("box", 2, 1000)));
        JobSpec foreign = spec(Resources.NONE.withConstraint(Constraint.parse("skylake")))
                .withPartitions(List.of("gpu_long"))
                .withLabels(Labels.NONE.withAccount("physics").withQos("high"));
        Reply.Submitted reply = story.submitAll(new Command.Component(foreign, null, Dependency.NONE, false));
        assertEquals(1, reply.warnings().size());
        for (String name : List.of("skylake", "gpu_long", "physics", "high"))
            assertTrue(reply.warnings().getFirst().contains(name));
        assertEquals(0, story.job(reply.id()).run().allocation().totals().memoryMiB());
    }

    @Test
    void absurdCountsAreRefusedAndDoNotWrapAround() {
        assertEquals(Code.OVER_LIMIT, refusal(nodes(2, 2).withOvercommit(true).withTasksPerNode(Integer.MAX_VALUE)));
        var story = new Story(Story.CONFIG.withMaxMemory(new Memory(Memory.Scope.CPU, 1000)));
        Resources asked = Resources.NONE.withCpusPerTask(1 << 30).withMemory(new Memory(Memory.Scope.CPU, 4000));
        assertEquals(
                Code.CPUS_UNAVAILABLE,
                assertThrows(Refused.class, () -> story.submit(spec(asked))).code());
    }
}
