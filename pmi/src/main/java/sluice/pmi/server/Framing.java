package sluice.pmi.server;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.pmi.server.Message.Version;

/** Cuts one rank's bytes into messages. Each shows its version by its first byte, so programs of both may follow each other. */
final class Framing {
    static final int LENGTH_CHARACTERS = 6;

    /** These take the rest of a PMI-1 line, blanks included. */
    private static final Set<String> LAST_FIELDS = Set.of("value", "port", "message", "error_msg");

    private static final String SPAWN_START = "mcmd=";
    private static final String SPAWN_END = "\nendcmd\n";

    private final StringBuilder unread = new StringBuilder();

    void add(byte[] bytes) {
        unread.append(new String(bytes, StandardCharsets.ISO_8859_1));
    }

    /** Null until a whole one is there. */
    @Nullable
    Message next() {
        if (unread.isEmpty()) return null;
        char first = unread.charAt(0);
        if (first == ' ' || (first >= '0' && first <= '9')) return counted();
        return unread.substring(0, Math.min(unread.length(), SPAWN_START.length()))
                        .equals(SPAWN_START)
                ? spawn()
                : line();
    }

    private @Nullable Message line() {
        String line = takeUntil("\n");
        if (line == null) return null;
        Map<String, String> fields = new HashMap<>();
        for (String rest = line.strip(); !rest.isEmpty(); ) {
            int equals = rest.indexOf('=');
            int blank = rest.indexOf(' ');
            if (equals <= 0 || (blank >= 0 && blank < equals)) throw notFields(line);
            String name = rest.substring(0, equals);
            int end = blank < 0 || LAST_FIELDS.contains(name) ? rest.length() : blank;
            fields.put(name, rest.substring(equals + 1, end));
            rest = rest.substring(end).stripLeading();
        }
        return Message.of(Version.PMI1, fields);
    }

    /** The one PMI-1 request that has a line for each field. */
    private @Nullable Message spawn() {
        String lines = takeUntil(SPAWN_END);
        if (lines == null) return null;
        Map<String, String> fields = new HashMap<>();
        lines.substring("m".length())
                .lines()
                .map(line -> line.split("=", 2))
                .filter(field -> field.length == 2)
                .forEach(field -> fields.putIfAbsent(field[0], field[1]));
        return Message.of(Version.PMI1, fields);
    }

    private @Nullable String takeUntil(String ending) {
        int end = unread.indexOf(ending);
        Limits.check("a message", end < 0 ? unread.length() : end, Limits.MAX_MESSAGE_BYTES);
        if (end < 0) return null;
        String text = unread.substring(0, end);
        unread.delete(0, end + ending.length());
        return text;
    }

    private @Nullable Message counted() {
        if (unread.length() < LENGTH_CHARACTERS) return null;
        String count = unread.substring(0, LENGTH_CHARACTERS).strip();
        if (count.isEmpty() || !count.chars().allMatch(digit -> digit >= '0' && digit <= '9')) {
            throw new Violation(Violation.quote(unread.toString()) + " does not start with a length");
        }
        int length = Integer.parseInt(count);
        Limits.check("a message", length, Limits.MAX_MESSAGE_BYTES);
        if (unread.length() < LENGTH_CHARACTERS + length) return null;
        String body = unread.substring(LENGTH_CHARACTERS, LENGTH_CHARACTERS + length);
        unread.delete(0, LENGTH_CHARACTERS + length);
        return Message.of(Version.PMI2, semicolonFields(body));
    }

    /** A semicolon within a value is doubled. */
    private static Map<String, String> semicolonFields(String body) {
        Map<String, String> fields = new HashMap<>();
        for (int start = 0; start < body.length(); ) {
            int equals = body.indexOf('=', start);
            int end = body.indexOf(';', start);
            if (equals <= start || end < equals) throw notFields(body);
            while (body.startsWith(";;", end)) end = body.indexOf(';', end + 2);
            if (end < 0) throw notFields(body);
            fields.put(
                    body.substring(start, equals),
                    body.substring(equals + 1, end).replace(";;", ";"));
            start = end + 1;
        }
        return fields;
    }

    private static Violation notFields(String text) {
        return new Violation(Violation.quote(text) + " is not a list of name=value");
    }
}
