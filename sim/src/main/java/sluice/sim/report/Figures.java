package sluice.sim.report;

import java.util.List;
import java.util.Locale;
import sluice.sim.replay.Schedule;
import sluice.sim.replay.Schedule.Served;

/**
 * What a schedule comes to. Waits are in seconds.
 *
 * @param utilisation the share of the CPUs in use from the first arrival to the last end; NaN if that is not known
 */
public record Figures(
        int jobs,
        double slowdown,
        double meanWait,
        long medianWait,
        long highWait,
        long longestWait,
        double utilisation) {

    static final List<String> HEADINGS = List.of(
            "Policy", "Jobs", "Slowdown", "Mean wait", "Median wait", "95% wait", "Longest wait", "Utilisation");

    private static final String UNKNOWN = "-";

    public static Figures of(Schedule schedule) {
        List<Served> jobs = schedule.jobs();
        if (jobs.isEmpty()) return new Figures(0, Double.NaN, Double.NaN, 0, 0, 0, Double.NaN);
        long[] waits = jobs.stream().mapToLong(Served::waited).sorted().toArray();
        double work = jobs.stream()
                .mapToDouble(job -> (double) job.ran() * job.cpus())
                .sum();
        return new Figures(
                jobs.size(),
                jobs.stream().mapToDouble(Served::slowdown).average().orElseThrow(),
                jobs.stream().mapToDouble(Served::waited).average().orElseThrow(),
                percentile(waits, 50),
                percentile(waits, 95),
                percentile(waits, 100),
                schedule.cpus() == 0
                        ? Double.NaN
                        : work / schedule.cpus() / Period.of(List.of(schedule)).seconds());
    }

    /** Under {@link #HEADINGS}. */
    static List<String> cells(Schedule schedule) {
        Figures figures = of(schedule);
        if (figures.jobs == 0)
            return List.of(schedule.name(), "0", UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN);
        return List.of(
                schedule.name(),
                Integer.toString(figures.jobs),
                String.format(Locale.ROOT, "%.2f", figures.slowdown),
                Math.round(figures.meanWait) + " s",
                figures.medianWait + " s",
                figures.highWait + " s",
                figures.longestWait + " s",
                Double.isNaN(figures.utilisation)
                        ? UNKNOWN
                        : String.format(Locale.ROOT, "%.1f%%", 100 * figures.utilisation));
    }

    private static long percentile(long[] sorted, long percent) {
        return sorted[(int) Math.ceilDiv(sorted.length * percent, 100) - 1];
    }
}
