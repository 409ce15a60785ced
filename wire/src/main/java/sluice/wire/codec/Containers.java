package sluice.wire.codec;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The forms of collections, which keep their order and arrive unmodifiable, and of values that may be absent. */
final class Containers {
    private Containers() {}

    /** Null if {@code type} is no container. */
    static @Nullable Form<?> of(Class<?> type, Function<Integer, Form<Object>> argument) {
        return switch (type.getName()) {
            case "java.util.List", "java.util.Collection" ->
                collection("List", argument.apply(0), Collections::unmodifiableList);
            case "java.util.Set", "java.util.SequencedSet" ->
                collection(
                        "Set",
                        argument.apply(0),
                        items -> Collections.unmodifiableSequencedSet(new LinkedHashSet<>(items)));
            case "java.util.SortedSet" ->
                collection("Set", argument.apply(0), items -> Collections.unmodifiableSortedSet(new TreeSet<>(items)));
            case "java.util.Map", "java.util.SequencedMap" ->
                map(argument.apply(0), argument.apply(1), Collections::unmodifiableSequencedMap);
            case "java.util.SortedMap" ->
                map(
                        argument.apply(0),
                        argument.apply(1),
                        entries -> Collections.unmodifiableSortedMap(new TreeMap<>(entries)));
            case "java.util.Optional" -> optional(argument.apply(0));
            default -> null;
        };
    }

    static Form<@Nullable Object> nullable(Form<Object> present) {
        return new Form<@Nullable Object>(
                "?",
                List.of(present),
                (value, out) -> {
                    out.flag(value != null);
                    if (value != null) present.write(value, out);
                },
                in -> in.flag() ? present.read(in) : null);
    }

    private static Form<Optional<Object>> optional(Form<Object> present) {
        Form<@Nullable Object> form = nullable(present);
        return new Form<>(
                "?",
                List.of(present),
                (value, out) -> form.write(value.orElse(null), out),
                in -> Optional.ofNullable(form.read(in)));
    }

    private static Form<Collection<Object>> collection(
            String shape, Form<Object> item, Function<List<Object>, Collection<Object>> finish) {
        return new Form<>(
                shape,
                List.of(item),
                (items, out) -> {
                    out.number(items.size());
                    for (Object each : items) item.write(each, out);
                },
                in -> {
                    var items = new ArrayList<>();
                    for (int left = in.count(); left > 0; left--) items.add(item.read(in));
                    return finish.apply(items);
                });
    }

    private static Form<Map<Object, Object>> map(
            Form<Object> key, Form<Object> value, Function<SequencedMap<Object, Object>, Map<Object, Object>> finish) {
        return new Form<>(
                "Map",
                List.of(key, value),
                (entries, out) -> {
                    out.number(entries.size());
                    entries.forEach((name, content) -> {
                        key.write(name, out);
                        value.write(content, out);
                    });
                },
                in -> {
                    var entries = new LinkedHashMap<>();
                    for (int left = in.count(); left > 0; left--) entries.put(key.read(in), value.read(in));
                    return finish.apply(entries);
                });
    }
}
