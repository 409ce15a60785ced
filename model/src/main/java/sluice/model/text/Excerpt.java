package sluice.model.text;

/** Users' text as a refusal quotes it: long enough to recognize, and never a megabyte. */
public final class Excerpt {
    private static final int MAX_CHARACTERS = 80;

    private Excerpt() {}

    public static String of(String text) {
        if (text.codePointCount(0, text.length()) <= MAX_CHARACTERS) return "'" + text + "'";
        return "'" + text.substring(0, text.offsetByCodePoints(0, MAX_CHARACTERS)) + "...'";
    }
}
