package sluice.sim.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import sluice.sim.replay.Schedule;
import sluice.sim.replay.Schedule.Served;

/** The plots that compare schedules: who waits, how long, and when. */
final class Plots {
    private static final int POINTS = 120;
    private static final int MAX_SIZE_GROUPS = 7;

    private record Span(long seconds, String label) {}

    private static final Span MINUTE = new Span(60, "1 min");
    private static final Span HOUR = new Span(3600, "1 h");
    private static final Span DAY = new Span(86_400, "1 day");
    private static final List<Span> SPANS = List.of(
            new Span(1, "1 s"),
            new Span(10, "10 s"),
            MINUTE,
            new Span(600, "10 min"),
            HOUR,
            DAY,
            new Span(864_000, "10 days"));

    record Captioned(String caption, String svg) {}

    private final List<Schedule> schedules;
    private final Period period;

    private Plots(List<Schedule> schedules) {
        this.schedules = schedules;
        period = Period.of(schedules);
    }

    static List<Captioned> of(List<Schedule> schedules) {
        var plots = new Plots(schedules);
        return List.of(
                new Captioned("Mean slowdown, by run time", plots.slowdownByRunTime()),
                new Captioned("Jobs that started within a time (%)", plots.waitDistribution()),
                plots.waitBySize("Mean", false),
                plots.waitBySize("Longest", true),
                new Captioned("Jobs waiting", plots.overTime(plots::addWaiting)),
                new Captioned("CPUs in use", plots.overTime(plots::addRunning)));
    }

    private String slowdownByRunTime() {
        List<Span> spans = SPANS.subList(1, SPANS.indexOf(DAY) + 1);
        var labels = new ArrayList<String>();
        spans.forEach(span -> labels.add("≤ " + span.label()));
        labels.add("longer");
        long[] bounds = LongStream.concat(spans.stream().mapToLong(Span::seconds), LongStream.of(Long.MAX_VALUE))
                .toArray();
        return Plot.bars(
                series(each -> grouped(each, bounds, Served::ran, Served::slowdown, false)), labels, "Run time");
    }

    private String waitDistribution() {
        double longest = Math.max(MINUTE.seconds(), most(Served::waited));
        List<Plot.Tick> ticks = SPANS.stream()
                .filter(span -> span.seconds() <= longest)
                .map(span -> new Plot.Tick(Math.log((double) span.seconds()) / Math.log(longest), span.label()))
                .toList();
        return Plot.lines(series(schedule -> cumulative(schedule, longest)), ticks, "Wait");
    }

    private static double[] cumulative(Schedule schedule, double longest) {
        double[] shares = new double[POINTS];
        for (Served job : schedule.jobs()) {
            double point = Math.log(Math.max(1.0, (double) job.waited())) / Math.log(longest) * (POINTS - 1);
            shares[(int) Math.ceil(point)] += 100.0 / schedule.jobs().size();
        }
        for (int i = 1; i < POINTS; i++) shares[i] += shares[i - 1];
        return shares;
    }

    private Captioned waitBySize(String measure, boolean longest) {
        long widest = Math.max(1, most(Served::cpus));
        int doublings = Long.SIZE - Long.numberOfLeadingZeros(widest - 1);
        int stride = Math.max(1, Math.ceilDiv(doublings, MAX_SIZE_GROUPS - 1));
        long[] bounds = IntStream.rangeClosed(0, Math.ceilDiv(doublings, stride))
                .mapToLong(group -> Math.min(widest, 1L << (group * stride)))
                .toArray();
        List<String> labels = Arrays.stream(bounds)
                .mapToObj(bound -> bound == 1 ? "1" : "≤ " + bound)
                .toList();
        Unit unit = Unit.suiting(most(Served::waited) / (longest ? 1 : 10));
        ToDoubleFunction<Served> wait = job -> job.waited() / unit.seconds();
        return new Captioned(
                measure + " wait in " + unit.name() + ", by size",
                Plot.bars(series(each -> grouped(each, bounds, Served::cpus, wait, longest)), labels, "CPUs"));
    }

    /** The mean or the highest value among the jobs whose key is at most each bound, and above the one before. */
    private static double[] grouped(
            Schedule schedule,
            long[] bounds,
            ToLongFunction<Served> key,
            ToDoubleFunction<Served> value,
            boolean highest) {
        double[] results = new double[bounds.length];
        int[] counts = new int[bounds.length];
        for (Served job : schedule.jobs()) {
            int group = 0;
            while (key.applyAsLong(job) > bounds[group]) group++;
            double each = value.applyAsDouble(job);
            if (highest) results[group] = Math.max(results[group], each);
            else results[group] += (each - results[group]) / ++counts[group];
        }
        return results;
    }

    private String overTime(BiConsumer<double[], Served> adding) {
        Unit unit = Unit.suiting(period.seconds());
        double length = period.seconds() / unit.seconds();
        double step = Plot.step(length);
        List<Plot.Tick> ticks = IntStream.rangeClosed(0, (int) (length / step))
                .mapToObj(i -> new Plot.Tick(i * step / length, Plot.number(i * step)))
                .toList();
        List<Plot.Series> series = series(schedule -> {
            double[] slices = new double[POINTS];
            schedule.jobs().forEach(job -> adding.accept(slices, job));
            return slices;
        });
        return Plot.lines(series, ticks, "Time since the first job, in " + unit.name());
    }

    private void addWaiting(double[] slices, Served job) {
        period.spread(slices, job.job().submitted(), job.started(), 1);
    }

    private void addRunning(double[] slices, Served job) {
        period.spread(slices, job.started(), job.ended(), (double) job.cpus());
    }

    private List<Plot.Series> series(Function<Schedule, double[]> values) {
        return schedules.stream()
                .map(schedule -> new Plot.Series(schedule.name(), values.apply(schedule)))
                .toList();
    }

    private long most(ToLongFunction<Served> value) {
        return schedules.stream()
                .flatMap(schedule -> schedule.jobs().stream())
                .mapToLong(value)
                .max()
                .orElse(0);
    }

    private record Unit(double seconds, String name) {
        static Unit suiting(long seconds) {
            if (seconds >= 10 * DAY.seconds()) return new Unit((double) DAY.seconds(), "days");
            if (seconds >= 3 * HOUR.seconds()) return new Unit((double) HOUR.seconds(), "hours");
            return seconds >= 3 * MINUTE.seconds()
                    ? new Unit((double) MINUTE.seconds(), "minutes")
                    : new Unit(1, "seconds");
        }
    }
}
