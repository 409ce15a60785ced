package sluice.model.hostlist;

import java.util.ArrayList;
import java.util.List;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;

/**
 * One item of a host list, read but not yet expanded, so that its size is known before any name is made.
 *
 * @param groups each pair of brackets, with the text before it
 * @param suffix the text after the last pair
 */
record HostPattern(List<Group> groups, String suffix, long count) {
    record Range(long first, long last, int width) {}

    record Group(String prefix, List<Range> ranges) {}

    static List<HostPattern> parseAll(String text) {
        var patterns = new ArrayList<HostPattern>();
        boolean inBrackets = false;
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            char c = i < text.length() ? text.charAt(i) : ',';
            if (c == '[' || c == ']') {
                if (inBrackets == (c == '[')) throw malformed(text, "its brackets do not pair up");
                inBrackets = !inBrackets;
            } else if (!inBrackets && (c == ',' || Character.isWhitespace(c))) {
                if (patterns.size() > HostList.MAX_NAMES) throw tooMany(text);
                if (i > start) patterns.add(parse(text.substring(start, i)));
                start = i + 1;
            }
        }
        if (inBrackets) throw malformed(text, "a bracket is never closed");
        return patterns;
    }

    List<String> names() {
        List<String> names = List.of("");
        for (Group group : groups) {
            var longer = new ArrayList<String>();
            for (String name : names) {
                for (Range range : group.ranges()) {
                    for (long n = range.first(); n <= range.last(); n++) {
                        longer.add(name + group.prefix() + Digits.padded(n, range.width()));
                    }
                }
            }
            names = longer;
        }
        return suffix.isEmpty()
                ? names
                : names.stream().map(name -> name + suffix).toList();
    }

    static Refused tooMany(String text) {
        return new Refused(
                Code.OVER_LIMIT,
                "The host list " + Excerpt.of(text) + " is over the limit of " + HostList.MAX_NAMES + " names.",
                "Check its ranges for a digit too many.");
    }

    private static HostPattern parse(String item) {
        var groups = new ArrayList<Group>();
        long count = 1;
        long nameLength = 0;
        int start = 0;
        for (int open = item.indexOf('['); open >= 0; open = item.indexOf('[', start)) {
            int close = item.indexOf(']', open);
            var ranges = new ArrayList<Range>();
            long numbers = 0;
            int widest = 0;
            for (String part : item.substring(open + 1, close).split(",", -1)) {
                Range range = range(item, part.strip());
                numbers += range.last() - range.first() + 1;
                if (numbers > HostList.MAX_NAMES / count) throw tooMany(item);
                widest = Math.max(
                        widest, Digits.padded(range.last(), range.width()).length());
                ranges.add(range);
            }
            groups.add(new Group(item.substring(start, open), ranges));
            count *= numbers;
            nameLength += open - start + widest;
            start = close + 1;
        }
        if (nameLength + item.length() - start > HostList.MAX_NAME_LENGTH) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "The name " + Excerpt.of(item) + " is over the limit of " + HostList.MAX_NAME_LENGTH
                            + " characters.",
                    "Check for a missing comma.");
        }
        return new HostPattern(groups, item.substring(start), count);
    }

    private static Range range(String item, String part) {
        int dash = part.indexOf('-');
        String from = dash < 0 ? part : part.substring(0, dash);
        String to = part.substring(dash + 1);
        long first = Digits.value(from);
        long last = Digits.value(to);
        if (first < 0 || last < 0) throw malformed(item, Excerpt.of(part) + " is neither a number nor a range");
        if (Math.max(from.length(), to.length()) > HostList.MAX_DIGITS) throw tooMany(item);
        if (last < first) throw malformed(item, "the range " + part + " runs backwards");
        return new Range(first, last, from.length());
    }

    private static Refused malformed(String text, String why) {
        return new Refused(
                Code.BAD_VALUE,
                Excerpt.of(text) + " is not a host list: " + why + ".",
                "Write it like n[1-4,7],gpu01.");
    }
}
