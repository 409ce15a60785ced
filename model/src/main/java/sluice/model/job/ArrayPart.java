package sluice.model.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import sluice.model.array.IndexSet;
import sluice.model.text.Digits;

/**
 * A record's place in an array. Waiting tasks share one folded record, which at first has the array's id. A task gets a
 * record and an id of its own when it starts or is singled out, and the last one inherits the folded record's.
 *
 * @param indices the tasks that this record stands for: exactly one unless it is folded
 * @param throttle how many of the array's tasks may run at once; 0 for any number
 */
@RecordBuilder
public record ArrayPart(JobId id, IndexSet indices, boolean folded, int throttle, Shape shape)
        implements ArrayPartBuilder.With {
    private static final int DEFAULT_LIST_LENGTH = 64;
    private static final String ELLIPSIS = "...";

    /** The whole array as it was submitted. */
    public record Shape(int count, int min, int max, int step) {}

    /** As Slurm shows it without brackets: {@code 3}, or {@code 1-9%2}. */
    public String format() {
        return folded && throttle > 0 ? indices.format() + "%" + throttle : indices.format();
    }

    /** The same, with the indices cut short to fit {@code maxLength}, unless that is 0. */
    public String format(int maxLength) {
        String list = indices.format();
        if (maxLength <= ELLIPSIS.length() || list.length() <= maxLength - ELLIPSIS.length()) return format();
        String cut = list.substring(0, maxLength - 1 - ELLIPSIS.length()) + ELLIPSIS;
        return throttle > 0 ? cut + "%" + throttle : cut;
    }

    /** The length that a caller's SLURM_BITSTR_LEN allows a list of indices. */
    public static int maxListLength(Map<String, String> callerEnvironment) {
        long asked = Digits.value(callerEnvironment.getOrDefault("SLURM_BITSTR_LEN", ""));
        return asked == Digits.NOT_A_NUMBER ? DEFAULT_LIST_LENGTH : Math.clamp(asked, 0, Integer.MAX_VALUE);
    }
}
