package sluice.model.output;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Digits;

/** The patterns of --output, --error and --input, such as {@code slurm-%A_%3a.out}. An unknown letter stays as it is. */
public final class FilePattern {
    /** What Slurm puts for %a in a job that is not an array task. */
    private static final long NO_ARRAY_TASK = 4_294_967_294L;

    private static final int MAX_PADDING = 10;
    private static final Pattern SYMBOL = Pattern.compile("%%|%(\\d*)([AabJjNnstux])");

    /**
     * What the letters stand for.
     *
     * @param arrayJobId counts only if there is an array task
     * @param step a step's number, or {@code batch}
     */
    public record Values(
            int jobId,
            int arrayJobId,
            @Nullable Integer arrayTask,
            String jobName,
            String user,
            String step,
            String node,
            int nodeIndex,
            int task) {}

    private FilePattern() {}

    /** A backslash anywhere turns every symbol off, and is itself dropped unless doubled. */
    public static String expand(String pattern, Values values) {
        if (isLiteral(pattern)) return pattern.replaceAll("\\\\(\\\\?)", "$1");
        return SYMBOL.matcher(pattern).replaceAll(symbol -> Matcher.quoteReplacement(replacement(symbol, values)));
    }

    /** Whether each task gets a file of its own. */
    public static boolean perTask(String pattern) {
        return uses(pattern, "t");
    }

    /** Whether the name depends on the node. */
    public static boolean perNode(String pattern) {
        return uses(pattern, "Nn");
    }

    /** Whether the name depends on the step's number. */
    public static boolean perStep(String pattern) {
        return uses(pattern, "Js");
    }

    private static boolean uses(String pattern, String letters) {
        return !isLiteral(pattern)
                && SYMBOL.matcher(pattern)
                        .results()
                        .anyMatch(symbol -> symbol.group(2) != null && letters.contains(symbol.group(2)));
    }

    private static boolean isLiteral(String pattern) {
        return pattern.indexOf('\\') >= 0;
    }

    private static String replacement(MatchResult symbol, Values values) {
        if (symbol.group(2) == null) return "%";
        int width = Math.clamp(Digits.value(symbol.group(1)), 0, MAX_PADDING);
        Integer arrayTask = values.arrayTask();
        long index = arrayTask == null ? NO_ARRAY_TASK : arrayTask.longValue();
        long step = Digits.value(values.step());
        return switch (symbol.group(2).charAt(0)) {
            case 'A' -> Digits.padded(arrayTask == null ? values.jobId() : values.arrayJobId(), width);
            case 'a' -> Digits.padded(index, width);
            case 'b' -> Digits.padded(index % 10, width);
            case 'J' -> Digits.padded(values.jobId(), width) + (step < 0 ? "" : "." + step);
            case 'j' -> Digits.padded(values.jobId(), width);
            case 'N' -> values.node();
            case 'n' -> Digits.padded(values.nodeIndex(), width);
            case 's' -> step < 0 ? values.step() : Digits.padded(step, width);
            case 't' -> Digits.padded(values.task(), width);
            case 'u' -> values.user();
            case 'x' -> values.jobName();
            default -> symbol.group();
        };
    }
}
