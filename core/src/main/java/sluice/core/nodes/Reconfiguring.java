package sluice.core.nodes;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.core.admission.Admission;
import sluice.core.lifecycle.Starting;
import sluice.core.state.Eligibility;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.event.EditedPartitions;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.job.Reason;
import sluice.model.node.ExtraNode;
import sluice.model.node.NodeStatus;

/** Puts new files into force. No running job is touched: a node that they drop stays, unlisted, until its last has ended. */
public final class Reconfiguring {
    private Reconfiguring() {}

    public static Reply.Reconfigured apply(Turn turn, Command.Reconfigure command) {
        ClusterConfig files = Objects.requireNonNull(command.files(), "the controller reads the files");
        ClusterConfig before = turn.config();
        Set<String> named = files.nodes().stream().map(NodeConfig::name).collect(Collectors.toSet());
        for (NodeConfig dropped : turn.state().configured().nodes()) {
            if (named.contains(dropped.name())) continue;
            if (Objects.requireNonNull(turn.cluster().node(dropped.name()))
                    .tenants()
                    .isEmpty()) Membership.forget(turn, dropped.name());
            else turn.emit(new Event.EntrySaved(new ExtraNode(dropped.name(), ExtraNode.Source.RETIRED, dropped)));
        }
        String flags = files.settings().getOrDefault("ReconfigFlags", "");
        if (turn.state().hasEditedPartitions()
                && !flags.toLowerCase(Locale.ROOT).contains("keeppartinfo"))
            turn.emit(new Event.PartitionsChanged(EditedPartitions.NONE));
        if (!files.detected()) named.forEach(node -> Describing.undo(turn, node));
        turn.emit(new Event.Configured(files));
        review(turn);
        if (!files.overTimeLimit().equals(before.overTimeLimit()))
            turn.cluster().jobs().forEach(job -> Starting.pace(turn, job));
        return new Reply.Reconfigured(Stream.concat(command.warnings().stream(), hardwareWarnings(turn))
                .toList());
    }

    /** Squares what is stored with the files, which may have changed while no controller ran. */
    public static void review(Turn turn) {
        for (NodeConfig named : turn.state().configured().nodes()) {
            ExtraNode extra = turn.cluster().registry().get(ExtraNode.class, named.name());
            if (extra != null) turn.emit(new Event.EntryDeleted(extra));
        }
        for (Node node : turn.cluster().nodes()) {
            NodeStatus status = Reporting.judgeHardware(turn, node.config(), node.status());
            if (!status.equals(node.status())) turn.emit(new Event.NodeChanged(status));
        }
        recountWideJobs(turn);
    }

    /** Lets go of the dropped nodes whose last job has ended. */
    public static void releaseRetired(Turn turn) {
        if (turn.state().retired().isEmpty()) return;
        List<String> idle = turn.state().retired().stream()
                .filter(name -> Objects.requireNonNull(turn.cluster().node(name))
                        .tenants()
                        .isEmpty())
                .toList();
        idle.forEach(name -> Membership.forget(turn, name));
        if (!idle.isEmpty()) recompose(turn);
    }

    /** Puts a change of the nodes that slurm.conf does not name into force. */
    static void recompose(Turn turn) {
        turn.emit(new Event.Configured(turn.state().configured()));
        recountWideJobs(turn);
    }

    /** A job that was too wide for its partition needs fewer nodes if larger ones have come. */
    private static void recountWideJobs(Turn turn) {
        for (Job job : turn.cluster().jobs()) {
            if (!(job.phase() instanceof Phase.Pending) || job.leastNodes() <= 1) continue;
            Reason obstacle = Eligibility.obstacle(job, turn.cluster(), turn.now());
            if (obstacle != Reason.PARTITION_CONFIG && obstacle != Reason.PARTITION_NODE_LIMIT) continue;
            int least = Admission.leastNodesNow(turn, job);
            if (least != job.leastNodes()) turn.save(job.withLeastNodes(least));
        }
    }

    private static Stream<String> hardwareWarnings(Turn turn) {
        return turn.cluster().nodes().stream().flatMap(node -> Stream.ofNullable(node.hardwareWarning()));
    }
}
