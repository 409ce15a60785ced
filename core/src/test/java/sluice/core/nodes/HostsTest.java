package sluice.core.nodes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.node.Observation;

class HostsTest {
    private static final String CONF = "NodeName=n1 CPUs=4 RealMemory=8000\nPartitionName=main Nodes=ALL Default=YES\n";

    private static List<String> offer(Story story, String home, String... nodes) {
        var offer = new Command.Host(home, "/" + home, List.of(nodes), NodeConfig.local(home, 2, 1000));
        return ((Reply.Hosted) story.execute(Story.ROOT, offer))
                .hostings().stream()
                        .map(hosting -> hosting.node() + " in " + hosting.home())
                        .toList();
    }

    @Test
    void aNodeChangesHomesOnlyWhenItIsSilentAndHasNoJob() {
        var story = new Story(Site.conf(CONF));
        assertEquals(List.of("n1 in a"), offer(story, "a", "n1"));
        assertEquals(List.of("n1 in a"), offer(story, "b", "n1"));
        JobId job = story.submit(Story.spec(Site.ONE_NODE));
        story.notice(new Observation.Silent("n1"));
        assertEquals(List.of("n1 in a"), offer(story, "b", "n1"));
        assertEquals(List.of("n1 in a"), offer(story, "a"));
        assertEquals(JobState.RUNNING, story.state(job));

        story.notice(new Observation.Dead("n1"));
        assertEquals(List.of("n1 in b"), offer(story, "b", "n1"));
    }

    @Test
    void aMemberIsNeverHostedAndANodeThatIsGivenUpStopsTakingJobs() {
        var story = new Story(Site.conf(CONF));
        Site.join(story, "joined");
        assertEquals(List.of("n1 in a"), offer(story, "a", "n1", "joined", "unknown"));
        assertEquals(List.of(), offer(story, "a"));
        assertFalse(Site.node(story, "n1").takesJobs());
    }

    @Test
    void withoutASlurmConfAControllersMachineBecomesANodeUnlessItIsOneAlready() {
        var story = new Story(ClusterConfig.detected(NodeConfig.local("first", 4, 8000)));
        assertEquals(List.of("first in a"), offer(story, "a", "first"));
        assertEquals(List.of("first in a"), offer(story, "beside", "first"));
        assertEquals(List.of("elsewhere in elsewhere"), offer(story, "elsewhere"));
        assertEquals(
                List.of("first", "elsewhere"),
                story.view().cluster().config().partitions().getFirst().nodes());
    }
}
