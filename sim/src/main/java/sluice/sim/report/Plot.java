package sluice.sim.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Draws a few series as SVG, over an axis that starts at 0. Series {@code n} has the CSS class {@code sn}. */
final class Plot {
    private static final double LEFT = 56;
    private static final double TOP = 12;
    private static final double WIDTH = 460;
    private static final double HEIGHT = 200;
    private static final int MAX_STEPS = 5;

    private final StringBuilder svg = new StringBuilder();
    private final List<Series> series;
    private final double ceiling;

    /** Evenly spaced values. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Series(String name, double[] values) {}

    /** A label at a share of the horizontal axis. */
    record Tick(double at, String label) {}

    private Plot(List<Series> series) {
        this.series = series;
        double highest = series.stream()
                .flatMapToDouble(each -> Arrays.stream(each.values()))
                .max()
                .orElse(0);
        double step = step(highest);
        // Sums of shares can come out a hair over 100.
        int steps = Math.max(1, (int) Math.ceil(highest / step - 1e-6));
        ceiling = steps * step;
        for (int i = 0; i <= steps; i++) {
            double y = y(i * step);
            draw("<line class='grid' x1='%.1f' x2='%.1f' y1='%.1f' y2='%.1f'/>", LEFT, LEFT + WIDTH, y, y);
            draw("<text x='%.1f' y='%.1f' text-anchor='end'>%s</text>", LEFT - 6, y + 4, number(i * step));
        }
    }

    static String lines(List<Series> series, List<Tick> ticks, String axis) {
        var plot = new Plot(series);
        for (int n = 0; n < series.size(); n++) plot.line(n);
        ticks.forEach(plot::label);
        return plot.finish(axis);
    }

    static String bars(List<Series> series, List<String> groups, String axis) {
        var plot = new Plot(series);
        for (int group = 0; group < groups.size(); group++) {
            for (int n = 0; n < series.size(); n++) plot.bar(n, group, groups.size());
            plot.label(new Tick((group + 0.5) / groups.size(), groups.get(group)));
        }
        return plot.finish(axis);
    }

    /** 1, 2 or 5 times a power of ten, so that a few steps reach {@code highest}. */
    static double step(double highest) {
        if (highest <= 0) return 1;
        double least = highest / MAX_STEPS * (1 - 1e-9);
        double power = Math.pow(10, Math.floor(Math.log10(least)));
        return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
    }

    static String number(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }

    private void line(int n) {
        double[] values = series.get(n).values();
        draw("<polyline class='s%d' points='", n);
        for (int i = 0; i < values.length; i++)
            draw("%.1f,%.1f ", LEFT + WIDTH * i / (values.length - 1), y(values[i]));
        draw("'><title>%s</title></polyline>", Html.escape(series.get(n).name()));
    }

    private void bar(int n, int group, int groups) {
        double value = series.get(n).values()[group];
        double width = WIDTH / groups / (series.size() + 1);
        double x = LEFT + WIDTH * group / groups + width * (n + 0.5);
        draw("<rect class='s%d' x='%.1f' y='%.1f' width='%.1f'", n, x, y(value), width - 1);
        draw(" height='%.1f'>", y(0) - y(value));
        draw("<title>%s: %s</title></rect>", Html.escape(series.get(n).name()), number(value));
    }

    private void label(Tick tick) {
        centred(LEFT + WIDTH * tick.at(), y(0) + 18, tick.label());
    }

    private String finish(String axis) {
        centred(LEFT + WIDTH / 2, y(0) + 40, axis);
        return "<svg role='img' viewBox='0 0 540 260'>" + svg + "</svg>";
    }

    private void centred(double x, double y, String text) {
        draw("<text x='%.1f' y='%.1f' text-anchor='middle'>%s</text>", x, y, Html.escape(text));
    }

    private double y(double value) {
        return TOP + HEIGHT * (1 - value / ceiling);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
    private void draw(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values));
    }
}
