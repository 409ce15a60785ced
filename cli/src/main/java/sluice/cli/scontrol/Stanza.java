package sluice.cli.scontrol;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.model.hostlist.HostList;

/** One thing as {@code scontrol show} prints it: lines of {@code Key=value}, all but the first indented. */
final class Stanza {
    private final List<StringBuilder> lines = new ArrayList<>();

    /** Starts a line. */
    Stanza line(String key, @Nullable Object value) {
        return text(pair(key, value));
    }

    /** Starts a line, unless the value is not set. */
    Stanza lineIfSet(String key, @Nullable Object value) {
        return value == null ? this : line(key, value);
    }

    /** Starts a line with text that is not one pair. */
    Stanza text(String text) {
        lines.add(new StringBuilder(text));
        return this;
    }

    /** Continues the line. */
    Stanza and(String key, @Nullable Object value) {
        return andText(pair(key, value));
    }

    Stanza andText(String text) {
        lines.getLast().append(' ').append(text);
        return this;
    }

    private static String pair(String key, @Nullable Object value) {
        return key + "=" + Objects.toString(value, "(null)");
    }

    String format(boolean oneLine) {
        return oneLine ? String.join(" ", lines) + "\n" : String.join("\n   ", lines) + "\n\n";
    }

    static @Nullable String hostsOrNull(List<String> names) {
        return names.isEmpty() ? null : HostList.foldSorted(names);
    }
}
