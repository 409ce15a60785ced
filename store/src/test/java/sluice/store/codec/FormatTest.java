package sluice.store.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.model.command.Reply;
import sluice.model.event.EditedPartitions;
import sluice.model.event.Entries;
import sluice.model.feed.Bulletin;
import sluice.model.job.Job;
import sluice.model.node.NodeStatus;
import sluice.model.step.Step;

/** The model's records are the storage format, so a change to one must be noticed. */
class FormatTest {
    private static final List<Class<?>> STORED =
            List.of(Job.class, Step.class, NodeStatus.class, EditedPartitions.class, Reply.class, Bulletin.class);

    @Test
    void theStoredRecordsAreThoseOfTheCurrentFormat() throws IOException {
        var shapes = new TreeMap<String, String>();
        STORED.forEach(type -> describe(type, shapes));
        Entries.KINDS.forEach(type -> describe(type, shapes));
        String actual = String.join("\n", shapes.values()) + "\n";
        Files.writeString(Path.of("target", "format.txt"), actual);
        assertEquals(
                Files.readString(Path.of("src/test/resources/format.txt")),
                actual,
                "A stored record has changed. If a released build wrote the old shape, add a migration. Then copy"
                        + " store/target/format.txt over the expected one.");
    }

    private static void describe(Type type, Map<String, String> shapes) {
        if (type instanceof ParameterizedType generic)
            Arrays.stream(generic.getActualTypeArguments()).forEach(each -> describe(each, shapes));
        if (!(type instanceof Class<?> named)
                || !named.getName().startsWith("sluice.")
                || shapes.containsKey(named.getName())) return;
        Stream<String> parts = Stream.empty();
        if (named.isEnum())
            parts = Arrays.stream(named.getEnumConstants()).map(constant -> ((Enum<?>) constant).name());
        if (named.isRecord())
            parts = Arrays.stream(named.getRecordComponents())
                    .map(part -> part.getName() + ": " + simple(part.getGenericType()));
        shapes.put(named.getName(), simple(named) + "(" + parts.sorted().collect(Collectors.joining(", ")) + ")");
        if (named.isRecord())
            for (RecordComponent part : named.getRecordComponents()) describe(part.getGenericType(), shapes);
        if (named.isSealed()) for (Class<?> each : named.getPermittedSubclasses()) describe(each, shapes);
    }

    private static String simple(Type type) {
        return type.getTypeName().replaceAll("\\w+\\.", "");
    }
}
