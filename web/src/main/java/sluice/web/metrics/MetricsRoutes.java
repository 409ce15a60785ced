package sluice.web.metrics;

import java.util.List;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;

/** Shows a scraper what its token's user may see. Micrometer is loaded at the first scrape. */
public final class MetricsRoutes implements RouteGroup {
    @Override
    public List<Route> routes() {
        return List.of(Route.get("/metrics", "Jobs, nodes and the controller's work, for Prometheus")
                .sends(
                        "text/plain; version=0.0.4; charset=utf-8",
                        call -> call.http().result(Scrape.of(call.cluster()))));
    }
}
