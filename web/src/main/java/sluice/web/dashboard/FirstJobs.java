package sluice.web.dashboard;

import java.time.Instant;
import java.util.List;
import sluice.api.JobView;
import sluice.web.jobs.JobJson;
import sluice.web.route.Described;

/** The head of a list of jobs. */
record FirstJobs(@Described("Of the whole list.") long count, List<JobJson> first) {
    static FirstJobs of(long count, Foremost<JobView> foremost, Instant now) {
        return new FirstJobs(
                count,
                foremost.list().stream().map(view -> JobJson.of(view, now)).toList());
    }
}
