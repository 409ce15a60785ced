package sluice.core.limits;

import java.time.Duration;
import sluice.core.accounts.Terms;
import sluice.model.account.Amounts;
import sluice.model.account.Cap;
import sluice.model.account.Limit;
import sluice.model.job.Reason;
import sluice.model.size.Sizes;
import sluice.model.time.Durations;

/** A limit that a job would break: what others have {@code taken} of it, and what the job has {@code asked}. */
record Breach(Terms.Bound bound, double taken, double asked) {
    Block block() {
        return new Block(reason(), sentence());
    }

    /** The reasons are named after the limits, with the kind of resource in place of TRES. */
    Reason reason() {
        Cap cap = bound.cap();
        String limit =
                cap.limit().name().replace("TRES", Amounts.typeOf(cap.tres()).name());
        return Reason.valueOf((bound.isOfQos() ? "QOS_" : "ASSOC_") + limit);
    }

    String sentence() {
        Cap cap = bound.cap();
        Limit limit = cap.limit();
        String rule =
                "%s for %s is %s".formatted(limit.longName(), bound.holder().describe(), amount((double) cap.value()));
        if (limit.scope() == Limit.Scope.NODE) return rule + ", and the job needs " + amount(asked) + " on one node.";
        if (limit == Limit.MIN_TRES) return rule + ", and the job asks for only " + amount(asked) + ".";
        if (Double.isInfinite(asked)) return rule + ", and the job has no time limit.";
        if (taken == 0) return rule + ", and the job asks for " + amount(asked) + ".";
        String others = switch (limit.measure()) {
            case JOBS -> (taken == 1 ? " is" : " are") + " running";
            case SUBMITTED -> (taken == 1 ? " is" : " are") + " waiting or running";
            case TRES, UNENFORCED -> " in use";
            case WALL, TRES_MINUTES -> asked == 0 ? " used" : " used or promised to running jobs";
            case TRES_MINUTES_LEFT -> " promised to running jobs";
        };
        boolean ofJobs = limit.measure() == Limit.Measure.JOBS || limit.measure() == Limit.Measure.SUBMITTED;
        if (ofJobs)
            return rule + ", and " + amount(taken) + others + (asked > 1 ? "; this would add " + (long) asked : "")
                    + ".";
        return rule + ", with " + amount(taken) + others
                + (asked > 0 ? "; the job needs " + amount(asked) + " more" : "") + ".";
    }

    private String amount(double value) {
        Cap cap = bound.cap();
        long whole = Math.round(value);
        return switch (cap.limit().measure()) {
            case JOBS, SUBMITTED, UNENFORCED -> count(whole, "job");
            case WALL -> Durations.compact(Duration.ofMinutes(whole));
            case TRES ->
                cap.tres().equals(Amounts.MEMORY) ? Sizes.formatMiB(whole) + " of memory" : count(whole, unit());
            case TRES_MINUTES, TRES_MINUTES_LEFT -> count(whole, unit() + " minute");
        };
    }

    private String unit() {
        String tres = bound.cap().tres();
        return switch (tres) {
            case Amounts.CPU -> "CPU";
            case Amounts.MEMORY -> "MiB";
            case Amounts.NODE -> "node";
            case Amounts.BILLING -> "billing unit";
            case "gres/gpu" -> "GPU";
            default -> tres + " unit";
        };
    }

    private static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
