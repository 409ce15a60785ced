package sluice.core.nodes;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.NoSuchFileException;
import java.util.List;
import org.junit.jupiter.api.function.Executable;
import sluice.core.Story;
import sluice.core.state.Node;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.SlurmConf;
import sluice.model.job.JobId;
import sluice.model.node.Member;
import sluice.model.node.NodeReport;
import sluice.model.node.NodeStatus;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.text.Text;

/** What the tests of nodes say again and again. */
public final class Site {
    public static final Resources ONE_NODE = Story.wholeNodes(1);

    private Site() {}

    public static ClusterConfig conf(String text) {
        return SlurmConf.parse("slurm.conf", Text.encode(text), path -> {
                    throw new NoSuchFileException(path);
                })
                .config();
    }

    /** No node has registered. */
    public static Story unregistered(String conf) {
        var story = new Story(conf(""));
        story.restart(conf(conf));
        return story;
    }

    public static void enrol(Story story, String name, String key) {
        story.execute(Story.ROOT, new Command.Enrol(new Member(name, Member.Role.COMPUTE, false, key)));
    }

    /** With 4 CPUs and 8000 MiB. */
    public static void join(Story story, String name) {
        join(story, NodeConfig.local(name, 4, 8000));
    }

    public static void join(Story story, NodeConfig hardware) {
        enrol(story, hardware.name(), "key of " + hardware.name());
        story.hear(inventory(hardware.name()).withHardware(hardware));
    }

    public static NodeReport.Inventory inventory(String name, StepKey... live) {
        return new NodeReport.Inventory(name, "boot", List.of(live), List.of(), NodeConfig.local(name, 4, 8000));
    }

    public static StepKey script(JobId job, int restarts) {
        return new StepKey(job, restarts, StepId.BATCH);
    }

    public static Node node(Story story, String name) {
        return story.view().cluster().node(name);
    }

    public static String reason(Story story, String name) {
        NodeStatus.Outage outage = node(story, name).status().outage();
        return outage == null ? null : outage.reason();
    }

    public static void update(Story story, String name, Command.NodeChange change) {
        story.execute(Story.ROOT, new Command.UpdateNodes(List.of(name), change, "by hand"));
    }

    public static Reply.Reconfigured reconfigure(Story story, String conf) {
        return (Reply.Reconfigured) story.execute(Story.ROOT, new Command.Reconfigure(conf(conf), List.of()));
    }

    public static Code refusal(Executable action) {
        return assertThrows(Refused.class, action).code();
    }
}
