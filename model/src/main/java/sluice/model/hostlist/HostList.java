package sluice.model.hostlist;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import sluice.model.text.Digits;

/** Lists of node names, folded as in {@code n[01-04,07],rack[1-2]gpu[0-3]}. */
public final class HostList {
    public static final int MAX_NAMES = 1_000_000;
    public static final int MAX_NAME_LENGTH = 255;

    /** By the text before the trailing number, then by that number. Numbers compare by value: n2 is before n10. */
    public static final Comparator<String> ORDER = HostList::compare;

    /** The most digits that always fit in a long. */
    static final int MAX_DIGITS = 18;

    private HostList() {}

    /** Every name, in the order written and with its repeats. Commas and white space separate names. */
    public static List<String> expand(String text) {
        List<HostPattern> patterns = HostPattern.parseAll(text);
        if (patterns.stream().mapToLong(HostPattern::count).sum() > MAX_NAMES) throw HostPattern.tooMany(text);
        var names = new ArrayList<String>();
        for (HostPattern pattern : patterns) names.addAll(pattern.names());
        return Collections.unmodifiableList(names);
    }

    /** Folds the trailing numbers of neighbours; {@link #expand} gives the same list back. */
    public static String fold(List<String> names) {
        List<Numbered> parts = names.stream().map(Numbered::of).toList();
        var folded = new StringJoiner(",");
        for (int start = 0, end; start < parts.size(); start = end) {
            Numbered first = parts.get(start);
            end = start + 1;
            while (end < parts.size() && first.sharesBracketsWith(parts.get(end))) end++;
            if (end - start == 1) folded.add(first.prefix() + first.digits());
            else folded.add(first.prefix() + "[" + ranges(parts.subList(start, end)) + "]");
        }
        return folded.toString();
    }

    /** Folds each distinct name, in {@link #ORDER}. */
    public static String foldSorted(Collection<String> names) {
        return fold(names.stream().distinct().sorted(ORDER).toList());
    }

    private static String ranges(List<Numbered> parts) {
        var ranges = new StringJoiner(",");
        for (int start = 0, end; start < parts.size(); start = end) {
            String first = parts.get(start).digits();
            long firstValue = Digits.value(first);
            end = start + 1;
            while (end < parts.size()
                    && parts.get(end).digits().equals(Digits.padded(firstValue + end - start, first.length()))) end++;
            ranges.add(
                    end - start == 1 ? first : first + "-" + parts.get(end - 1).digits());
        }
        return ranges.toString();
    }

    private static int compare(String a, String b) {
        int cutA = trailingNumberStart(a);
        int cutB = trailingNumberStart(b);
        int byPrefix = compareNaturally(a, cutA, b, cutB);
        return byPrefix != 0 ? byPrefix : compareNaturally(a, a.length(), b, b.length());
    }

    private static int compareNaturally(String a, int lengthA, String b, int lengthB) {
        for (int i = 0; i < Math.min(lengthA, lengthB); i++) {
            int endA = Digits.end(a, i);
            int endB = Digits.end(b, i);
            // Of two numbers the shorter comes first, which also keeps names of one padding together.
            if (endA > i && endB > i && endA != endB) return endA - endB;
            if (a.charAt(i) != b.charAt(i)) return a.charAt(i) - b.charAt(i);
        }
        return lengthA - lengthB;
    }

    private static int trailingNumberStart(String name) {
        int start = name.length();
        while (start > 0 && Digits.isDigit(name.charAt(start - 1))) start--;
        return name.length() - start > MAX_DIGITS ? name.length() : start;
    }

    /** A name cut before its trailing number; the digits are empty if it has none. */
    private record Numbered(String prefix, String digits) {
        static Numbered of(String name) {
            int cut = trailingNumberStart(name);
            return new Numbered(name.substring(0, cut), name.substring(cut));
        }

        boolean sharesBracketsWith(Numbered other) {
            return !digits.isEmpty() && !other.digits.isEmpty() && prefix.equals(other.prefix);
        }
    }
}
