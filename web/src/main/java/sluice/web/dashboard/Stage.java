package sluice.web.dashboard;

import java.util.List;
import java.util.Set;
import sluice.api.JobView;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobState;

/** The groups of states by which the pages sort jobs. They overlap. */
enum Stage {
    ALL,
    ACTIVE,
    /** It has its nodes: it may also be starting, suspended or stopping. */
    RUNNING,
    WAITING,
    HELD,
    FINISHED,
    FAILED;

    static final Set<JobState> FAILURES = Set.of(
            JobState.FAILED,
            JobState.TIMEOUT,
            JobState.OUT_OF_MEMORY,
            JobState.NODE_FAIL,
            JobState.BOOT_FAIL,
            JobState.DEADLINE);

    boolean has(JobView view) {
        Job job = view.job();
        return switch (this) {
            case ALL -> true;
            case ACTIVE -> !job.hasEnded();
            case RUNNING -> !job.hasEnded() && job.run() != null;
            case WAITING -> job.state() == JobState.PENDING;
            case HELD -> job.hold() != Hold.NONE;
            case FINISHED -> job.hasEnded();
            case FAILED -> FAILURES.contains(job.state());
        };
    }

    /** Each task of an array counts. */
    long count(List<JobView> jobs) {
        return jobs.stream()
                .filter(this::has)
                .mapToLong(view -> view.job().count())
                .sum();
    }
}
