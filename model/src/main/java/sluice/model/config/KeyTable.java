package sluice.model.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.config.ConfLine.Setting;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.text.Spelling;
import sluice.model.text.Text;

/**
 * The keys that one kind of line may hold, or the flags that one key may hold, and what becomes of each. Filled once,
 * while its owner's class is initialized.
 *
 * @param <T> the value that the line describes
 */
final class KeyTable<T> {
    /** Values that turn a feature off, so that lacking the feature changes nothing. */
    private static final Pattern OFF = Pattern.compile("|0|no|off|none|\\w+/none", Pattern.CASE_INSENSITIVE);

    /** The value of a flag that is given without one. */
    private static final String SET = "yes";

    /** If there are flags, the value is a list of them, and they have the effect */
    private record Key<T>(
            String name,
            boolean honoured,
            BiFunction<T, String, T> effect,
            @Nullable KeyTable<T> flags) {}

    private final String subject;
    private final Map<String, Key<T>> keys = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The subject completes "is not ...", as in "a key of a node". */
    KeyTable(String subject) {
        this.subject = subject;
    }

    KeyTable<T> honour(String name, BiFunction<T, String, T> effect) {
        return add(new Key<>(name, true, effect, null));
    }

    /** For what its user reads from {@link ClusterConfig#settings}. */
    KeyTable<T> honourAsWritten(String name) {
        return honour(name, (target, _) -> target);
    }

    /** A key whose value is {@code flag,flag=value,...}; each flag is judged by itself. */
    KeyTable<T> flags(String name, UnaryOperator<KeyTable<T>> filling) {
        KeyTable<T> flags = filling.apply(new KeyTable<>("a flag of " + name));
        return add(new Key<>(name, !flags.honouredKeys().isEmpty(), (target, _) -> target, flags));
    }

    /** Takes in the keys that describe one part of the value. */
    <P> KeyTable<T> part(KeyTable<P> table, Function<T, P> get, BiFunction<T, P, T> with) {
        for (Key<P> key : table.keys.values()) {
            KeyTable<P> flags = key.flags();
            add(new Key<>(
                    key.name(),
                    key.honoured(),
                    (whole, value) -> with.apply(whole, key.effect().apply(get.apply(whole), value)),
                    flags == null ? null : new KeyTable<T>(flags.subject).part(flags, get, with)));
        }
        return this;
    }

    /** Keys, separated by white space, that tune parts of Slurm which have no counterpart here. */
    KeyTable<T> needless(String names) {
        for (String name : words(names)) add(new Key<>(name, false, (target, _) -> target, null));
        return this;
    }

    /** Keys that would change results. {@code Key=A,B} lists values that, like off, ask for what happens anyway. */
    KeyTable<T> unsupported(String names) {
        for (String entry : words(names)) {
            List<String> parts = Text.split(entry.replace('=', ','), ',');
            String name = parts.getFirst();
            BiFunction<T, String, T> effect = (target, value) -> {
                if (OFF.matcher(value).matches() || parts.stream().skip(1).anyMatch(value::equalsIgnoreCase))
                    return target;
                throw notSupported(name + "=" + value);
            };
            add(new Key<>(name, false, effect, null));
        }
        return this;
    }

    /** Unsupported keys for which 0 is a value like any other, and does not turn them off. */
    KeyTable<T> alwaysUnsupported(String names) {
        for (String name : words(names)) {
            BiFunction<T, String, T> effect = (_, value) -> {
                throw notSupported(name + "=" + value);
            };
            add(new Key<>(name, false, effect, null));
        }
        return this;
    }

    /** The key's usual spelling; empty if there is no such key. */
    Optional<String> spelling(String key) {
        return Optional.ofNullable(keys.get(key)).map(Key::name);
    }

    List<String> honouredKeys() {
        return keys.values().stream().filter(Key::honoured).map(Key::name).toList();
    }

    /** Refuses an unknown or unsupported key with {@link Code#UNSUPPORTED}. */
    T apply(T target, String key, String value) {
        Key<T> known = keys.get(key);
        if (known == null) throw new Refused(Code.UNSUPPORTED, unknown(key), nearest(key));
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

    /** Applies the settings that can be, and notes what became of each. */
    T read(T start, List<Setting> settings, Findings findings) {
        T result = start;
        for (Setting setting : settings) result = read(result, setting, null, findings);
        return result;
    }

    static Refused notSupported(String setting) {
        return new Refused(
                Code.UNSUPPORTED,
                Excerpt.of(setting) + " is not supported, and has no effect.",
                "Remove it, or see docs/configuration.md.");
    }

    /** The owner is the key of which the setting is a flag, if it is one. */
    private T read(T target, Setting setting, @Nullable String owner, Findings findings) {
        Key<T> key = keys.get(setting.key());
        if (key == null) {
            findings.warn(unknown(setting.key()), nearest(setting.key()));
            return target;
        }
        if (key.flags() != null) return key.flags().readFlags(target, key.name(), setting.value(), findings);
        String name = owner == null ? key.name() : owner + "=" + key.name();
        try {
            T result = apply(target, key.name(), setting.value());
            if (key.honoured()) findings.honoured(name);
            else findings.needless(name);
            return result;
        } catch (Refused refused) {
            if (refused.code() != Code.UNSUPPORTED) findings.error(refused);
            else if (owner != null) findings.unsupported(name, notSupported(name));
            else findings.unsupported(key.honoured() ? name + "=" + setting.value() : name, refused);
            return target;
        }
    }

    private T readFlags(T start, String owner, String list, Findings findings) {
        if (OFF.matcher(list).matches() && !keys.containsKey(list)) {
            findings.needless(owner);
            return start;
        }
        T result = start;
        for (String flag : Text.split(list, ',')) {
            if (flag.isBlank()) continue;
            String[] parts = flag.strip().split("=", 2);
            result = read(result, new Setting(parts[0], parts.length == 2 ? parts[1] : SET), owner, findings);
        }
        return result;
    }

    private String unknown(String key) {
        return Excerpt.of(key) + " is not " + subject + ".";
    }

    private String nearest(String key) {
        return Spelling.closest(key, keys.keySet())
                .map(near -> "Did you mean " + near + "?")
                .orElse("Check its spelling.");
    }

    private KeyTable<T> add(Key<T> key) {
        if (keys.put(key.name(), key) != null) throw new IllegalStateException("Listed twice: " + key.name());
        return this;
    }

    private static List<String> words(String text) {
        return Text.split(text.replace('\n', ' '), ' ');
    }
}
