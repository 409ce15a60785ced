package sluice.core.plan;

import java.util.List;
import sluice.core.reservation.Calendar;
import sluice.model.gres.Licence;

/** The cluster's licences over time, one quantity for each. */
final class Licences {
    private final List<Licence> stock;
    final Timeline timeline;

    Licences(List<Licence> stock) {
        this.stock = stock;
        timeline = new Timeline(row(stock));
    }

    boolean areCounted() {
        return !stock.isEmpty();
    }

    long[] row(List<Licence> licences) {
        long[] row = new long[stock.size()];
        for (int i = 0; i < row.length; i++)
            row[i] = count(licences, stock.get(i).name());
        return row;
    }

    boolean areFree(Request request, long now, long start, long end) {
        List<Licence> asked = request.job().spec().resources().licences();
        if (asked.isEmpty()) return true;
        long[] free = timeline.profile(now).least(start, end);
        int met = 0;
        for (int i = 0; i < free.length; i++) {
            String name = stock.get(i).name();
            long count = count(asked, name);
            if (count > 0 && !closuresFit(request.terms(), name, free[i] - count, start, end)) return false;
            if (count > 0) met++;
        }
        // A licence may have left the configuration since the job came.
        return met >= asked.stream().filter(each -> each.count() > 0).count();
    }

    /** Whether the running jobs and the calendar leave it enough at this moment, whatever is booked. */
    boolean areUnheld(Request request, long now) {
        for (Licence asked : request.job().spec().resources().licences()) {
            long free = 0;
            for (int i = 0; i < stock.size(); i++)
                if (stock.get(i).name().equals(asked.name())) free = timeline.freeNow(i);
            if (!closuresFit(request.terms(), asked.name(), free - asked.count(), now, now + 1)) return false;
        }
        return true;
    }

    /** {@link Profile#NEVER} if there is no such moment. */
    long earliest(Request request, long now, long from, long length) {
        List<Licence> asked = request.job().spec().resources().licences();
        if (asked.isEmpty()) return from;
        long[] need = row(asked);
        for (int i = 0; i < need.length; i++) if (need[i] == 0) need[i] = Long.MIN_VALUE;
        Profile profile = timeline.profile(now);
        long start = profile.earliest(from, length, need);
        while (start != Profile.NEVER && !areFree(request, now, start, start + length)) {
            long next = profile.changeAfter(start);
            for (Calendar.Closure closure : request.terms().closures())
                if (overlaps(closure, start, start + length))
                    next = Math.min(next, closure.until().toEpochMilli());
            start = next == Profile.NEVER ? next : profile.earliest(next, length, need);
        }
        return start;
    }

    /** Whether closures never hold more than is spare. They hold most when one of them or the stretch begins. */
    private static boolean closuresFit(Calendar.Terms terms, String name, long spare, long start, long end) {
        if (spare < 0) return false;
        for (Calendar.Closure closure : terms.closures()) {
            if (closure.licences().isEmpty() || !overlaps(closure, start, end)) continue;
            long moment = Math.max(start, closure.from().toEpochMilli());
            long held = 0;
            for (Calendar.Closure other : terms.closures())
                if (overlaps(other, moment, moment + 1)) held += count(other.licences(), name);
            if (held > spare) return false;
        }
        return true;
    }

    private static boolean overlaps(Calendar.Closure closure, long start, long end) {
        return closure.from().toEpochMilli() < end && closure.until().toEpochMilli() > start;
    }

    private static long count(List<Licence> licences, String name) {
        long count = 0;
        for (Licence licence : licences) if (licence.name().equals(name)) count += licence.count();
        return count;
    }
}
