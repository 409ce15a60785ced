package sluice.model.size;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;

/** Reads and prints sizes. Every suffix is a power of 1024. */
public final class Sizes {
    /** An exbibyte: more than any machine has, and still a long when counted in bytes. */
    public static final long MAX_MIB = 1L << 40;

    public static final long MAX_COUNT = 1L << 60;

    private static final Pattern SIZE = Pattern.compile("(\\d+)(?:([KMGT])B?)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern COUNT = Pattern.compile("(\\d+)(?:([KMGTP])(?:i?B)?)?", Pattern.CASE_INSENSITIVE);

    private Sizes() {}

    /** Reads 500, 500M, 4G or 4gb. A bare number is MiB, and K rounds up. */
    public static long parseMiB(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            throw new Refused(
                    Code.BAD_VALUE,
                    Excerpt.of(text) + " is not a size.",
                    "Write a whole number with K, M, G or T, such as 1500M or 4G.");
        }
        long number = Digits.value(size.group(1));
        SizeUnit unit = size.group(2) == null ? SizeUnit.MIB : SizeUnit.parse(size.group(2));
        if (unit == SizeUnit.KIB) return scaled(text, Math.ceilDiv(number, SizeUnit.STEP), 1, MAX_MIB);
        return scaled(text, number, unit.bytes() / SizeUnit.MIB.bytes(), MAX_MIB);
    }

    /** Reads 8, 2k or 1M. */
    public static long parseCount(String text) {
        Matcher count = COUNT.matcher(text);
        if (!count.matches()) {
            throw new Refused(
                    Code.BAD_VALUE, Excerpt.of(text) + " is not a count.", "Write a whole number, such as 8 or 2k.");
        }
        long factor =
                count.group(2) == null ? 1 : SizeUnit.parse(count.group(2)).bytes();
        return scaled(text, Digits.value(count.group(1)), factor, MAX_COUNT);
    }

    /** As squeue, scontrol and TRES lists print memory: 500M, 2000M, 2G, 1.50G. */
    public static String formatMiB(long mib) {
        return SizeStyle.EXACT.formatMiB(mib);
    }

    private static long scaled(String text, long number, long factor, long limit) {
        if (number > limit / factor) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    Excerpt.of(text) + " is over the limit of 1024P.",
                    "Check the number and its unit.");
        }
        return number * factor;
    }
}
