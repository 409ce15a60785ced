package sluice.web.jobs;

import java.util.List;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.web.route.Call;
import sluice.web.route.Problem;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;

/** What scancel and scontrol do to a job, or to all of an array. Each answers once the change is durable. */
public final class ControlRoutes implements RouteGroup {
    @Override
    public List<Route> routes() {
        return List.of(
                route("cancel", "Cancel a job; it may still be stopping afterwards", new Action.Cancel(false)),
                route("hold", "Keep a waiting job from starting", new Action.PutOnHold(false)),
                route("release", "Let a held job start", new Action.Release()),
                route("requeue", "Run a batch job again from its start", new Action.Requeue(false)));
    }

    private static Route route(String verb, String summary, Action action) {
        return Route.post("/api/v1/jobs/{id}/" + verb, summary).does(call -> act(call, action));
    }

    private static void act(Call call, Action action) {
        List<Reply.Failure> failures = call.cluster()
                .execute(call.key(), new Command.Control(List.of(Targets.of(call)), action))
                .failures();
        if (!failures.isEmpty()) throw Problem.of(failures.getFirst().refusal(), Targets.ID);
    }
}
