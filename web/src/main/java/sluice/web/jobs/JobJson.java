package sluice.web.jobs;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.api.Accounting;
import sluice.api.JobView;
import sluice.api.why.ReasonText;
import sluice.model.hostlist.HostList;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Labels;
import sluice.model.job.Work;
import sluice.model.resource.Totals;
import sluice.model.time.TimeLimit;
import sluice.web.route.Described;

/** One attempt of a job, as the API gives it. */
public record JobJson(
        int id,

        @Described("As squeue shows it: 12, 12_3, 12_[4-9] or 12+1.")
        String displayId,

        String name,
        String user,
        long uid,
        JobState state,
        boolean ended,

        @Described("Slurm's word for why it waits or failed, or None.")
        String reason,

        @Described("The same in plain words.") @Nullable String reasonText,
        int restarts,
        String partition,
        @Nullable String account,
        @Nullable String qos,
        @Nullable String comment,
        long priority,

        @Described("The conditions that are not yet met.") @Nullable
        String dependency,

        @Nullable Array array,
        Instant submitted,
        @Nullable Instant started,
        @Nullable Instant finished,
        @Nullable Instant expectedStart,
        long elapsedSeconds,
        @Nullable Long timeLimitSeconds,
        Size requested,
        @Nullable Size allocated,
        @Described("A host list, such as n[1-4].") @Nullable String nodes,

        @Described("Null until it has ended, and if it never started.") @Nullable
        Exit exit,

        String directory,

        @Described("Null unless it is a batch job.") @Nullable
        String stdout,

        @Nullable String stderr) {

    public record Array(
            int id,

            @Described("Null for the record that waiting tasks share.") @Nullable
            Integer task,

            @Described("The indices that this record stands for.")
            String tasks,

            int count) {}

    public record Size(int nodes, int tasks, long cpus, long memoryMiB, long gpus) {
        static Size of(Totals totals) {
            return new Size(totals.nodes(), totals.tasks(), totals.cpus(), totals.memoryMiB(), totals.gpus());
        }
    }

    public record Exit(
            int code,
            @Described("0 unless a signal ended it.") int signal) {
        static @Nullable Exit of(@Nullable Ending ending) {
            return ending == null ? null : of(ending.exit());
        }

        /** Slurm's mark for running out of memory is no signal, and the state tells that already. */
        public static Exit of(ExitStatus exit) {
            return exit.equals(ExitStatus.OUT_OF_MEMORY)
                    ? new Exit(exit.shellStatus(), 0)
                    : new Exit(exit.code(), exit.signal());
        }
    }

    public static JobJson of(JobView view, Instant now) {
        Job job = view.job();
        Labels labels = job.spec().labels();
        ArrayPart array = job.array();
        TimeLimit limit = job.spec().timing().limit();
        Work.Batch batch = job.batch();
        String reasonText = ReasonText.of(view.reason());
        boolean started = job.run() != null;
        return new JobJson(
                job.id().value(),
                job.displayId(),
                job.spec().name(),
                job.owner().name(),
                Integer.toUnsignedLong(job.owner().uid()),
                job.state(),
                job.hasEnded(),
                view.reason().text(),
                reasonText.isEmpty() ? null : reasonText,
                job.restarts(),
                job.partition(),
                labels.account(),
                labels.qos(),
                labels.comment(),
                view.priority(),
                job.dependency().isMet() ? null : job.dependency().toString(),
                array == null
                        ? null
                        : new Array(
                                array.id().value(),
                                job.arrayTask(),
                                array.indices().format(),
                                job.count()),
                job.submitted(),
                Accounting.started(job),
                Accounting.ended(job),
                job.state() == JobState.PENDING ? view.expectedStart() : null,
                job.elapsed(now).toSeconds(),
                limit.isUnlimited() ? null : limit.duration().toSeconds(),
                Size.of(job.requested()),
                started ? Size.of(job.size()) : null,
                started ? HostList.foldSorted(job.nodes()) : null,
                started ? Exit.of(Accounting.ending(job)) : null,
                job.spec().workDirectory(),
                batch == null ? null : job.batchFile(batch.output()),
                batch == null ? null : job.batchFile(Objects.requireNonNullElse(batch.error(), batch.output())));
    }
}
