package sluice.model.array;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;

/**
 * The value of --array.
 *
 * @param throttle how many tasks may run at once; 0 for any number
 * @param step SLURM_ARRAY_TASK_STEP, which in Slurm is the first step written: 4 for {@code 1-9:4}, 1 for {@code 1,5,9}
 */
public record ArraySpec(IndexSet indices, int throttle, int step) {
    public static final int MAX_INDEX = 4_000_000;

    private static final Pattern FORM = Pattern.compile("([^%]*)(?:%(\\d{0,9}))?");

    public ArraySpec(IndexSet indices, int throttle) {
        this(indices, throttle, 1);
    }

    /** Reads indices and an optional throttle: {@code 0-99:3%4}. */
    public static ArraySpec parse(String text) {
        Matcher form = FORM.matcher(IndexList.withoutBrackets(text));
        if (!form.matches()) throw malformed(text);
        IndexSet indices = IndexList.parse(form.group(1), MAX_INDEX, Code.INVALID_ARRAY);
        if (indices.isEmpty()) throw malformed(text);
        int throttle = form.group(2) == null || form.group(2).isEmpty() ? 0 : Integer.parseInt(form.group(2));
        int afterColon = text.indexOf(':') + 1;
        long step = afterColon == 0 ? 1 : Digits.value(text.substring(afterColon, Digits.end(text, afterColon)));
        return new ArraySpec(indices, throttle, (int) Math.min(step, MAX_INDEX));
    }

    private static Refused malformed(String text) {
        return new Refused(
                Code.INVALID_ARRAY,
                Excerpt.of(text) + " is not an array.",
                "Write the indices, then % and how many may run at once if you want a limit: 1-100%10.");
    }
}
