package sluice.cli.command;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * One row of a command's options. It feeds the parser, the help, the completion and the page on compatibility.
 *
 * @param <S> the settings that the option changes
 * @param letter {@link #NO_LETTER} if it has only a long name
 * @param description what it does; for one that is not honoured, why not
 * @param variables environment variables that stand for it
 */
public record Option<S>(
        char letter,
        String name,
        Argument argument,
        String valueName,
        Support support,
        String description,
        List<String> aliases,
        List<String> variables,
        BiConsumer<S, String> effect) {
    public static final char NO_LETTER = 0;

    public enum Argument {
        NONE,
        REQUIRED,
        /** Given only when attached; the effect gets an empty text without one. */
        OPTIONAL
    }

    public enum Support {
        HONOURED,
        /** It cannot change the result here, so it is accepted. */
        HARMLESS,
        /** It would change the result and is missing, so it is refused by name. */
        UNSUPPORTED
    }

    public static <S> Option<S> flag(char letter, String name, String description, Consumer<S> effect) {
        return honoured(letter, name, Argument.NONE, "", description, (settings, _) -> effect.accept(settings));
    }

    public static <S> Option<S> value(
            char letter, String name, String valueName, String description, BiConsumer<S, String> effect) {
        return honoured(letter, name, Argument.REQUIRED, valueName, description, effect);
    }

    public static <S> Option<S> optionalValue(
            char letter, String name, String valueName, String description, BiConsumer<S, String> effect) {
        return honoured(letter, name, Argument.OPTIONAL, valueName, description, effect);
    }

    public static <S> Option<S> harmless(char letter, String name, Argument argument, String why) {
        return new Option<>(letter, name, argument, "VALUE", Support.HARMLESS, why, List.of(), List.of(), (_, _) -> {});
    }

    public static <S> Option<S> unsupported(char letter, String name, Argument argument, String why) {
        return new Option<>(letter, name, argument, "VALUE", Support.UNSUPPORTED, why, List.of(), List.of(), (_, _) -> {
            throw new Refused(Code.UNSUPPORTED, "--" + name + " is not supported: " + why + ".", "Leave it out.");
        });
    }

    private static <S> Option<S> honoured(
            char letter,
            String name,
            Argument argument,
            String valueName,
            String description,
            BiConsumer<S, String> effect) {
        return new Option<>(
                letter, name, argument, valueName, Support.HONOURED, description, List.of(), List.of(), effect);
    }

    public Option<S> alias(String... names) {
        return new Option<>(letter, name, argument, valueName, support, description, List.of(names), variables, effect);
    }

    public Option<S> variable(String... names) {
        return new Option<>(letter, name, argument, valueName, support, description, aliases, List.of(names), effect);
    }

    /** The same row with another effect; for a harmless option, one that checks its value. */
    public Option<S> withEffect(BiConsumer<S, String> other) {
        return new Option<>(letter, name, argument, valueName, support, description, aliases, variables, other);
    }

    /** The same option for a command whose settings hold these. */
    public <T> Option<T> within(Function<T, S> part) {
        return new Option<>(
                letter,
                name,
                argument,
                valueName,
                support,
                description,
                aliases,
                variables,
                (settings, value) -> effect.accept(part.apply(settings), value));
    }

    /** Such as {@code -t, --time=TIME}. */
    public String synopsis() {
        String value = switch (argument) {
            case NONE -> "";
            case REQUIRED -> "=" + valueName;
            case OPTIONAL -> "[=" + valueName + "]";
        };
        return (letter == NO_LETTER ? "" : "-" + letter + ", ") + "--" + name + value;
    }
}
