package sluice.sim.report;

import java.util.List;
import sluice.sim.replay.Schedule;

/** From the first arrival to the last end, in seconds, and never empty. */
record Period(long from, long seconds) {
    static Period of(List<Schedule> schedules) {
        long from = Long.MAX_VALUE;
        long until = 0;
        for (Schedule schedule : schedules) {
            for (Schedule.Served job : schedule.jobs()) {
                from = Math.min(from, job.job().submitted());
                until = Math.max(until, job.ended());
            }
        }
        return new Period(Math.min(from, until), Math.max(1, until - from));
    }

    /** Adds {@code amount} to each of the equal slices of this period, by how much of the slice the interval covers. */
    void spread(double[] slices, long start, long end, double amount) {
        double first = (double) (start - from) / seconds * slices.length;
        double last = (double) (end - from) / seconds * slices.length;
        for (int i = (int) first; i < Math.min(last, slices.length); i++)
            slices[i] += amount * (Math.min(last, i + 1) - Math.max(first, i));
    }
}
