package sluice.client;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;

/** A job's status, from an event or from a look. {@code code} is negative if there is no exit status. */
record Status(String id, JobState state, boolean ended, int restarts, int code, int signal)
        implements JobStatus, Serializable {
    private static final int NO_EXIT = -1;

    static Status of(String id, Json job) {
        Optional<Json> exit = job.optionalObject("exit");
        boolean ended = job.flag("ended");
        JobState state = named(job.text("state"));
        // An attempt that failed and is followed by another must not be taken for the job's failure.
        return new Status(
                id,
                !ended && isEnding(state) ? JobState.REQUEUED : state,
                ended,
                job.number("restarts").intValue(),
                exit.map(found -> found.number("code").intValue()).orElse(NO_EXIT),
                exit.map(found -> found.number("signal").intValue()).orElse(0));
    }

    static Status running(String id) {
        return new Status(id, JobState.RUNNING, false, 0, NO_EXIT, 0);
    }

    @Override
    public Optional<ExitStatus> exitStatus() {
        return code == NO_EXIT ? Optional.empty() : Optional.of(new ExitStatus(code, signal));
    }

    boolean hasReached(JobState wanted) {
        return state == wanted || wanted == JobState.PENDING || (wanted == JobState.RUNNING && hasRun());
    }

    boolean hasRun() {
        return code != NO_EXIT || stage() == 2 || state == JobState.COMPLETING;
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
        String exit = signal != 0 ? ", signal " + signal : code != NO_EXIT ? ", exit code " + code : "";
        return "job " + id + ": " + state + exit;
    }
}
