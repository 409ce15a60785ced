package sluice.client;

import java.util.Arrays;
import java.util.Optional;

/** A job's status, from an event or from a look. */
record Status(String id, JobState state, boolean ended, int restarts, Optional<ExitStatus> exitStatus)
        implements JobStatus {
    static Status of(String id, Json job) {
        boolean ended = job.flag("ended");
        JobState state = named(job.text("state"));
        // An attempt that failed and is followed by another must not be taken for the job's failure.
        return new Status(
                id,
                !ended && isEnding(state) ? JobState.REQUEUED : state,
                ended,
                job.number("restarts").intValue(),
                job.optionalObject("exit")
                        .map(exit -> new ExitStatus(
                                exit.number("code").intValue(),
                                exit.number("signal").intValue())));
    }

    static Status running(String id) {
        return new Status(id, JobState.RUNNING, false, 0, Optional.empty());
    }

    boolean hasReached(JobState wanted) {
        return state == wanted || wanted == JobState.PENDING || (wanted == JobState.RUNNING && hasRun());
    }

    boolean hasRun() {
        return exitStatus.isPresent()
                || state == JobState.RUNNING
                || state == JobState.SUSPENDED
                || state == JobState.COMPLETING;
    }

    /** A look may be ahead of the events that follow it. */
    boolean isBehind(Status other) {
        return restarts != other.restarts ? restarts < other.restarts : stage() < other.stage();
    }

    private int stage() {
        if (ended) return 4;
        return switch (state) {
            case PENDING -> 0;
            case CONFIGURING -> 1;
            case COMPLETING -> 3;
            case REQUEUED -> 4;
            default -> 2;
        };
    }

    private static boolean isEnding(JobState state) {
        return switch (state) {
            case PENDING, CONFIGURING, RUNNING, SUSPENDED, COMPLETING, UNKNOWN -> false;
            default -> true;
        };
    }

    private static JobState named(String word) {
        return Arrays.stream(JobState.values())
                .filter(state -> state.name().equals(word))
                .findFirst()
                .orElse(JobState.UNKNOWN);
    }

    @Override
    public String toString() {
        String exit = exitStatus
                .map(how -> how.signal() != 0 ? ", signal " + how.signal() : ", exit code " + how.code())
                .orElse("");
        return "job " + id + ": " + state + exit;
    }
}
