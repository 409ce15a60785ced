package sluice.model.text;

/** Whole numbers as users write them: ASCII digits alone, of any length. */
public final class Digits {
    /** What {@link #value} gives for text that is not a number. */
    public static final long NOT_A_NUMBER = -1;

    private Digits() {}

    public static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    /** Where the digits that start at {@code from} end. */
    public static int end(String text, int from) {
        int end = from;
        while (end < text.length() && isDigit(text.charAt(end))) end++;
        return end;
    }

    /** A number too large for a long gives {@link Long#MAX_VALUE}, so that the caller's range check refuses it. */
    public static long value(String text) {
        if (text.isEmpty() || end(text, 0) < text.length()) return NOT_A_NUMBER;
        long value = 0;
        for (int i = 0; i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            if (value > (Long.MAX_VALUE - digit) / 10) return Long.MAX_VALUE;
            value = value * 10 + digit;
        }
        return value;
    }

    /** The number, with zeros before it up to the width. */
    public static String padded(long value, int width) {
        String digits = Long.toString(value);
        return digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
    }
}
