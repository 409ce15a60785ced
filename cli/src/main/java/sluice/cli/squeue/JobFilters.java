package sluice.cli.squeue;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.JobRecord;
import sluice.api.JobView;
import sluice.model.job.Job;
import sluice.model.step.Step;
import sluice.model.text.Text;

/** The tests by which squeue and scancel choose jobs. Each takes a list, of which a job must match some item. */
public final class JobFilters {
    private JobFilters() {}

    /** A label or a name, in any letter case. */
    public static Predicate<Job> anyOf(String list, Function<Job, @Nullable String> value) {
        Set<String> wanted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        wanted.addAll(Text.split(list, ','));
        return job -> {
            String actual = value.apply(job);
            return actual != null && wanted.contains(actual);
        };
    }

    /** Where it runs, or anywhere that it may. */
    public static Predicate<Job> inPartitions(Collection<String> names) {
        return job -> !Collections.disjoint(names, Text.split(job.partition(), ','));
    }

    public static Predicate<Job> onNodes(Collection<String> names) {
        Set<String> wanted = Set.copyOf(names);
        return job -> job.nodes().stream().anyMatch(wanted::contains);
    }

    /** Those of the jobs that have a running step that is {@code wanted}, each with all such steps. */
    public static List<JobRecord> withSteps(Cluster cluster, Stream<JobView> jobs, BiPredicate<Job, Step> wanted) {
        return jobs.filter(view -> view.job().run() != null)
                .map(view -> new JobRecord(
                        view,
                        cluster.liveSteps(view.job().id()).stream()
                                .filter(step -> wanted.test(view.job(), step))
                                .toList()))
                .filter(job -> !job.steps().isEmpty())
                .toList();
    }
}
