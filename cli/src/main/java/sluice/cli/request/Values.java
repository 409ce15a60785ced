package sluice.cli.request;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;

/** Reads options' values, and refuses a malformed one with the words and the status that Slurm has for it. */
public final class Values {
    private Values() {}

    /** An option whose text is all there is to keep: {@link JobRequest#text} has it for whoever needs it. */
    static Option<JobRequest> kept(char letter, String name, String valueName, String description) {
        return Option.value(letter, name, valueName, description, (_, _) -> {});
    }

    /** A flag that {@link JobRequest#has} answers for. */
    static Option<JobRequest> keptFlag(char letter, String name, String description) {
        return Option.flag(letter, name, description, _ -> {});
    }

    /** An option for a count of at least 1. */
    static Option<JobRequest> counted(char letter, String name, String description, ObjIntConsumer<JobRequest> effect) {
        return Option.value(
                letter, name, "N", description, (request, text) -> effect.accept(request, count("--" + name, text)));
    }

    /** An option whose value follows one of the model's grammars. */
    public static <S, T> Option<S> parsed(
            char letter,
            String name,
            String valueName,
            String description,
            Function<String, T> grammar,
            BiConsumer<S, T> effect) {
        return Option.value(
                letter,
                name,
                valueName,
                description,
                (settings, text) -> effect.accept(settings, parse(name, text, grammar)));
    }

    /** An option that changes nothing here, but whose value must still be one that Slurm takes. */
    static Option<JobRequest> checked(char letter, String name, String why, Consumer<String> check) {
        return Option.<JobRequest>harmless(letter, name, Option.Argument.REQUIRED, why)
                .withEffect((_, text) -> check.accept(text));
    }

    /** A check that the whole value matches {@code regex}, in any case. */
    static Consumer<String> matching(String regex, Function<String, Exit> refusal) {
        Pattern pattern = Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
        return text -> {
            if (!pattern.matcher(text).matches()) throw refusal.apply(text);
        };
    }

    public static <T> T parse(String option, String text, Function<String, T> grammar) {
        try {
            return grammar.apply(text);
        } catch (Refused refused) {
            if (refused.code() == Code.OVER_LIMIT) {
                throw Exit.error(
                        Submitter.USAGE_STATUS,
                        "Invalid --" + option + " specification",
                        refused.refusal().explanation());
            }
            throw invalid(option, refused.refusal().explanation());
        }
    }

    public static Exit invalid(String option, String explanation) {
        return Exit.error(Submitter.USAGE_STATUS, "Invalid --" + option + " specification")
                .explained(explanation);
    }

    /** One of a few words, in any case; gives it in lower case. */
    public static String choice(String option, String text, String... words) {
        String word = text.toLowerCase(Locale.ROOT);
        if (Arrays.asList(words).contains(word)) return word;
        throw invalid(option, Excerpt.of(text) + " is none of " + String.join(", ", words) + ".");
    }

    /** A whole number of at least 1. {@code what} is how the refusal names the option. */
    public static int count(String what, String text) {
        return number(what, text, 1);
    }

    public static int number(String what, String text, int least) {
        String digits = text.strip();
        long value = Digits.value(digits.startsWith("+") ? digits.substring(1) : digits);
        if (value > Integer.MAX_VALUE) {
            throw Exit.error(1, "Numeric argument (" + text + ") too big for " + what + ".")
                    .explained("The limit is " + Integer.MAX_VALUE + ".");
        }
        if (value < least) {
            throw Exit.error(1, "Invalid numeric value \"" + text + "\" for " + what + ".")
                    .explained("Write a whole number of at least " + least + ".");
        }
        return (int) value;
    }

    static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
