package sluice.model.hostlist;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** A count for each node, with repeats folded as in {@code 2(x3),1}: the form of SLURM_TASKS_PER_NODE. */
public final class CountList {
    private static final Pattern ITEM = Pattern.compile("(\\d{1,9})(?:\\(x(\\d{1,9})\\))?");

    private CountList() {}

    public static String fold(List<Integer> counts) {
        var folded = new StringJoiner(",");
        for (int start = 0, end; start < counts.size(); start = end) {
            int count = counts.get(start);
            end = start + 1;
            while (end < counts.size() && counts.get(end) == count) end++;
            folded.add(end - start == 1 ? Integer.toString(count) : count + "(x" + (end - start) + ")");
        }
        return folded.toString();
    }

    public static List<Integer> expand(String text) {
        var counts = new ArrayList<Integer>();
        for (String item : Text.split(text, ',')) {
            Matcher matcher = ITEM.matcher(item);
            if (!matcher.matches()) {
                throw new Refused(
                        Code.BAD_VALUE, Excerpt.of(text) + " is not a list of counts.", "Write it like 2(x3),1.");
            }
            int repeats = matcher.group(2) == null ? 1 : Integer.parseInt(matcher.group(2));
            if (repeats > HostList.MAX_NAMES - counts.size()) {
                throw new Refused(
                        Code.OVER_LIMIT,
                        Excerpt.of(text) + " is over the limit of " + HostList.MAX_NAMES + " counts.",
                        "Give one count for each node.");
            }
            counts.addAll(Collections.nCopies(repeats, Integer.valueOf(matcher.group(1))));
        }
        return List.copyOf(counts);
    }
}
