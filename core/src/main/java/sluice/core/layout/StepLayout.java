package sluice.core.layout;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.model.gres.Gres;
import sluice.model.hostlist.HostList;
import sluice.model.job.Job;
import sluice.model.job.Run;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;
import sluice.model.step.Step;
import sluice.model.step.StepShare;
import sluice.model.step.StepSpec;

/**
 * Lays a step out within its job. It is a pure function: the same job, steps and request give the same shares.
 *
 * <p>A request that fails among the live steps is tried again in an idle job. If it fails there too, that refusal is
 * final; otherwise the step only has to wait, and is refused with {@link Code#NODES_BUSY}.
 */
public final class StepLayout {
    public static final int MAX_TASKS = 1 << 20;
    public static final int MAX_TASKS_PER_NODE = 4096;

    /** How many of the steps that are in the way a refusal names. */
    private static final int MAX_HOLDERS_NAMED = 5;

    private StepLayout() {}

    public static List<StepShare> plan(Job job, List<Step> liveSteps, StepSpec spec) {
        Run run = job.run();
        if (run == null) {
            throw new Refused(Code.JOB_PENDING, "Job " + job.displayId() + " has no nodes yet.", "Wait until it runs.");
        }
        List<NodeShare> allocation = run.allocation().shares();
        var demand = new Demand(job.spec().resources(), spec);
        List<Step> holders = demand.waitsForOthers()
                ? liveSteps.stream().filter(Step::holdsResources).toList()
                : List.of();
        List<Room> rooms = Room.left(allocation, holders, demand.job());
        try {
            return lay(demand, rooms);
        } catch (Refused refused) {
            if (holders.isEmpty()) throw refused;
        }
        return claim(demand, rooms, lay(demand, Room.left(allocation, List.of(), demand.job())));
    }

    private static List<StepShare> lay(Demand demand, List<Room> all) {
        var choice = new NodeChoice(demand, all);
        List<Room> rooms = choice.rooms();
        List<List<Integer>> ranks = Ranks.deal(demand, rooms, choice.tasksOn(rooms));
        List<List<Gres>> gres = GresSplit.over(demand, rooms, ranks);
        var shares = new ArrayList<StepShare>();
        for (int i = 0; i < rooms.size(); i++) {
            shares.add(new StepShare(demand.share(rooms.get(i), ranks.get(i).size(), gres.get(i)), ranks.get(i)));
        }
        return List.copyOf(shares);
    }

    /** Takes the layout that the step would have in an idle job, or names the steps that are in its way. */
    private static List<StepShare> claim(Demand demand, List<Room> rooms, List<StepShare> wanted) {
        Map<String, Room> byNode = rooms.stream().collect(Collectors.toMap(Room::node, room -> room));
        var shares = new ArrayList<StepShare>();
        Set<String> lacking = new LinkedHashSet<>();
        Set<String> holders = new LinkedHashSet<>();
        var nodes = new ArrayList<String>();
        for (StepShare share : wanted) {
            Room room = Objects.requireNonNull(byNode.get(share.node()));
            List<String> lacks = demand.lacks(room, share.resources());
            if (lacks.isEmpty()) {
                List<Gres> gres =
                        share.resources().gres().stream().map(GresShare::gres).toList();
                shares.add(new StepShare(demand.share(room, share.ranks().size(), gres), share.ranks()));
                continue;
            }
            lacking.addAll(lacks);
            nodes.add(room.node());
            room.holders().forEach(step -> holders.add(step.key() + " (" + step.name() + ")"));
        }
        if (nodes.isEmpty()) return List.copyOf(shares);
        throw busy(holders, lacking, nodes);
    }

    private static Refused busy(Set<String> holders, Set<String> lacking, List<String> nodes) {
        String names = holders.stream().limit(MAX_HOLDERS_NAMED).collect(Collectors.joining(", "));
        if (holders.size() > MAX_HOLDERS_NAMED) names += " and " + (holders.size() - MAX_HOLDERS_NAMED) + " more";
        String subject = holders.size() == 1 ? "Step " + names + " holds" : "Steps " + names + " hold";
        return new Refused(
                Code.NODES_BUSY,
                subject + " the " + String.join(" and ", lacking) + " that it needs on " + HostList.fold(nodes) + ".",
                "Steps run side by side if each takes only its part (--exact), or if they share (--overlap).");
    }
}
