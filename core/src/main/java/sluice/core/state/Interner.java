package sluice.core.state;

import org.jspecify.annotations.Nullable;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Work;
import sluice.model.resource.Resources;

/** Makes a new job share the parts that it has in common with recent ones, which is most of its memory. */
public final class Interner {
    private static final int BITS = 15;

    /** It keeps values alive, so it takes no long text. */
    private static final int MAX_COMMAND_LINE = 1_000;

    private final @Nullable Object[] values = new Object[1 << BITS];

    /** A value that has been of use outlasts one newcomer, since most newcomers are never seen again. */
    private final boolean[] used = new boolean[1 << BITS];

    /** An equal job. */
    public Job compact(Job job) {
        JobSpec spec = job.spec();
        Origin origin = spec.origin();
        if (origin.commandLine().length() > MAX_COMMAND_LINE) return job;
        return job.with()
                .owner(shared(job.owner()))
                .script(job.script() == null ? null : shared(job.script()))
                .environment(job.environment() == null ? null : shared(job.environment()))
                .dependency(job.dependency().isMet() ? shared(job.dependency()) : job.dependency())
                .phase(shared(job.phase()))
                .spec(spec.with()
                        .name(shared(spec.name()))
                        .workDirectory(shared(spec.workDirectory()))
                        .origin(new Origin(
                                shared(origin.host()),
                                shared(origin.directory()),
                                shared(origin.commandLine()),
                                origin.pid()))
                        .labels(shared(spec.labels()))
                        .partitions(shared(spec.partitions()))
                        .resources(compact(spec))
                        .timing(shared(spec.timing()))
                        .standing(shared(spec.standing()))
                        .mail(shared(spec.mail()))
                        .work(compact(spec.work()))
                        .build())
                .build();
    }

    private Resources compact(JobSpec spec) {
        Resources asked = spec.resources();
        if (!asked.requiredNodes().isEmpty() || !asked.excludedNodes().isEmpty()) return asked;
        return shared(asked.with()
                .gres(shared(asked.gres()))
                .processors(shared(asked.processors()))
                .switches(shared(asked.switches()))
                .build());
    }

    private Work compact(Work work) {
        if (!(work instanceof Work.Batch batch)) return work;
        return shared(batch.with()
                .command(batch.command() == null ? null : shared(batch.command()))
                .input(shared(batch.input()))
                .output(shared(batch.output()))
                .limits(shared(batch.limits()))
                .build());
    }

    @SuppressWarnings("unchecked") // An equal value does for it.
    private <T> T shared(T value) {
        int slot = (value.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - BITS);
        Object known = values[slot];
        if (known != null && known.equals(value)) {
            used[slot] = true;
            return (T) known;
        }
        if (used[slot]) used[slot] = false;
        else values[slot] = value;
        return value;
    }
}
