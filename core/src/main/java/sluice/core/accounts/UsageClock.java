package sluice.core.accounts;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Stopping;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.account.Amounts;
import sluice.model.account.Cap;
import sluice.model.account.Consumption;
import sluice.model.account.UsagePeriod;
import sluice.model.config.PriorityConfig;
import sluice.model.event.Event;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Reason;
import sluice.model.step.StopCause;

/** What time alone does to usage: it is cleared each PriorityUsageResetPeriod, and budgets run out and come back. */
public final class UsageClock {
    /** How often budgets are looked at, while there are any and jobs too. */
    private static final Duration REVIEW_INTERVAL = Duration.ofSeconds(10);

    private UsageClock() {}

    public static void recover(Turn turn) {
        if (turn.config().priority().usageReset() == PriorityConfig.Reset.NOW) clear(turn, turn.now());
    }

    /** Null if nothing depends on the time. */
    public static @Nullable Instant nextDue(Snapshot cluster) {
        PriorityConfig.Reset reset = cluster.config().priority().usageReset();
        boolean periodic = reset != PriorityConfig.Reset.NONE && reset != PriorityConfig.Reset.NOW;
        boolean budgeted =
                cluster.ledger().rules().changesWithTime() && !cluster.jobs().isEmpty();
        if (!periodic && !budgeted) return null;
        UsagePeriod period = cluster.registry().get(UsagePeriod.class, UsagePeriod.KEY);
        if (period == null) return Instant.EPOCH;
        Instant end = endOfPeriod(period.began(), reset);
        Instant review = period.reviewed().plus(REVIEW_INTERVAL);
        return budgeted && review.isBefore(end) ? review : end;
    }

    public static void catchUp(Turn turn) {
        Instant due = nextDue(turn.cluster());
        if (due == null || due.isAfter(turn.now())) return;
        Charging.settle(turn);
        PriorityConfig.Reset reset = turn.config().priority().usageReset();
        Instant began = began(turn);
        Instant latest = began;
        while (!endOfPeriod(latest, reset).isAfter(turn.now())) latest = endOfPeriod(latest, reset);
        if (!latest.equals(began)) clear(turn, latest);
        if (!turn.config().enforcement().safe()) stopOverspenders(turn);
        reviewed(turn);
    }

    /** Saving this is also what tells the scheduler that a budget may have come back. */
    static void reviewed(Turn turn) {
        turn.emit(new Event.EntrySaved(new UsagePeriod(began(turn), turn.now())));
    }

    private static Instant began(Turn turn) {
        UsagePeriod period = turn.cluster().registry().get(UsagePeriod.class, UsagePeriod.KEY);
        return period == null ? turn.now() : period.began();
    }

    /** Jobs that have run since {@code at} keep what they have used since. */
    private static void clear(Turn turn, Instant at) {
        Rulebook rules = turn.cluster().ledger().rules();
        for (Consumption each : turn.cluster().registry().all(Consumption.class)) {
            if (rules.neverForgets(each.holder())) continue;
            Instant since = each.asOf().isAfter(at) ? each.asOf() : at;
            if (each.pace().isEmpty()) turn.emit(new Event.EntryDeleted(each));
            else turn.emit(new Event.EntrySaved(new Consumption(each.holder(), since, Amounts.NONE, each.pace())));
        }
        turn.emit(new Event.EntrySaved(new UsagePeriod(at, turn.now())));
    }

    /** Periods follow the calendar in UTC, and a week begins on Sunday. */
    private static Instant endOfPeriod(Instant began, PriorityConfig.Reset reset) {
        LocalDate day = LocalDate.ofInstant(began, ZoneOffset.UTC);
        LocalDate next = switch (reset) {
            case NONE, NOW -> LocalDate.MAX;
            case DAILY -> day.plusDays(1);
            case WEEKLY -> day.with(TemporalAdjusters.next(DayOfWeek.SUNDAY));
            case MONTHLY -> day.withDayOfMonth(1).plusMonths(1);
            case QUARTERLY -> day.with(IsoFields.DAY_OF_QUARTER, 1).plusMonths(3);
            case YEARLY -> day.withDayOfYear(1).plusYears(1);
        };
        return next.atStartOfDay(ZoneOffset.UTC).toInstant();
    }

    private static void stopOverspenders(Turn turn) {
        Ledger ledger = turn.cluster().ledger();
        for (Tenancy tenancy : ledger.tenancies().toList()) {
            for (Terms.Bound bound : tenancy.terms().bounds()) {
                Cap cap = bound.cap();
                Job job = turn.cluster().job(tenancy.job().id());
                if (job == null
                        || job.ending() != null
                        || !cap.limit().isBudget()
                        || tenancy.pace().get(cap.tres()) == 0) continue;
                if (ledger.spent(bound.holder(), turn.now()).get(cap.tres()) / 60 < cap.value()) continue;
                String cause = "%s for %s is used up."
                        .formatted(cap.limit().longName(), bound.holder().describe());
                Ending ending = Ending.of(JobState.TIMEOUT, turn.now())
                        .withReason(Reason.TIME_LIMIT)
                        .withCause(cause);
                Stopping.stop(turn, job, ending, StopCause.TIME_LIMIT, null);
            }
        }
    }
}
