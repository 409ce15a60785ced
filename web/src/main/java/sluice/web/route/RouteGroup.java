package sluice.web.route;

import java.util.List;

/** The routes of one feature. The server closes a group that is {@link AutoCloseable} when it stops. */
public interface RouteGroup {
    List<Route> routes();
}
