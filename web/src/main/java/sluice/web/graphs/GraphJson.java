package sluice.web.graphs;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.web.jobs.Submission;
import sluice.web.route.Described;

/** A graph of batch jobs, as a request describes it. */
record GraphJson(
        @Described("In any order. They get their ids in this one.")
        List<GraphJobJson> jobs,

        @Described("Variables for all the jobs, to which each may add its own.") @Nullable
        Map<String, String> environment) {

    record GraphJobJson(
            @Described("What the other jobs call it; also its name, unless it has one.")
            String key,

            Submission job,

            @Described("The keys that it waits for, under after, afterany, afterok, afternotok or aftercorr.") @Nullable
            Map<String, List<String>> dependencies) {}
}
