package sluice.cli.squeue;

import java.util.List;
import java.util.stream.Stream;
import sluice.api.JobRecord;
import sluice.cli.table.Viewing;
import sluice.model.hostlist.HostList;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.resource.Resources;
import sluice.model.step.Step;
import sluice.model.step.StepSpec;
import sluice.model.time.TimeLimit;

/** A running step as squeue and scontrol describe it. */
public record StepRow(Job job, Step step, Viewing viewing) {
    public static Stream<StepRow> allOf(List<JobRecord> jobs, Viewing viewing) {
        return jobs.stream()
                .flatMap(job ->
                        job.steps().stream().map(step -> new StepRow(job.view().job(), step, viewing)));
    }
    /** Such as {@code 12.0}, {@code 12_3.batch} or {@code 12+1.0}. */
    public String id() {
        return job.displayId() + "." + step.key().step();
    }

    public TimeLimit limit() {
        StepSpec spec = step.spec();
        return spec == null ? TimeLimit.UNLIMITED : spec.limit();
    }

    /** What srun asked for; the batch step asks for nothing of its own. */
    public Resources request() {
        StepSpec spec = step.spec();
        return spec == null ? Resources.NONE : spec.resources();
    }

    public String nodeList() {
        return HostList.foldSorted(step.nodes());
    }

    /** A step is paused with its job. */
    public JobState state() {
        return job.state() == JobState.SUSPENDED ? JobState.SUSPENDED : step.state();
    }
}
