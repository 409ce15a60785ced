package sluice.model.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.text.Spelling;
import sluice.model.text.Text;

/**
 * The keys that one kind of slurm.conf line may hold, and what becomes of each. Filled once, while its owner's class is
 * initialized.
 *
 * @param <T> the value that the line describes
 */
final class KeyTable<T> {
    /** Values that turn a feature off, so that lacking the feature changes nothing. */
    private static final Pattern OFF = Pattern.compile("|0|no|off|none|\\w+/none", Pattern.CASE_INSENSITIVE);

    private record Key<T>(String name, BiFunction<T, String, T> effect) {}

    private final String subject;
    private final Map<String, Key<T>> keys = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> honoured = new ArrayList<>();

    /** The subject completes "is not a key of ...". */
    KeyTable(String subject) {
        this.subject = subject;
    }

    KeyTable<T> honour(String name, BiFunction<T, String, T> effect) {
        honoured.add(name);
        return add(name, effect);
    }

    /** Keys, separated by white space, that tune parts of Slurm which have no counterpart here. */
    KeyTable<T> needless(String names) {
        for (String name : words(names)) add(name, (target, _) -> target);
        return this;
    }

    /** Keys that would change results. {@code Key=A,B} lists values that, like off, ask for what happens anyway. */
    KeyTable<T> unsupported(String names) {
        for (String entry : words(names)) {
            List<String> parts = Text.split(entry.replace('=', ','), ',');
            String name = parts.getFirst();
            add(name, (target, value) -> {
                if (OFF.matcher(value).matches() || parts.stream().skip(1).anyMatch(value::equalsIgnoreCase))
                    return target;
                throw notSupported(name + "=" + value);
            });
        }
        return this;
    }

    /** The key's usual spelling; empty if there is no such key. */
    Optional<String> spelling(String key) {
        return Optional.ofNullable(keys.get(key)).map(Key::name);
    }

    List<String> honouredKeys() {
        return List.copyOf(honoured);
    }

    /** Refuses an unknown or unsupported key with {@link Code#UNSUPPORTED}, which a file's reader takes as a warning. */
    T apply(T target, String key, String value) {
        Key<T> known = keys.get(key);
        if (known == null) {
            throw new Refused(
                    Code.UNSUPPORTED,
                    Excerpt.of(key) + " is not a key of " + subject + ".",
                    Spelling.closest(key, keys.keySet())
                            .map(near -> "Did you mean " + near + "?")
                            .orElse("Check its spelling."));
        }
        try {
            return known.effect().apply(target, value);
        } catch (Refused refused) {
            if (refused.code() == Code.UNSUPPORTED) throw refused;
            throw new Refused(
                    refused.code(),
                    known.name() + ": " + refused.refusal().cause(),
                    refused.refusal().remedy());
        }
    }

    static Refused notSupported(String setting) {
        return new Refused(
                Code.UNSUPPORTED,
                Excerpt.of(setting) + " is not supported, and has no effect.",
                "Remove it, or see docs/configuration.md.");
    }

    private KeyTable<T> add(String name, BiFunction<T, String, T> effect) {
        if (keys.put(name, new Key<>(name, effect)) != null) throw new IllegalStateException("Listed twice: " + name);
        return this;
    }

    private static List<String> words(String text) {
        return Text.split(text.replace('\n', ' '), ' ');
    }
}
