package sluice.web.output;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sluice.api.FairPool;
import sluice.api.OwnersFiles;
import sluice.model.job.JobRef;
import sluice.model.refusal.Code;
import sluice.web.jobs.Targets;
import sluice.web.route.Call;
import sluice.web.route.Problem;
import sluice.web.route.Query;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;

/** Sends a batch job's output to its owner or an administrator, as plain text that no browser may take for more. */
public final class OutputRoutes implements RouteGroup {
    /** Each may have a process. One user gets at most half. */
    private static final int MAX_TRANSFERS = 512;

    private final OwnersFiles files;
    private final FairPool transfers = new FairPool(MAX_TRANSFERS);

    public OutputRoutes(OwnersFiles files) {
        this.files = files;
    }

    @Override
    public List<Route> routes() {
        return List.of(Route.get(
                        "/api/v1/jobs/{id}/output",
                        "A job's output. The header Sluice-Offset is that of the first byte, and Sluice-Size the file's")
                .query("stream", "stdout, the default, or stderr.")
                .query("offset", Long.class, "The first byte.")
                .query("tail", Long.class, "Begin so many bytes before the end.")
                .query("limit", Long.class, "At most so many bytes.")
                .query("follow", Boolean.class, "Wait for the job to start, and keep sending until this attempt ends.")
                .sends("text/plain; charset=utf-8", this::send));
    }

    private void send(Call call) throws IOException {
        JobRef ref = Targets.of(call);
        Query query = call.query();
        boolean errors = query.choice("stream", "stdout", "stderr").equals(Optional.of("stderr"));
        Optional<Long> offset = query.number("offset", 0, Long.MAX_VALUE);
        Optional<Long> tail = query.number("tail", 0, Long.MAX_VALUE);
        if (offset.isPresent() && tail.isPresent()) throw Problem.bad("tail", "Give offset or tail, not both.");
        long limit = query.number("limit", 0, Long.MAX_VALUE).orElse(Long.MAX_VALUE);
        boolean follow = query.flag("follow").orElse(false);
        int uid = call.cluster().caller().user().uid();
        if (!transfers.take(uid, 1)) {
            throw new Problem(
                    429, Code.OVER_LIMIT.name(), null, "You read your share of outputs at once. Let some end first.");
        }
        try (var output = new JobOutput(call.cluster(), ref, errors, files)) {
            long size = output.size();
            var transfer =
                    new Transfer(call, output, offset.orElse(Math.max(0, size - tail.orElse(size))), limit, size);
            if (follow) transfer.follow();
            else transfer.sendWhatThereIs();
        } finally {
            transfers.giveBack(uid, 1);
        }
    }
}
