package sluice.cli.scontrol;

import java.util.List;
import java.util.stream.Stream;
import sluice.cli.command.Exit;

/** One {@code Key=value} of an update. The key of {@code TimeLimit+=5} ends in its sign, and a bare word has no value. */
record Setting(String key, String value, String asWritten) {
    static Setting of(String word) {
        int equals = word.indexOf('=');
        if (equals < 0) return new Setting(word, "", word);
        String value = word.substring(equals + 1);
        boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
        return new Setting(word.substring(0, equals), quoted ? value.substring(1, value.length() - 1) : value, word);
    }

    /** The first word may stand apart from its value, as in {@code update job 12 ...}. */
    static List<Setting> allOf(List<String> words) {
        boolean apart =
                words.size() > 1 && !words.get(0).contains("=") && !words.get(1).contains("=");
        Stream<String> first = apart ? Stream.of(words.get(0) + "=" + words.get(1)) : Stream.empty();
        return Stream.concat(first, words.stream().skip(apart ? 2 : 0))
                .map(Setting::of)
                .toList();
    }

    boolean hasValue() {
        return asWritten.length() > key.length();
    }

    Exit unknown() {
        String problem = hasValue() ? "Update of this parameter is not supported: " : "Invalid input: ";
        return Exit.verbatim(1, problem + asWritten, "Request aborted")
                .explained("Write each change as Key=value, with the keys that scontrol show prints.");
    }

    static Exit noChanges() {
        return Exit.verbatim(1, "No changes specified").explained("Add a Key=value for each thing to change.");
    }
}
