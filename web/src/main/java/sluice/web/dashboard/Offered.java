package sluice.web.dashboard;

import java.util.List;
import java.util.stream.Stream;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.model.config.Partition;

/** The values that a page's filters offer. */
final class Offered {
    private static final int MAX_USERS = 1000;

    private Offered() {}

    /** The caller, and the owners of these jobs. */
    static List<String> users(Cluster cluster, Stream<JobView> jobs) {
        return Stream.concat(
                        Stream.of(cluster.caller().user().name()),
                        jobs.map(view -> view.job().owner().name()))
                .distinct()
                .limit(MAX_USERS)
                .sorted()
                .toList();
    }

    static List<String> partitions(Cluster cluster) {
        return cluster.config().partitions().stream().map(Partition::name).toList();
    }
}
