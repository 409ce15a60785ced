package sluice.model.array;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** Reads the text of an {@link IndexSet}. */
final class IndexList {
    /** Overlapping ranges may have to be merged index by index, so their sizes together have a limit. */
    private static final long MAX_OVERLAPPING_INDICES = 10_000_000;

    private static final Pattern ITEM = Pattern.compile("(\\d+)(?:-(\\d+)(?::(\\d+))?)?");

    private IndexList() {}

    static IndexSet parse(String text, int maxIndex, Code malformed) {
        var runs = new ArrayList<Run>();
        for (String item : Text.split(withoutBrackets(text), ',')) {
            runs.add(run(item.strip(), maxIndex, malformed));
        }
        runs.sort(Comparator.comparingInt(Run::first));
        if (IntStream.range(1, runs.size())
                .allMatch(i -> runs.get(i - 1).last() < runs.get(i).first())) {
            return IndexSet.ofRuns(List.copyOf(runs));
        }
        if (runs.stream().mapToLong(Run::size).sum() > MAX_OVERLAPPING_INDICES) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "The overlapping ranges of " + Excerpt.of(text) + " are over the limit of "
                            + MAX_OVERLAPPING_INDICES + " indices.",
                    "Name each index once.");
        }
        return union(runs);
    }

    /** Lists are often pasted from squeue, brackets and all. */
    static String withoutBrackets(String text) {
        return text.startsWith("[") && text.endsWith("]") ? text.substring(1, text.length() - 1) : text;
    }

    private static IndexSet union(List<Run> runs) {
        if (runs.size() == 1) return IndexSet.ofRuns(List.copyOf(runs));
        int half = runs.size() / 2;
        return union(runs.subList(0, half)).union(union(runs.subList(half, runs.size())));
    }

    private static Run run(String item, int maxIndex, Code malformed) {
        Matcher matcher = ITEM.matcher(item);
        if (!matcher.matches()) throw refusal(malformed, item, "is neither an index nor a range");
        long first = Digits.value(matcher.group(1));
        long last = matcher.group(2) == null ? first : Digits.value(matcher.group(2));
        long step = matcher.group(3) == null ? 1 : Digits.value(matcher.group(3));
        if (last < first) throw refusal(malformed, item, "runs backwards");
        if (step == 0) throw refusal(malformed, item, "has a step of 0");
        if (last > maxIndex) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    Excerpt.of(item) + " is over the limit of " + maxIndex + " for an array index.",
                    "Use smaller indices, and add an offset in the script.");
        }
        return new Run((int) first, (int) (last - (last - first) % step), (int) Math.min(step, maxIndex));
    }

    private static Refused refusal(Code code, String item, String why) {
        return new Refused(code, Excerpt.of(item) + " " + why + ".", "Write indices like 1-10, 1,3,7 or 0-20:5.");
    }
}
