package sluice.model.signal;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;

/**
 * The value of --signal: a signal sent some time before the time limit.
 *
 * @param batchOnly to the batch shell alone, not to the steps
 */
public record WarningSignal(int signal, int secondsBefore, boolean batchOnly) {
    private static final int DEFAULT_SECONDS = 60;
    private static final int MAX_SECONDS = 65_535;
    private static final Pattern FORM =
            Pattern.compile("(?:([RB]{1,2}):)?([^@:]+)(?:@(\\d+)?)?", Pattern.CASE_INSENSITIVE);

    /** Reads {@code [B:]signal[@seconds]}. An R prefix concerns only reservations, and changes nothing without one. */
    public static WarningSignal parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) throw malformed(text);
        long seconds = form.group(3) == null ? DEFAULT_SECONDS : Digits.value(form.group(3));
        if (seconds > MAX_SECONDS) throw malformed(text);
        boolean batchOnly =
                form.group(1) != null && form.group(1).toUpperCase(Locale.ROOT).contains("B");
        return new WarningSignal(Signals.parse(form.group(2)), (int) seconds, batchOnly);
    }

    @Override
    public String toString() {
        return (batchOnly ? "B:" : "") + Signals.name(signal) + "@" + secondsBefore;
    }

    private static Refused malformed(String text) {
        return new Refused(
                Code.BAD_VALUE,
                Excerpt.of(text) + " is not a signal and a time.",
                "Write it like USR1@120 or B:TERM@60, with at most " + MAX_SECONDS + " seconds.");
    }
}
