package sluice.core.schedule;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.job.JobId;
import sluice.model.job.Reason;

/** Why a job waits, and when and where it is expected to start. */
public record Verdict(JobId job, Reason reason, @Nullable Instant start, List<String> nodes) {
    static Verdict because(JobId job, Reason reason) {
        return new Verdict(job, reason, null, List.of());
    }
}
