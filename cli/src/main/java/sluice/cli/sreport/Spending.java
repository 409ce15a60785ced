package sluice.cli.sreport;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import sluice.api.Cluster;
import sluice.model.account.Amounts;
import sluice.model.account.Billing;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.config.Access;
import sluice.model.config.ClusterConfig;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.Run;
import sluice.model.query.HistoryFilter;
import sluice.model.user.Caller;

/** The resource-seconds of a period, for each user in each account. Jobs that still run count up to now. */
final class Spending {
    private final Map<Holder, Amounts> byMember = new HashMap<>();
    private Amounts total = Amounts.NONE;

    Spending(Question question, Directory directory) {
        Cluster cluster = question.context.cluster();
        ClusterConfig config = cluster.config();
        Caller caller = cluster.caller();
        boolean hidden = config.access().hides(Access.Private.USAGE) && !caller.administrator();
        Instant start = question.start();
        Instant end = question.end();
        cluster.history(HistoryFilter.ALL.withFrom(start).withTo(end).withEveryAttempt(true), record -> {
            Job job = record.view().job();
            double seconds = secondsWithin(job, start, end, question.now);
            if (seconds <= 0) return;
            Amounts used = Billing.size(job, config).times(seconds);
            total = total.plus(used, 1);
            String user = Directory.canonical(job.owner().name());
            String account = Directory.canonical(
                    Objects.requireNonNullElse(job.spec().labels().account(), user));
            if (hidden
                    && !caller.mayControl(job.owner())
                    && !directory.coordinates(caller.user().name(), account)) return;
            byMember.merge(Holder.user(account, user, ""), used, (sum, more) -> sum.plus(more, 1));
        });
    }

    Map<Holder, Amounts> byMember() {
        return byMember;
    }

    Amounts total() {
        return total;
    }

    /** When a job was suspended is not kept, so that time is taken off evenly. */
    static double secondsWithin(Job job, Instant start, Instant end, Instant now) {
        Run run = job.run();
        if (run == null) return 0;
        Ending ending = job.ending();
        long from = run.started().getEpochSecond();
        long until = (ending == null ? now : ending.at()).getEpochSecond();
        long overlap = Math.min(until, end.getEpochSecond()) - Math.max(from, start.getEpochSecond());
        return overlap <= 0 ? 0 : (double) overlap * (double) job.elapsed(now).toSeconds() / (double) (until - from);
    }
}
