package sluice.core.control;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sluice.core.state.Snapshot;
import sluice.model.array.IndexSet;
import sluice.model.command.Action;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;

/** Taking tasks out of an array one by one copies the rest each time, so many that are named at once go as one. */
final class ScatteredTasks {
    /** Fewer keep a record each. */
    private static final int MANY = 100;

    private ScatteredTasks() {}

    /** {@code target} stands for all that were {@code named}. */
    record Group(JobRef target, List<JobRef> named) {}

    static List<Group> gather(List<JobRef> targets, Action action, Snapshot cluster) {
        boolean worthIt = targets.size() >= MANY
                && (action instanceof Action.Cancel
                        || action instanceof Action.PutOnHold
                        || action instanceof Action.Release
                        || action instanceof Action.Update);
        var groups = new ArrayList<Group>();
        var others = new ArrayList<Group>();
        Map<JobId, List<JobRef>> byArray = new LinkedHashMap<>();
        for (JobRef target : targets) {
            if (worthIt && isFoldedTask(target, cluster))
                byArray.computeIfAbsent(target.id(), _ -> new ArrayList<>()).add(target);
            else others.add(new Group(target, List.of(target)));
        }
        byArray.forEach((array, named) -> {
            int[] tasks = named.stream()
                    .mapToInt(each -> Objects.requireNonNull(each.tasks()).first())
                    .toArray();
            groups.add(new Group(new JobRef(array, IndexSet.of(tasks), null, null), named));
        });
        groups.addAll(others);
        return groups;
    }

    private static boolean isFoldedTask(JobRef target, Snapshot cluster) {
        IndexSet tasks = target.tasks();
        Job job = cluster.job(target.id());
        ArrayPart array = job == null ? null : job.array();
        return tasks != null
                && tasks.size() == 1
                && target.step() == null
                && array != null
                && array.folded()
                && array.id().equals(target.id())
                && array.indices().contains(tasks.first());
    }
}
