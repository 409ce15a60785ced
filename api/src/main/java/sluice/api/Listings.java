package sluice.api;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.text.Text;

/** Which jobs Slurm's listings have. */
public final class Listings {
    private Listings() {}

    /** Leaves out the jobs of hidden partitions, which administrators always see. */
    public static Predicate<Job> visibleTo(Cluster cluster) {
        Set<String> hidden = cluster.config().partitions().stream()
                .filter(Partition::hidden)
                .map(Partition::name)
                .collect(Collectors.toSet());
        if (hidden.isEmpty() || cluster.caller().administrator()) return _ -> true;
        return job -> !hidden.containsAll(Text.split(job.partition(), ','));
    }

    /** What there is to choose from if ended jobs count too, by id. */
    public static List<JobView> liveAndRecent(Cluster cluster) {
        // A job that ends between the two reads is in both, and one that is requeued has an attempt in each.
        Map<JobId, JobView> latest = new TreeMap<>();
        for (List<JobView> views : List.of(cluster.queue(), cluster.recentlyEnded())) {
            views.forEach(view -> latest.merge(
                    view.job().id(),
                    view,
                    (a, b) -> a.job().restarts() > b.job().restarts() ? a : b));
        }
        return List.copyOf(latest.values());
    }
}
