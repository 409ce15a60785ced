package sluice.core.schedule;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.job.JobId;
import sluice.model.job.Reason;

/** Why the first job of a class did not start in the last pass, and what was planned for it. */
public record Verdict(JobId job, Reason reason, @Nullable Instant start, List<String> nodes) {}
