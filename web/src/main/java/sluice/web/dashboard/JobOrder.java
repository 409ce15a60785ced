package sluice.web.dashboard;

import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.api.Accounting;
import sluice.api.JobView;
import sluice.model.job.JobId;
import sluice.model.resource.Totals;
import sluice.web.route.Query;

/** The orders in which jobs are listed. Ties go by id, so that a list holds still. */
final class JobOrder {
    private static final Comparator<JobView> BY_ID = Comparator.<JobView, JobId>comparing(
                    view -> view.job().family())
            .thenComparingInt(view -> Objects.requireNonNullElse(view.job().arrayTask(), Integer.MAX_VALUE))
            .thenComparing(view -> view.job().id());

    /** What runs, then what waits as its turn will come, then what has finished. */
    static final Comparator<JobView> TURN = Comparator.comparingInt(JobOrder::rank)
            .thenComparingLong(view -> Stage.WAITING.has(view) ? -view.priority() : 0)
            .thenComparing(BY_ID);

    static final Comparator<JobView> LAST_ENDED =
            byTime(view -> Accounting.ended(view.job())).reversed();
    static final Comparator<JobView> FIRST_TO_END = byTime(view -> view.job().latestEnd());
    static final Comparator<JobView> FIRST_TO_START = byTime(JobView::expectedStart);

    private JobOrder() {}

    static Comparator<JobView> read(Query query, Instant now) {
        String sort = query.choice("sort", "id", "-id", "user", "-user", "size", "-size", "time", "-time")
                .orElse("");
        Comparator<JobView> order = switch (sort.replace("-", "")) {
            case "id" -> BY_ID;
            case "user" -> Comparator.comparing(view -> view.job().owner().name());
            case "size" ->
                Comparator.comparing(
                        view -> view.job().size(),
                        Comparator.comparingLong(Totals::gpus).thenComparingLong(Totals::cpus));
            case "time" -> Comparator.comparing(view -> view.job().elapsed(now));
            default -> TURN;
        };
        return (sort.startsWith("-") ? order.reversed() : order).thenComparing(BY_ID);
    }

    private static int rank(JobView view) {
        if (view.job().hasEnded()) return 2;
        return view.job().run() == null ? 1 : 0;
    }

    private static Comparator<JobView> byTime(Function<JobView, @Nullable Instant> time) {
        return Comparator.<JobView, Instant>comparing(view -> Objects.requireNonNullElse(time.apply(view), Instant.MAX))
                .thenComparing(BY_ID);
    }
}
