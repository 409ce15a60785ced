package sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Collection;
import java.util.stream.Collectors;

/** The states of some jobs, which show at least every change up to {@code sequence}. */
record Look(long sequence, Json jobs) {
    /** So many ids fit in the line of a request. */
    static final int MAX_JOBS = 250;

    /** {@code whole}: the id names all of an array or a heterogeneous job. */
    record Sight(Status status, long uid, boolean whole) {}

    static Look at(Rest rest, Collection<String> ids) {
        Json reply = rest.get(ids.stream().map(Look::encoded).collect(Collectors.joining(",", "/states?id=", "")));
        return new Look(reply.number("sequence").longValue(), reply.object("jobs"));
    }

    static String encoded(String id) {
        return URLEncoder.encode(id, UTF_8);
    }

    Sight of(String id) {
        Json job = jobs.optionalObject(id)
                .orElseThrow(() -> new SluiceException(
                        SluiceException.INVALID_JOB_ID,
                        "There is no job " + id + " that you may see. sacct lists them."));
        return new Sight(
                Status.of(job.text("displayId"), job), job.number("uid").longValue(), job.flag("whole"));
    }
}
