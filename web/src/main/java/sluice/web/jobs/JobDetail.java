package sluice.web.jobs;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.api.Accounting;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.api.why.Explainer;
import sluice.model.hostlist.HostList;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.query.HistoryFilter;
import sluice.model.refusal.Refused;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.Usage;
import sluice.model.time.TimeStyle;
import sluice.web.route.Described;

/** All that is known of one job. */
record JobDetail(
        JobJson job,
        @Described("What `sluice why` says.") String explanation,

        @Described("Of all its steps; so far, if it runs and is the caller's.")
        UsageJson usage,

        @Described("The first 1,000, the batch step first.") List<StepJson> steps,
        int stepCount) {
    private static final int MAX_STEPS = 1000;

    record UsageJson(
            double cpuSeconds,
            double userCpuSeconds,
            double systemCpuSeconds,

            @Described("The most that any one task had resident.")
            long maxMemoryBytes,

            @Described("The sum of the tasks' peaks; of a job, in its hungriest step, as seff has it.")
            long totalMemoryBytes,

            long readBytes,
            long writtenBytes) {
        static UsageJson of(Usage usage, long totalMemoryBytes) {
            return new UsageJson(
                    seconds(usage.totalCpu()),
                    seconds(usage.userCpu()),
                    seconds(usage.systemCpu()),
                    usage.residentBytes().max().value(),
                    totalMemoryBytes,
                    usage.readBytes().total(),
                    usage.writtenBytes().total());
        }

        private static double seconds(Duration time) {
            return time.toMillis() / 1000.0;
        }
    }

    record StepJson(
            @Described("batch, or a number.") String id,
            String name,
            JobState state,
            Instant started,
            @Nullable Instant finished,
            long elapsedSeconds,
            String nodes,
            int tasks,
            JobJson.@Nullable Exit exit,
            UsageJson usage) {
        static StepJson of(Job job, Step step, Usage usage, Instant now) {
            return new StepJson(
                    step.key().step().toString(),
                    step.name(),
                    Accounting.state(job, step),
                    step.started(),
                    Accounting.ended(step),
                    step.elapsed(now).toSeconds(),
                    HostList.foldSorted(step.nodes()),
                    step.tasks(),
                    JobJson.Exit.of(step.ending()),
                    UsageJson.of(usage, usage.residentBytes().total()));
        }
    }

    static JobDetail of(Cluster cluster, JobView view, Instant now, TimeStyle times) {
        Job job = view.job();
        List<Step> steps = stepsOf(cluster, job);
        var shown = new ArrayList<StepJson>();
        Usage total = Usage.NONE;
        long hungriestBytes = 0;
        for (Step step : steps) {
            Usage usage = usage(cluster, job, step);
            total = total.plus(usage);
            hungriestBytes = Math.max(hungriestBytes, usage.residentBytes().total());
            if (shown.size() < MAX_STEPS) shown.add(StepJson.of(job, step, usage, now));
        }
        var explainer = new Explainer(cluster, now, times, ArrayPart.maxListLength(Map.of()), _ -> List.of());
        return new JobDetail(
                JobJson.of(view, now),
                explainer.explain(List.of(view)).getFirst().strip(),
                UsageJson.of(total, hungriestBytes),
                shown,
                steps.size());
    }

    private static List<Step> stepsOf(Cluster cluster, Job job) {
        if (job.run() == null) return List.of();
        var steps = new ArrayList<Step>();
        HistoryFilter thisRecord = HistoryFilter.ALL
                .withJobs(List.of(JobRef.of(job, StepId.BATCH)))
                .withEveryAttempt(true)
                .withWithSteps(true);
        cluster.history(thisRecord, record -> {
            Job attempt = record.view().job();
            if (attempt.id().equals(job.id()) && attempt.restarts() == job.restarts()) steps.addAll(record.steps());
        });
        return steps;
    }

    private static Usage usage(Cluster cluster, Job job, Step step) {
        if (step.ending() != null || !cluster.caller().mayControl(job.owner())) return Accounting.usage(step);
        try {
            return cluster.sample(step.key()).usage();
        } catch (Refused nodeIsAway) {
            return step.usage();
        }
    }
}
