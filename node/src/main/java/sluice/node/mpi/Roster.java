package sluice.node.mpi;

import java.util.List;
import java.util.Objects;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;
import sluice.model.job.HetPart;
import sluice.model.node.NodeOrder;
import sluice.model.step.Program;
import sluice.model.step.Step;
import sluice.model.step.StepShare;
import sluice.pmi.Layout;

/**
 * The first entry of a step's journal: what the agent has to know of its launch after a restart.
 *
 * @param ranks of this node's tasks, in the order of their local ids
 */
public record Roster(Layout layout, List<Integer> ranks) {
    public static Roster of(NodeOrder.Launch launch) {
        Step step = launch.step();
        Program.HetPlace het = Objects.requireNonNull(step.spec()).program().het();
        HetPart part = launch.job().het();
        String name = (part == null ? launch.job().id() : part.leader()) + "."
                + (het == null ? launch.key().step() : het.firstStep());
        int node = step.nodes().indexOf(launch.node());
        List<Integer> ranks = step.shares().get(node).ranks();
        if (het == null) return new Roster(new Layout(name, StepShare.nodeOfRank(List.of(step.shares())), node), ranks);
        return new Roster(
                new Layout(name, het.nodeOfRank(), het.firstNode() + node),
                ranks.stream().map(rank -> het.firstRank() + rank).toList());
    }

    static Roster read(FieldReader fields) {
        return new Roster(new Layout(fields.text(), fields.list(fields::u32), fields.u32()), fields.list(fields::u32));
    }

    FieldWriter write(FieldWriter out) {
        out.text(layout.name()).u32(layout.size());
        layout.nodeOfRank().forEach(out::u32);
        out.u32(layout.node()).u32(ranks.size());
        ranks.forEach(out::u32);
        return out;
    }
}
