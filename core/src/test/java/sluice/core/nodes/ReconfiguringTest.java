package sluice.core.nodes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static sluice.core.nodes.Site.ONE_NODE;
import static sluice.core.nodes.Site.conf;
import static sluice.core.nodes.Site.node;
import static sluice.core.nodes.Site.reason;
import static sluice.core.nodes.Site.reconfigure;
import static sluice.core.nodes.Site.script;
import static sluice.core.nodes.Site.update;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Command;
import sluice.model.config.Partition;
import sluice.model.gres.Gres;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.job.Reason;
import sluice.model.node.NodeReport;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;

class ReconfiguringTest {
    private static final String CONF = """
            NodeName=a CPUs=4 RealMemory=8000 Gres=gpu:2
            NodeName=b CPUs=4 RealMemory=8000
            PartitionName=old Nodes=ALL Default=YES
            """;

    private final Story story = new Story(conf(CONF));

    @Test
    void aJobOutlivesItsNodeAndPartitionAndARestartAndThenTheNodeGoes() {
        String without = "NodeName=b CPUs=4 RealMemory=8000\nPartitionName=new Nodes=ALL Default=YES\n";
        JobId job = story.submit(Story.spec(Resources.NONE));
        story.orders.clear();
        reconfigure(story, without);
        assertEquals(List.of(), story.orders);
        assertEquals(
                List.of("b"),
                story.job(story.submit(Story.spec(Resources.NONE))).nodes());

        story.restart(conf(without));
        story.hear(new NodeReport.Inventory("a", "first boot", List.of(script(job, 0)), List.of()));
        assertEquals(JobState.RUNNING, story.state(job));
        story.exit(job, 0);
        assertEquals(JobState.COMPLETED, story.state(job));
        assertNull(node(story, "a"));
    }

    @Test
    void aNodeThatShrankUnderItsJobTakesAnotherOnlyWhenThatHasEnded() {
        Resources onA = Resources.NONE.withRequiredNodes(List.of("a"));
        GresRequest gpus = GresRequest.NONE.withPerNode(Gres.parseGpus("2"));
        JobId big = story.submit(Story.spec(onA.withTasks(4).withGres(gpus)));
        reconfigure(story, CONF.replace("a CPUs=4 RealMemory=8000 Gres=gpu:2", "a CPUs=2 RealMemory=100 Gres=gpu:1"));
        JobId small = story.submit(Story.spec(onA.withGres(GresRequest.NONE.withPerNode(Gres.parseGpus("1")))));
        assertEquals(JobState.RUNNING, story.state(big));
        assertEquals(Reason.RESOURCES, story.verdict(small).reason());
        story.exit(big, 0);
        assertEquals(JobState.RUNNING, story.state(small));
    }

    @Test
    void aWaitingJobStartsWhenItsPartitionsLimitIsRaised() {
        reconfigure(story, CONF.replace("Default=YES", "Default=YES MaxTime=5"));
        JobId job = story.submit(Story.spec(ONE_NODE, 10));
        assertEquals(Reason.PARTITION_TIME_LIMIT, story.verdict(job).reason());
        reconfigure(story, CONF);
        assertEquals(JobState.RUNNING, story.state(job));
    }

    @Test
    void aDrainOutlastsItAndEditsOfPartitionsDoOnlyIfAskedTo() {
        update(story, "a", Command.NodeChange.DRAIN);
        story.execute(Story.ROOT, new Command.SavePartition(Partition.named("extra"), true));
        reconfigure(story, CONF + "ReconfigFlags=KeepPartInfo");
        assertNotNull(story.view().cluster().partition("extra"));
        reconfigure(story, CONF);
        assertNull(story.view().cluster().partition("extra"));
        assertEquals("by hand", reason(story, "a"));
    }
}
