package sluice.core.explain;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.limits.Block;
import sluice.core.plan.Slot;
import sluice.core.reservation.Calendar;
import sluice.core.schedule.Inquiry;
import sluice.core.schedule.View;
import sluice.core.state.Node;
import sluice.model.gres.Licence;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.query.Diagnosis;
import sluice.model.query.Shortage;

/** Puts a waiting job's questions to one {@link Inquiry}. */
public final class Diagnosing {
    private static final int MAX_IN_THE_WAY = 1_000;

    private Diagnosing() {}

    /** {@code open} are the partitions that may be suggested to its owner. */
    public static Diagnosis of(View view, Job job, List<String> open, Instant now) {
        Inquiry inquiry = view.inquire(job, now);
        Block block = inquiry.block();
        Slot slot = inquiry.slot();
        Calendar.Terms terms = Calendar.of(view.cluster(), now).termsFor(job);
        List<Calendar.Closure> closures = slot == null ? List.of() : closuresBefore(slot, job, terms);
        List<JobId> earlier = inquiry.inTheWay();
        Shortage shortage = inquiry.shortage();
        boolean calendarAlone = shortage == Shortage.CALENDAR && slot != null && opensAt(slot.start(), terms, closures);
        List<JobId> before = calendarAlone ? List.of() : earlier;
        List<JobId> withDevices = before.stream()
                .filter(id ->
                        shortage == Shortage.GRES && hasGres(view.cluster().job(id)))
                .toList();
        List<JobId> inTheWay = (withDevices.isEmpty() ? before : withDevices)
                .stream().limit(MAX_IN_THE_WAY).toList();
        boolean known = slot != null && slot.start().isBefore(now.plus(Node.HORIZON.dividedBy(2)));
        return new Diagnosis(
                shortage,
                block == null ? null : block.sentence(),
                slot != null && known ? slot.start() : null,
                slot == null ? List.of() : slot.allocation().nodeNames(),
                inTheWay,
                closures.stream().map(Calendar.Closure::reservation).distinct().toList(),
                shortage == Shortage.NOTHING || job.het() != null
                        ? List.of()
                        : new Alternatives(view.cluster(), inquiry, job, now).find(open));
    }

    private static boolean hasGres(@Nullable Job job) {
        return job != null && !job.size().gres().isEmpty();
    }

    /** If so, no job's early end would let it start sooner. */
    private static boolean opensAt(Instant start, Calendar.Terms terms, List<Calendar.Closure> closures) {
        return Stream.concat(Stream.of(terms.notBefore()), closures.stream().map(Calendar.Closure::until))
                .anyMatch(moment -> moment.toEpochMilli() == start.toEpochMilli());
    }

    private static List<Calendar.Closure> closuresBefore(Slot slot, Job job, Calendar.Terms terms) {
        Set<String> licences =
                job.spec().resources().licences().stream().map(Licence::name).collect(Collectors.toSet());
        return terms.closures().stream()
                .filter(closure -> !closure.until().isAfter(slot.start().plusMillis(1)))
                .filter(closure -> slot.allocation().nodeNames().stream().anyMatch(closure.nodes()::contains)
                        || closure.licences().stream().anyMatch(held -> licences.contains(held.name())))
                .toList();
    }
}
