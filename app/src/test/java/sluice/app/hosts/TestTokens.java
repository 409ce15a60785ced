package sluice.app.hosts;

import java.time.Instant;
import sluice.model.text.Bytes;
import sluice.wire.trust.Token;

/** Works on the lines that {@code sluice token} prints. */
final class TestTokens {
    private TestTokens() {}

    /** Well formed and for the right cluster, so that only the controller can tell. */
    static String withWrongSecret(String line) {
        Token right = in(line);
        return line.replace(
                right.format(),
                new Token(right.terms(), new Bytes(new byte[right.secret().length()])).format());
    }

    static boolean hasExpired(String line) {
        return in(line).terms().expires().isBefore(Instant.now());
    }

    private static Token in(String line) {
        return Token.parse(line.substring(line.lastIndexOf(' ') + 1));
    }
}
