package sluice.model.time;

import java.time.Duration;
import java.util.List;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;

/** How long a token is to last. */
public final class Lifetimes {
    public static final Duration LONGEST = Duration.ofDays(366);

    private Lifetimes() {}

    /** A number with s, m, h or d. Alone it is minutes, as in Slurm's times. */
    public static Duration parse(String option, String text) {
        int unit = text.isEmpty() ? -1 : "smhd".indexOf(text.charAt(text.length() - 1));
        long count = Digits.value(unit < 0 ? text : text.substring(0, text.length() - 1));
        Duration each = List.of(Duration.ofSeconds(1), Duration.ofMinutes(1), Duration.ofHours(1), Duration.ofDays(1))
                .get(unit < 0 ? 1 : unit);
        if (count > 0 && count <= LONGEST.dividedBy(each)) return each.multipliedBy(count);
        throw new Refused(
                Code.BAD_VALUE,
                option + " " + Excerpt.of(text) + " is not a time of up to " + LONGEST.toDays() + " days.",
                "Write it as 30s, 15m, 12h or 7d.");
    }
}
