package sluice.model.array;

import java.util.List;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;

/**
 * The value of --array.
 *
 * @param throttle how many tasks may run at once; 0 for any number
 */
public record ArraySpec(IndexSet indices, int throttle) {
    public static final int MAX_INDEX = 4_000_000;

    /** Reads indices and an optional throttle: {@code 0-99:3%4}. */
    public static ArraySpec parse(String text) {
        boolean bracketed = text.startsWith("[") && text.endsWith("]");
        String spec = bracketed ? text.substring(1, text.length() - 1) : text;
        int percent = spec.indexOf('%');
        IndexSet indices =
                IndexList.parse(percent < 0 ? spec : spec.substring(0, percent), MAX_INDEX, Code.INVALID_ARRAY);
        long throttle = percent < 0 || percent == spec.length() - 1 ? 0 : Digits.value(spec.substring(percent + 1));
        if (indices.isEmpty() || throttle < 0 || throttle > Integer.MAX_VALUE) {
            throw new Refused(
                    Code.INVALID_ARRAY,
                    Excerpt.of(text) + " is not an array.",
                    "Write the indices, then % and how many may run at once if you want a limit: 1-100%10.");
        }
        return new ArraySpec(indices, (int) throttle);
    }

    /** SLURM_ARRAY_TASK_STEP: the distance between the indices if it is always the same, and otherwise 1. */
    public int step() {
        List<Run> runs = indices.canonicalRuns();
        return runs.size() == 1 ? runs.getFirst().step() : 1;
    }

    @Override
    public String toString() {
        return throttle == 0 ? indices.toString() : indices + "%" + throttle;
    }
}
