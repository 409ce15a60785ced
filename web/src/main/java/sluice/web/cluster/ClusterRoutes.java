package sluice.web.cluster;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import sluice.api.Cluster;
import sluice.model.user.Caller;
import sluice.web.route.Described;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;

/** What there is to run jobs on. */
public final class ClusterRoutes implements RouteGroup {
    private final InstantSource clock;

    record ClusterJson(
            String name,
            @Described("Whom the token names.") String user,
            long uid,
            boolean administrator,
            Instant now) {}

    record NodeList(List<NodeJson> nodes) {}

    record PartitionList(List<PartitionJson> partitions) {}

    public ClusterRoutes(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                Route.get("/api/v1/cluster", "The cluster, and whom it takes the caller for")
                        .replies(ClusterJson.class, call -> describe(call.cluster())),
                Route.get("/api/v1/nodes", "Every node")
                        .replies(
                                NodeList.class,
                                call -> new NodeList(call.cluster().nodes().stream()
                                        .map(NodeJson::of)
                                        .toList())),
                Route.get("/api/v1/partitions", "Every partition that the caller may see")
                        .replies(
                                PartitionList.class,
                                call -> new PartitionList(call.cluster().config().partitions().stream()
                                        .map(PartitionJson::of)
                                        .toList())));
    }

    private ClusterJson describe(Cluster cluster) {
        Caller caller = cluster.caller();
        return new ClusterJson(
                cluster.config().name(),
                caller.user().name(),
                Integer.toUnsignedLong(caller.user().uid()),
                caller.administrator(),
                clock.instant());
    }
}
