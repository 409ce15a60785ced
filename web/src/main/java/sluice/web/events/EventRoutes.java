package sluice.web.events;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;
import sluice.web.route.Call;
import sluice.web.route.Problem;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;

/** What lets a program follow jobs without polling: their states as of a sequence number, and the changes after it. */
public final class EventRoutes implements RouteGroup {
    private static final String LAST_EVENT_ID = "Last-Event-ID";

    @Override
    public List<Route> routes() {
        return List.of(
                Route.get(
                                "/api/v1/events",
                                "Numbered changes as server-sent events: ready, job, node, heartbeat, and reset if some are gone")
                        .query(
                                "after",
                                Long.class,
                                "Resume after this sequence number; by default, begin now. Last-Event-ID beats it.")
                        .query("type", "job or node; by default both.")
                        .query("job", "Ids, with commas between. An array's means all of it.")
                        .query("user", "Names or uids, with commas between.")
                        .query("state", "Slurm's states of jobs, with commas between.")
                        .query("summary", Boolean.class, "Send only `changed`, at most four times a second.")
                        .sends("text/event-stream", EventRoutes::stream),
                Route.get(
                                "/api/v1/states",
                                "The states of jobs and whole arrays, and the sequence number to go on from")
                        .query("id", "Ids, with commas between.")
                        .replies(States.class, call -> States.of(call.cluster(), call.query())));
    }

    private static void stream(Call call) throws IOException {
        Optional<Long> asked = call.query().number("after", 0, Long.MAX_VALUE);
        Interest interest = Interest.of(call.query(), call.cluster().users());
        boolean summary = call.query().flag("summary").orElse(false);
        // A browser comes back to the URL that it began with, and says in the header how far it came.
        long after = lastEventId(call).or(() -> asked).orElseGet(call.cluster()::lastChange);
        new Broadcast(call, interest, summary, after).run();
    }

    private static Optional<Long> lastEventId(Call call) {
        return Optional.ofNullable(call.http().header(LAST_EVENT_ID))
                .filter(text -> !text.isEmpty())
                .map(text -> {
                    long number = Digits.value(text);
                    if (number >= 0) return number;
                    throw Problem.bad(
                            LAST_EVENT_ID, Excerpt.of(text) + " is not the id of an event, which is a number.");
                });
    }
}
