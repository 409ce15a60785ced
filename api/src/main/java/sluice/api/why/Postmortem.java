package sluice.api.why;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sluice.api.JobRecord;
import sluice.model.hostlist.HostList;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.job.Reason;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.query.HistoryFilter;
import sluice.model.signal.Signals;
import sluice.model.size.Sizes;
import sluice.model.step.Step;
import sluice.model.user.User;

/** Explains how a job ended. Causes and output can hold paths and commands, so only its owner and administrators get them. */
final class Postmortem {
    private static final int SIGNALLED = 128;
    private static final int MAX_SIGNAL = 64;
    private static final long MIB = 1 << 20;

    private final Telling out;
    private final Job job;

    Postmortem(Telling out) {
        this.out = out;
        job = out.job;
    }

    void tell() {
        List<Step> steps = attempt(job.restarts()).map(JobRecord::steps).orElse(List.of());
        out.say("Job " + out.id() + " " + outcome(job) + ".");
        Run run = job.run();
        if (run != null) {
            out.say("It ran on %s for %s, until %s."
                    .formatted(
                            HostList.foldSorted(job.nodes()),
                            Telling.span(job.elapsed(out.now)),
                            out.when(Objects.requireNonNull(job.ending()).at())));
        }
        if (job.restarts() > 0) tellEarlierAttempt();
        if (!out.isOwn()) return;
        String cause = Objects.requireNonNull(job.ending()).cause();
        if (cause != null && job.state() != JobState.PREEMPTED) out.say(cause);
        List<Step> failed = steps.stream()
                .filter(step -> !step.key().step().isBatch()
                        && step.ending() != null
                        && step.ending().state() != JobState.COMPLETED)
                .toList();
        if (!failed.isEmpty()) out.say("Steps that did not complete:");
        out.list(failed, Postmortem::step);
        if (job.state() == JobState.OUT_OF_MEMORY) memory(steps);
        if (job.state() == JobState.TIMEOUT && cause == null)
            out.say("Give it more with --time, or have it warned in time to save its work with --signal.");
        if (job.state() != JobState.COMPLETED && run != null) tail();
    }

    void tellEarlierAttempt() {
        attempt(job.restarts() - 1)
                .ifPresent(record -> out.say("This is attempt " + (job.restarts() + 1) + "; the one before "
                        + outcome(record.view().job()) + "."));
    }

    private Optional<JobRecord> attempt(int restarts) {
        ArrayPart array = job.array();
        JobRef ref = array == null ? JobRef.of(job.id()) : new JobRef(array.id(), array.indices(), null, null);
        var found = new ArrayList<JobRecord>();
        out.cluster.history(
                HistoryFilter.ALL.withJobs(List.of(ref)).withWithSteps(true).withEveryAttempt(true), record -> {
                    Job stored = record.view().job();
                    if (stored.id().equals(job.id()) && stored.restarts() == restarts && stored.hasEnded())
                        found.add(record);
                });
        return found.stream().findFirst();
    }

    private String outcome(Job ended) {
        Ending ending = Objects.requireNonNull(ended.ending());
        Run run = ended.run();
        Run.Preempted notice = run == null ? null : run.preempted();
        return switch (ending.state()) {
            case COMPLETED -> "completed, with exit code 0";
            case FAILED ->
                ending.reason() == Reason.LAUNCH_FAILURE
                        ? "failed (FAILED): it could not be started"
                        : "failed (FAILED): " + exit(ending.exit());
            case CANCELLED -> cancelled(ended, ending) + (run == null ? ", before it started" : "");
            case TIMEOUT ->
                "ran out of time (TIMEOUT): its time limit was "
                        + ended.spec().timing().limit();
            case OUT_OF_MEMORY -> "was killed for using more memory than it had (OUT_OF_MEMORY)";
            case NODE_FAIL ->
                "lost " + (ending.failedNode() == null ? "a node" : "node " + ending.failedNode()) + " (NODE_FAIL)";
            case PREEMPTED -> "was preempted" + (notice == null ? "" : " by job " + notice.by()) + " (PREEMPTED)";
            case DEADLINE ->
                "could no longer end by its deadline, "
                        + out.time(ended.spec().timing().deadline()) + " (DEADLINE)";
            case REQUEUED -> "was requeued";
            default -> "ended as " + ending.state();
        };
    }

    private String cancelled(Job ended, Ending ending) {
        if (ended.dependency().isImpossible())
            return "was cancelled (CANCELLED), since its dependency " + ended.dependency() + " could never be met";
        Integer uid = ending.cancelledBy();
        if (uid == null) return "was cancelled (CANCELLED)";
        return "was cancelled by "
                + out.cluster.users().user(uid.toString()).map(User::name).orElse(uid.toString()) + " (CANCELLED)";
    }

    private static String exit(ExitStatus exit) {
        if (exit.signal() != 0) return "it was killed by " + signal(exit.signal());
        String code = "it ended with exit code " + exit.code();
        if (exit.code() == SIGNALLED - 1) return code + ", by which a shell means that a command was not found";
        if (exit.code() == SIGNALLED - 2) return code + ", by which a shell means that a file could not be executed";
        boolean signalled = exit.code() > SIGNALLED && exit.code() <= SIGNALLED + MAX_SIGNAL;
        return signalled
                ? code + ", by which a shell means that a command was killed by " + signal(exit.code() - SIGNALLED)
                : code;
    }

    private static String signal(int number) {
        return "signal " + number + " (" + Signals.describe(number) + ")";
    }

    private static String step(Step step) {
        Ending ending = Objects.requireNonNull(step.ending());
        return step.key() + " " + ending.state() + ": "
                + (ending.cause() != null ? ending.cause() : exit(ending.exit()));
    }

    private void memory(List<Step> steps) {
        long peakMiB = steps.stream()
                        .mapToLong(step -> step.usage().residentBytes().max().value())
                        .max()
                        .orElse(0)
                / MIB;
        out.say("It had " + Sizes.formatMiB(job.size().memoryMiB())
                + (peakMiB == 0 ? "" : ", and its largest task reached " + Sizes.formatMiB(peakMiB))
                + ". Ask for more with --mem.");
    }

    private void tail() {
        Work.Batch batch = job.batch();
        if (batch == null) return;
        String path = job.batchFile(Objects.requireNonNullElse(batch.error(), batch.output()));
        List<String> lines = out.reader.lastLines().apply(path);
        if (!lines.isEmpty()) out.say("The end of " + path + ":");
        lines.forEach(line -> out.say("  " + line));
    }
}
