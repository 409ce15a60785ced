package sluice.cli.command;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sluice.api.SlurmVersion;
import sluice.cli.terminal.Invocation;

/**
 * A command's options, read as {@code getopt_long} reads them and with its messages. Every command also gets --help,
 * --usage and --version, and -h and -V where those letters are free.
 */
public final class OptionTable<S> {
    /** Tools parse this to learn which options exist, so it names the Slurm whose commands these are. */
    public static final String SLURM_VERSION = SlurmVersion.RELEASE;

    private final String command;
    private final String usage;
    private final int errorStatus;
    private final List<Option<S>> options;
    private final Map<Character, Option<S>> byLetter = new HashMap<>();
    private final NavigableMap<String, Option<S>> byName = new TreeMap<>();
    private boolean hinting = true;

    /** An option as it was given. */
    public record Given<S>(Option<S> option, String value) {
        public void applyTo(S settings) {
            option.effect().accept(settings, value);
        }
    }

    public record Scanned<S>(List<Given<S>> options, List<String> operands) {}

    public enum Operands {
        /** Options may follow them. */
        ANYWHERE,
        /** The first one ends the options, as the name of a script does. */
        LAST
    }

    /**
     * @param usage the head of --help: the synopsis on one line, then what the command does
     * @param errorStatus the exit status for an option that cannot be read
     */
    public OptionTable(String command, String usage, int errorStatus, List<Option<S>> own) {
        this.command = command;
        this.usage = usage.strip();
        this.errorStatus = errorStatus;
        var all = new ArrayList<>(own);
        all.add(printing(freeLetter('h', own), "help", "show this help", this::help));
        all.add(printing(
                Option.NO_LETTER,
                "usage",
                "show the synopsis",
                () -> "Usage: " + this.usage.split("\n", 2)[0] + "\n"));
        all.add(printing(
                freeLetter('V', own),
                "version",
                "show the version of Slurm that is spoken",
                () -> "slurm " + SLURM_VERSION + "\n"));
        options = List.copyOf(all);
        for (Option<S> option : options) {
            if (option.letter() != Option.NO_LETTER) register(byLetter, option.letter(), option);
            register(byName, option.name(), option);
            option.aliases().forEach(alias -> register(byName, alias, option));
        }
    }

    public String command() {
        return command;
    }

    public List<Option<S>> options() {
        return options;
    }

    /** Applies the caller's variables and then the arguments, and returns the operands. */
    public List<String> parse(Invocation invocation, S settings, Operands operands) {
        Scanned<S> scanned = scan(invocation.arguments(), operands);
        fromVariables(invocation.environment()).forEach(given -> given.applyTo(settings));
        scanned.options().forEach(given -> given.applyTo(settings));
        return scanned.operands();
    }

    /** The options that these variables stand for. A flag's variable counts unless it is 0 or no. */
    public List<Given<S>> fromVariables(Map<String, String> environment) {
        var given = new ArrayList<Given<S>>();
        for (Option<S> option : options) {
            for (String variable : option.variables()) {
                String value = environment.get(variable);
                if (value == null) continue;
                boolean unset = switch (option.argument()) {
                    case NONE -> value.equals("0") || value.equalsIgnoreCase("no");
                    case REQUIRED -> value.isEmpty();
                    case OPTIONAL -> false;
                };
                if (!unset) given.add(new Given<>(option, value));
            }
        }
        return given;
    }

    /** Tells options from operands, and applies nothing. */
    public Scanned<S> scan(List<String> arguments, Operands mode) {
        var given = new ArrayList<Given<S>>();
        var operands = new ArrayList<String>();
        Deque<String> words = new ArrayDeque<>(arguments);
        while (!words.isEmpty()) {
            String word = words.removeFirst();
            if (word.equals("--")) break;
            if (word.startsWith("--")) {
                given.add(scanLong(word, words));
            } else if (word.startsWith("-") && word.length() > 1) {
                scanLetters(word, words, given);
            } else {
                operands.add(word);
                if (mode == Operands.LAST) break;
            }
        }
        operands.addAll(words);
        return new Scanned<>(given, operands);
    }

    private Given<S> scanLong(String word, Deque<String> rest) {
        int equals = word.indexOf('=');
        Option<S> option = named(equals < 0 ? word.substring(2) : word.substring(2, equals), word);
        if (equals >= 0 && option.argument() == Option.Argument.NONE) {
            throw misuse("option '--" + option.name() + "' doesn't allow an argument");
        }
        if (equals >= 0) return new Given<>(option, word.substring(equals + 1));
        if (option.argument() != Option.Argument.REQUIRED) return new Given<>(option, "");
        if (rest.isEmpty()) throw misuse("option '--" + option.name() + "' requires an argument");
        return new Given<>(option, rest.removeFirst());
    }

    private Option<S> named(String name, String word) {
        Option<S> exact = byName.get(name);
        if (exact != null) return exact;
        Map<String, Option<S>> longer = byName.subMap(name, name + Character.MAX_VALUE);
        List<Option<S>> candidates = longer.values().stream().distinct().toList();
        if (candidates.isEmpty() || name.isEmpty()) throw misuse("unrecognized option '" + word + "'");
        if (candidates.size() == 1) return candidates.getFirst();
        throw misuse("option '" + word + "' is ambiguous; possibilities:"
                + longer.keySet().stream().map(each -> " '--" + each + "'").collect(Collectors.joining()));
    }

    private void scanLetters(String word, Deque<String> rest, List<Given<S>> given) {
        for (int i = 1; i < word.length(); i++) {
            Option<S> option = byLetter.get(word.charAt(i));
            if (option == null) throw misuse("invalid option -- '" + word.charAt(i) + "'");
            if (option.argument() == Option.Argument.NONE) {
                given.add(new Given<>(option, ""));
                continue;
            }
            String value = word.substring(i + 1);
            if (value.isEmpty() && option.argument() == Option.Argument.REQUIRED) {
                if (rest.isEmpty()) throw misuse("option requires an argument -- '" + word.charAt(i) + "'");
                value = rest.removeFirst();
            }
            given.add(new Given<>(option, value));
            return;
        }
    }

    /** Makes this a table whose messages are not followed by the hint to try --help, as sacct's are not. */
    public OptionTable<S> withoutHint() {
        hinting = false;
        return this;
    }

    private Exit misuse(String problem) {
        if (!hinting)
            return Exit.verbatim(errorStatus, command + ": " + problem).explained("--help lists the options.");
        return Exit.verbatim(
                errorStatus, command + ": " + problem, "Try \"" + command + " --help\" for more information");
    }

    private String help() {
        var text = new StringBuilder("Usage: " + usage + "\n\nOptions:\n");
        for (Option<S> option : options) {
            if (option.support() != Option.Support.HONOURED) continue;
            String indent = option.letter() == Option.NO_LETTER ? "    " : "";
            text.append("  %-34s %s\n".formatted(indent + option.synopsis(), option.description()));
        }
        String harmless = options.stream()
                .filter(option -> option.support() == Option.Support.HARMLESS)
                .map(option -> " --" + option.name())
                .collect(Collectors.joining());
        return text + (harmless.isEmpty() ? "" : "\nAccepted, with nothing to change here:" + harmless + "\n");
    }

    private static <S> Option<S> printing(char letter, String name, String description, Supplier<String> text) {
        return Option.flag(letter, name, description, _ -> {
            throw Exit.printing(text.get());
        });
    }

    private static <S> char freeLetter(char letter, List<Option<S>> options) {
        return options.stream().anyMatch(option -> option.letter() == letter) ? Option.NO_LETTER : letter;
    }

    private <K> void register(Map<K, Option<S>> index, K key, Option<S> option) {
        if (index.put(key, option) != null) throw new IllegalArgumentException(command + " has two options " + key);
    }
}
