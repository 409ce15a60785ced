package sluice.cli.sacct;

import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.api.Accounting;
import sluice.api.JobRecord;
import sluice.cli.report.UsageFields;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Timing;
import sluice.model.job.Work;
import sluice.model.resource.Totals;
import sluice.model.step.Step;
import sluice.model.step.Usage;
import sluice.model.time.TimeLimit;

/** One line of sacct: a job, or with {@code step} one of its steps. */
record Row(JobRecord record, @Nullable Step step, Display display) {
    Job job() {
        return record.view().job();
    }

    String id() {
        return job().displayId(display.maxTaskListLength()) + stepSuffix();
    }

    String rawId() {
        return job().id() + stepSuffix();
    }

    private String stepSuffix() {
        return step == null ? "" : "." + step.key().step();
    }

    Totals size() {
        return step == null ? job().size() : step.totals();
    }

    Totals requested() {
        return step == null ? job().requested() : step.totals();
    }

    /** A job's is the sum of its steps'. */
    Usage usage() {
        return step == null ? Accounting.usage(record) : Accounting.usage(step);
    }

    UsageFields.Measured measured() {
        return new UsageFields.Measured(step == null ? Usage.NONE : Accounting.usage(step), display.sizes());
    }

    String state() {
        Ending ending = step == null ? Accounting.ending(job()) : step.ending();
        JobState state = step == null ? Accounting.state(job()) : Accounting.state(job(), step);
        Integer canceller = ending == null || state != JobState.CANCELLED ? null : ending.cancelledBy();
        return canceller == null ? state.name() : state + " by " + canceller;
    }

    @Nullable
    Instant start() {
        Instant started = step == null ? Accounting.started(job()) : step.started();
        Window clip = display.clip();
        if (clip == null) return started;
        if (started == null) return end();
        return started.isBefore(clip.from()) ? clip.from() : started;
    }

    @Nullable
    Instant end() {
        Instant ended = step == null ? Accounting.ended(job()) : Accounting.ended(step);
        Window clip = display.clip();
        return clip != null && (ended == null || ended.isAfter(clip.to())) ? clip.to() : ended;
    }

    Duration elapsed() {
        Duration whole = step == null ? job().elapsed(display.now()) : step.elapsed(display.now());
        Instant start = start();
        Instant end = end();
        if (display.clip() == null || start == null || end == null) return whole;
        Duration within = Accounting.between(start, end);
        return within.compareTo(whole) < 0 ? within : whole;
    }

    Duration reservedCpuTime() {
        return elapsed().multipliedBy(size().cpus());
    }

    Duration waited() {
        return Accounting.waited(job(), display.now());
    }

    Duration waitedCpuTime() {
        return waited().multipliedBy(requested().cpus());
    }

    /** A job that gave no limit, in a partition without a default, has none of its own until it starts. */
    String limit(Function<TimeLimit, String> format) {
        Timing timing = job().spec().timing();
        boolean undecided = !timing.limitAsked()
                && job().run() == null
                && display.config().partitions().stream()
                        .noneMatch(
                                each -> job().spec().partitions().contains(each.name()) && each.defaultTime() != null);
        if (undecided) return "Partition_Limit";
        return timing.limit().isUnlimited() ? timing.limit().toString() : format.apply(timing.limit());
    }

    String file(Function<Work.Batch, @Nullable String> stream) {
        Work.Batch batch = job().batch();
        String pattern = batch == null ? null : stream.apply(batch);
        if (pattern == null) return "";
        return display.expandPatterns() ? job().batchFile(pattern) : pattern;
    }
}
