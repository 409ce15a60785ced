package sluice.web.dashboard;

import java.time.InstantSource;
import java.util.List;
import sluice.web.route.Call;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;

/** A route for each page. Their shapes follow the pages, and are no promise to other programs. */
public final class DashboardRoutes implements RouteGroup {
    private static final String ROOT = "/api/v1/dashboard/";
    private static final String OFFSET = "How many rows to skip.";

    private final InstantSource clock;

    public DashboardRoutes(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                Route.get(ROOT + "summary", "For the dashboard: the overview")
                        .replies(Summary.class, call -> Summary.of(call.cluster(), clock.instant())),
                JobFilter.describe(Route.get(ROOT + "queue", "For the dashboard: a page of jobs"))
                        .query("state", Choices.describe(Stage.class))
                        .query("array", Long.class, "List this array's tasks, the finished ones too.")
                        .query("sort", "id, user, size or time, with a minus sign for the greatest first.")
                        .query("offset", Long.class, OFFSET)
                        .replies(QueuePage.class, call -> QueuePage.of(call.cluster(), call.query(), clock.instant())),
                Route.get(ROOT + "nodes", "For the dashboard: the map of the nodes")
                        .query("q", "Part of a name, a host list, a feature or a GPU model.")
                        .query("partition", "A partition's name.")
                        .query("condition", Choices.describe(Condition.class))
                        .query("offset", Long.class, OFFSET)
                        .replies(NodesPage.class, call -> NodesPage.of(call.cluster(), call.query(), clock.instant())),
                JobFilter.describe(Route.get(ROOT + "timeline", "For the dashboard: running and planned jobs"))
                        .replies(
                                Timeline.class,
                                call -> Timeline.of(call.cluster(), JobFilter.read(call.query()), clock.instant())),
                Route.get(ROOT + "usage", "For the dashboard: what was allocated, over time and by user")
                        .query("period", Choices.describe(Period.class))
                        .query("resource", Choices.describe(Resource.class))
                        .replies(UsageReport.class, this::usage),
                Route.get(ROOT + "fabric", "For the dashboard: the InfiniBand fabric")
                        .query("q", "The name of a switch, or of a host on it.")
                        .replies(
                                FabricMap.class,
                                call -> FabricMap.of(
                                        call.cluster().fabric(),
                                        call.query().text("q").orElse(""))));
    }

    private UsageReport usage(Call call) {
        return UsageReport.of(
                call.cluster(),
                Choices.read(call.query(), "period", Period.class).orElse(Period.DAY),
                Choices.read(call.query(), "resource", Resource.class).orElse(Resource.CPUS),
                clock.instant());
    }
}
