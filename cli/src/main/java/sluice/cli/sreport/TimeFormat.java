package sluice.cli.sreport;

import java.util.Locale;
import sluice.cli.command.Exit;
import sluice.cli.scontrol.Keywords;

/** The unit of a report's figures: -t. */
enum TimeFormat {
    SECONDS("Seconds", 1, false),
    MINUTES("Minutes", 60, false),
    HOURS("Hours", 3600, false),
    PERCENT("", 0, true),
    SECONDS_AND_PERCENT("Seconds", 1, true),
    MINUTES_AND_PERCENT("Minutes", 60, true),
    HOURS_AND_PERCENT("Hours", 3600, true);

    private static final Keywords<TimeFormat> NAMES = new Keywords<TimeFormat>()
            .add("S|econds", SECONDS)
            .add("M|inutes", MINUTES)
            .add("H|ours", HOURS)
            .add("P|ercent", PERCENT)
            .add("SecP|er", SECONDS_AND_PERCENT)
            .add("MinP|er", MINUTES_AND_PERCENT)
            .add("HourP|er", HOURS_AND_PERCENT);

    private final String unit;
    private final int unitSeconds;
    private final boolean withPercent;

    TimeFormat(String unit, int unitSeconds, boolean withPercent) {
        this.unit = unit;
        this.unitSeconds = unitSeconds;
        this.withPercent = withPercent;
    }

    static TimeFormat parse(String text) {
        return NAMES.find(text)
                .orElseThrow(() -> Exit.verbatim(1, "unknown time format " + text)
                        .explained("Give Seconds, Minutes, Hours, Percent, SecPer, MinPer or HourPer."));
    }

    /** As the title has it; {@code what} is CPU or TRES. */
    String describe(String what) {
        if (this == PERCENT) return "Percentage of Total";
        return what + " " + unit + (withPercent ? "/Percentage of Total" : "");
    }

    int leastWidth() {
        return withPercent && this != PERCENT ? 17 : 8;
    }

    String format(double seconds, double ofTotal) {
        String percent = String.format(Locale.ROOT, "%.2f%%", ofTotal == 0 ? 0 : 100 * seconds / ofTotal);
        if (this == PERCENT) return percent;
        return Math.round(seconds / unitSeconds) + (withPercent ? "(" + percent + ")" : "");
    }
}
