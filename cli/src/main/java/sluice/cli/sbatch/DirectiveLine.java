package sluice.cli.sbatch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sluice.cli.command.Exit;

/**
 * The words of one directive. Blanks separate them, either kind of quotes keeps blanks, a backslash keeps the next
 * character even within quotes, and {@code #} outside quotes starts a comment. Nothing is expanded.
 *
 * @param number counted from 1
 * @param lookalike names the first character outside quotes that a word processor puts for a dash or a quote
 */
record DirectiveLine(int number, List<String> words, Optional<String> lookalike) {
    /** {@code text} is what follows the line's mark. An invisible character outside quotes is refused. */
    static DirectiveLine parse(String scriptName, int number, String text) {
        var words = new ArrayList<String>();
        Optional<String> lookalike = Optional.empty();
        StringBuilder word = null;
        int wordsEnd = 0;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quote == 0 && c == '#') break;
            if (quote == 0 && isBlank(c)) {
                if (word != null) {
                    words.add(word.toString());
                    wordsEnd = i;
                }
                word = null;
                continue;
            }
            if (word == null) word = new StringBuilder();
            if (c == '\\') {
                if (++i < text.length()) word.append(text.charAt(i));
                else if (word.isEmpty()) word = null;
            } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else {
                if (quote == 0 && Typography.isInvisible(c)) throw Typography.refuseInvisible(number, c);
                if (quote == 0 && lookalike.isEmpty()) lookalike = Typography.describeLookalike(number, text, i);
                word.append(c);
            }
        }
        if (quote != 0) {
            throw Exit.verbatim(
                            1,
                            "sbatch: fatal: " + scriptName + ": line " + number + ": Unmatched `" + quote + "` in ["
                                    + text.substring(wordsEnd) + "]")
                    .explained("Close the quote, or write \\" + quote + " for the character itself.");
        }
        if (word != null) words.add(word.toString());
        return new DirectiveLine(number, words, lookalike);
    }

    private static boolean isBlank(char c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }
}
