package sluice.web;

import java.util.List;
import sluice.web.cluster.ClusterRoutes;
import sluice.web.dashboard.DashboardRoutes;
import sluice.web.events.EventRoutes;
import sluice.web.graphs.GraphRoutes;
import sluice.web.jobs.ControlRoutes;
import sluice.web.jobs.QueryRoutes;
import sluice.web.jobs.Submissions;
import sluice.web.jobs.SubmitRoutes;
import sluice.web.metrics.MetricsRoutes;
import sluice.web.output.OutputRoutes;
import sluice.web.route.RouteGroup;
import sluice.web.slurmrestd.SlurmRoutes;

/** Every feature that has routes. */
final class Catalogue {
    private Catalogue() {}

    static List<RouteGroup> of(Backend backend) {
        var submissions = new Submissions(backend.batchReader(), backend.homes());
        return List.of(
                new ClusterRoutes(backend.clock()),
                new SubmitRoutes(submissions),
                new QueryRoutes(backend.clock()),
                new GraphRoutes(submissions),
                new EventRoutes(),
                new ControlRoutes(),
                new SlurmRoutes(submissions, backend.host(), backend.clock()),
                new MetricsRoutes(),
                new DashboardRoutes(backend.clock()),
                new OutputRoutes(backend.files()));
    }
}
