package sluice.fabric.netfile;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.fabric.graph.Rate;
import sluice.fabric.graph.Speed;
import sluice.fabric.graph.Width;

/**
 * What follows the # of a line, such as {@code lid 16 lmc 1 "leaf1" lid 3 4xHDR}. Nothing in a description is escaped, so it runs
 * from the first quote to the last.
 *
 * @param description of the stanza's device, or on a cable's line of the far one
 * @param ownLid that before the description, on the cable of an adapter or router
 * @param describedLid that of the device described
 */
record Remark(@Nullable String description, Lid ownLid, Lid describedLid, Rate rate) {
    private static final Pattern LID = Pattern.compile("\\blid (\\d{1,5})\\b(?: lmc ([0-7])\\b)?");
    private static final Pattern RATE = Pattern.compile("\\b(\\d{1,2})x ?(\\w{0,8})");

    /** A description goes to terminals and logs. */
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    record Lid(int base, int lmc) {
        static final Lid NONE = new Lid(0, 0);
    }

    static Remark of(String rest) {
        int open = rest.indexOf('"');
        int close = rest.lastIndexOf('"');
        if (open < 0) return new Remark(null, lid(rest), Lid.NONE, rate(rest));
        Lid own = lid(rest.substring(0, open));
        if (close == open) return new Remark(null, own, Lid.NONE, Rate.UNKNOWN);
        String after = rest.substring(close + 1);
        String description =
                CONTROL.matcher(rest.substring(open + 1, close)).replaceAll(" ").strip();
        return new Remark(description, own, lid(after), rate(after));
    }

    private static Lid lid(String text) {
        Matcher found = LID.matcher(text);
        if (!found.find()) return Lid.NONE;
        return new Lid(Integer.parseInt(found.group(1)), found.group(2) == null ? 0 : Integer.parseInt(found.group(2)));
    }

    private static Rate rate(String text) {
        Matcher found = RATE.matcher(text);
        if (!found.find()) return Rate.UNKNOWN;
        return new Rate(Width.ofLanes(Integer.parseInt(found.group(1))), Speed.named(found.group(2)));
    }
}
