package sluice.cli.sbatch;

import java.util.Locale;
import java.util.Optional;
import sluice.cli.command.Exit;
import sluice.cli.request.Submitter;

/** Characters that come with directives copied from web pages and word processors, and that nobody can see are wrong. */
final class Typography {
    private static final char MINUS_SIGN = '\u2212';

    private Typography() {}

    static boolean isInvisible(char c) {
        return c > Byte.MAX_VALUE && (Character.isSpaceChar(c) || Character.getType(c) == Character.FORMAT);
    }

    static Exit refuseInvisible(int line, char c) {
        return Exit.error(
                Submitter.USAGE_STATUS,
                "Line " + line + " of the script has the invisible character " + name(c)
                        + ". Delete it, or type a plain space in its place.");
    }

    /** Names the character at {@code index} if it stands for a dash or a quote, and spells its word in ASCII. */
    static Optional<String> describeLookalike(int line, String text, int index) {
        char c = text.charAt(index);
        if (plain(c) == c) return Optional.empty();
        int end = text.indexOf(' ', index);
        var word = new StringBuilder(text.substring(text.lastIndexOf(' ', index) + 1, end < 0 ? text.length() : end));
        boolean mergedDashes =
                plain(c) == '-' && word.charAt(0) == c && word.length() > 2 && Character.isLowerCase(word.charAt(2));
        for (int i = 0; i < word.length(); i++) word.setCharAt(i, plain(word.charAt(i)));
        // Word processors turn the two hyphens of a long option into one dash.
        if (mergedDashes && word.charAt(1) != '-') word.insert(0, '-');
        return Optional.of("Line " + line + " of the script has " + name(c) + " where " + plain(c)
                + " may be meant. In plain ASCII: " + word);
    }

    private static char plain(char c) {
        if (c <= Byte.MAX_VALUE) return c;
        if (c == MINUS_SIGN || Character.getType(c) == Character.DASH_PUNCTUATION) return '-';
        return switch (c) {
            case '\u2018', '\u2019', '\u201A' -> '\'';
            case '\u201C', '\u201D', '\u201E' -> '"';
            default -> c;
        };
    }

    private static String name(char c) {
        return "U+%04X (%s)"
                .formatted((int) c, String.valueOf(Character.getName(c)).toLowerCase(Locale.ROOT));
    }
}
