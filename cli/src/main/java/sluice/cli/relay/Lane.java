package sluice.cli.relay;

import java.util.ArrayList;
import java.util.List;
import sluice.model.array.IndexSet;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.step.StepShare;

/**
 * One step on one of its nodes.
 *
 * @param index its place among all of a command's lanes, the same in every run of the command
 * @param firstRank what its step's ranks are raised by, when several steps make a heterogeneous one
 * @param ranks as the step itself counts them
 */
public record Lane(int index, StepKey step, String node, int firstRank, List<Integer> ranks) {
    public static List<Lane> of(List<Step> steps) {
        var lanes = new ArrayList<Lane>();
        int firstRank = 0;
        for (Step step : steps) {
            for (StepShare share : step.shares()) {
                lanes.add(new Lane(lanes.size(), step.key(), share.node(), firstRank, share.ranks()));
            }
            firstRank += step.totals().tasks();
        }
        return List.copyOf(lanes);
    }

    public static int tasks(List<Lane> lanes) {
        return lanes.stream().mapToInt(lane -> lane.ranks.size()).sum();
    }

    /** Tells it from the lanes of the command's other steps, in what the caller remembers. */
    public String name() {
        return step + "." + index;
    }

    /** Its ranks as users see them. */
    public IndexSet shownRanks() {
        return IndexSet.of(ranks.stream().mapToInt(rank -> firstRank + rank).toArray());
    }
}
