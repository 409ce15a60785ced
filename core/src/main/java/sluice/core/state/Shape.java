package sluice.core.state;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.Labels;
import sluice.model.job.Standing;
import sluice.model.job.Timing;
import sluice.model.resource.Resources;
import sluice.model.user.User;

/**
 * All that decides whether a job may start, and all but its age that decides its priority.
 *
 * @param tie sets it apart from like jobs, where the rest of its array or heterogeneous job has a say too, or
 *     how long it has waited for its switches
 */
record Shape(
        List<String> partitions,
        Resources resources,
        Timing timing,
        User owner,
        @Nullable String account,
        @Nullable String qos,
        @Nullable String reservation,
        int nice,
        Standing standing,
        @Nullable JobId tie) {

    static Shape of(Job job) {
        JobSpec spec = job.spec();
        Labels labels = spec.labels();
        Timing timing = spec.timing();
        ArrayPart array = job.array();
        return new Shape(
                spec.partitions(),
                spec.resources(),
                timing.begin() == null && timing.warning() == null
                        ? timing
                        : timing.withBegin(null).withWarning(null),
                job.owner(),
                labels.account(),
                labels.qos(),
                labels.reservation(),
                spec.nice(),
                spec.standing().kind(),
                job.het() != null || spec.resources().switches().count() > 0
                        ? job.id()
                        : array != null && array.throttle() > 0 ? array.id() : null);
    }
}
