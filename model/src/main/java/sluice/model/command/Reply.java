package sluice.model.command;

import java.time.Instant;
import java.util.List;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.node.Hosting;
import sluice.model.refusal.Refusal;
import sluice.model.resource.Allocation;
import sluice.model.step.Step;

/** The answer to a command that was accepted. It is stored with the request's id, so a retry gets the same one. */
public sealed interface Reply {
    record Done() implements Reply {}

    /** Each warning is a whole sentence or two, to be shown before the id. Hints are the same, for a terminal only. */
    record Submitted(JobId id, List<String> warnings, List<String> hints) implements Reply {
        public Submitted(JobId id, List<String> warnings) {
            this(id, warnings, List.of());
        }
    }

    /** The ids are in the order of the graph's jobs, whose {@link GraphJob#fingerprint} it has. */
    record GraphSubmitted(List<JobId> ids, int fingerprint, List<String> warnings) implements Reply {}

    /** {@code start} is when the running jobs' limits leave room for it. */
    record Forecast(JobId id, Instant start, Allocation allocation, List<String> warnings) implements Reply {}

    record Reconfigured(List<String> warnings) implements Reply {}

    record Failures(List<Failure> failures) implements Reply {}

    record StepsStarted(List<Step> steps) implements Reply {}

    record Hosted(List<Hosting> hostings) implements Reply {}

    record Reserved(String name) implements Reply {}

    record Failure(JobRef target, Refusal refusal) {}
}
