package sluice.core.accounts;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.model.job.Job;
import sluice.model.job.Labels;
import sluice.model.job.Run;

/** All of a job that decides its {@link Terms}. A job that has started has the one partition that it runs in. */
record Payer(String user, String account, @Nullable String qos, List<String> partitions) {
    static Payer of(Job job) {
        Run run = job.run();
        Labels labels = job.spec().labels();
        String user = job.owner().name();
        return new Payer(
                user,
                Objects.requireNonNullElse(labels.account(), user),
                labels.qos(),
                run == null ? job.spec().partitions() : List.of(run.allocation().partition()));
    }
}
