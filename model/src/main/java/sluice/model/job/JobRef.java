package sluice.model.job;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.array.ArraySpec;
import sluice.model.array.IndexSet;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;

/**
 * Jobs as a user names them: {@code 12}, {@code 12_3}, {@code 12_[1-4]}, {@code 12+1}, each perhaps with a step, as in
 * {@code 12.0}. The plain id of an array or of a heterogeneous job means all of it.
 */
public record JobRef(
        JobId id,
        @Nullable IndexSet tasks,
        @Nullable Integer hetOffset,
        @Nullable StepId step) {
    private static final Pattern FORM =
            Pattern.compile("(\\d{1,10})(?:_(\\d+|\\*|\\[[^\\]]+\\])|\\+(\\d{1,4}))?(?:\\.(\\w+)(?:\\+\\d+)?)?");

    public static JobRef of(JobId id) {
        return new JobRef(id, null, null, null);
    }

    public static JobRef of(StepKey key) {
        return new JobRef(key.job(), null, null, key.step());
    }

    /** A step of this record alone, even if the record's id also names its whole array or heterogeneous job. */
    public static JobRef of(Job job, StepId step) {
        ArrayPart array = job.array();
        HetPart het = job.het();
        return new JobRef(
                job.family(), array == null ? null : array.indices(), het == null ? null : het.offset(), step);
    }

    public static JobRef parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Long.parseLong(parts.group(1)) > Integer.MAX_VALUE) {
            throw new Refused(
                    Code.BAD_VALUE, "'" + text + "' is not a job id.", "Write it as 12, 12_3, 12_[1-4], 12+1 or 12.0.");
        }
        String tasks = parts.group(2);
        return new JobRef(
                new JobId(Integer.parseInt(parts.group(1))),
                tasks == null || tasks.equals("*")
                        ? null
                        : ArraySpec.parse(tasks.replace("[", "").replace("]", ""))
                                .indices(),
                parts.group(3) == null ? null : Integer.valueOf(parts.group(3)),
                parts.group(4) == null ? null : StepId.parse(parts.group(4)));
    }

    /** The items of a list, cut at the commas and blanks that are outside brackets. */
    public static List<String> splitList(String text) {
        var items = new ArrayList<String>();
        boolean inBrackets = false;
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            char c = i < text.length() ? text.charAt(i) : ',';
            if (c == '[' || c == ']') inBrackets = c == '[';
            if (i == text.length() || (!inBrackets && (c == ',' || Character.isWhitespace(c)))) {
                if (i > start) items.add(text.substring(start, i));
                start = i + 1;
            }
        }
        return List.copyOf(items);
    }

    public static List<JobRef> parseList(String text) {
        return splitList(text).stream().map(JobRef::parse).toList();
    }

    /** Whether the record is, or holds some of, what this names. The step plays no part. */
    public boolean matches(Job job) {
        ArrayPart array = job.array();
        HetPart het = job.het();
        if (tasks != null) {
            return array != null && array.id().equals(id) && array.indices().overlaps(tasks);
        }
        if (hetOffset != null) {
            return het != null
                    ? het.leader().equals(id) && het.offset() == hetOffset
                    : hetOffset == 0 && job.id().equals(id);
        }
        return job.id().equals(id) || job.family().equals(id);
    }

    @Override
    public String toString() {
        var text = new StringBuilder(id.toString());
        if (tasks != null) text.append(tasks.size() == 1 ? "_" + tasks.first() : "_[" + tasks.format() + "]");
        if (hetOffset != null) text.append('+').append(hetOffset);
        if (step != null) text.append('.').append(step);
        return text.toString();
    }
}
