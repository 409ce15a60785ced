package sluice.app.formats;

import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import sluice.model.blob.BlobId;
import sluice.model.event.Entries;
import sluice.model.event.SavedState;
import sluice.model.job.Job;
import sluice.model.query.HistoryFilter;
import sluice.model.text.Text;
import sluice.store.Store;
import sluice.store.sql.Schema;
import sluice.store.sqlite.SqliteStore;

/** A saved state of one storage format, and the text of all its fields. src/test/formats/make runs {@link #main}. */
public final class Fixture {
    static final String REQUEST = "request ";

    private final Store store;
    private final Map<String, List<String>> fieldsByRecord = new LinkedHashMap<>();

    private Fixture(Store store) {
        this.store = store;
    }

    /** Takes a database, and the folder of the fixtures. */
    public static void main(String[] arguments) throws IOException, SQLException {
        Path copy = Path.of(arguments[0] + ".copy");
        var requestIds = new ArrayList<String>();
        try (var database = DriverManager.getConnection("jdbc:sqlite:" + arguments[0]);
                var statement = database.createStatement()) {
            statement.execute("VACUUM INTO '" + copy + "'");
            try (var rows = statement.executeQuery("SELECT id FROM request")) {
                while (rows.next()) requestIds.add(Text.decode(rows.getBytes(1)));
            }
        }
        Path folder = Path.of(arguments[1]);
        try (var out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(Schema.VERSION + ".db.gz")))) {
            Files.copy(copy, out);
        }
        var text = new StringBuilder();
        try (var store = SqliteStore.open(copy)) {
            describe(store, requestIds).forEach((name, fields) -> {
                text.append(name).append('\n');
                fields.forEach(field -> text.append('\t').append(field).append('\n'));
            });
        }
        Files.writeString(folder.resolve(Schema.VERSION + ".txt"), text);
    }

    /** Opens a copy, which migrates it. */
    public static Store open(Path fixture, Path scratch) throws IOException {
        Path copy = scratch.resolve(fixture.getFileName() + ".db");
        try (var in = new GZIPInputStream(Files.newInputStream(fixture))) {
            Files.copy(in, copy);
        }
        return SqliteStore.open(copy);
    }

    /** Every record that the store gives out, with a line for each field. */
    static Map<String, List<String>> describe(Store store, List<String> requestIds) {
        var fixture = new Fixture(store);
        SavedState state = store.journal().load();
        fixture.add("last job id", state.lastJobId());
        state.jobs().forEach(job -> fixture.add("live " + nameOf(job), job.phase()));
        state.steps().forEach(step -> fixture.add("live step " + step.key(), step.key()));
        state.nodes().forEach(node -> fixture.add("node " + node.name(), node));
        state.entries().forEach(entry -> fixture.add("entry " + Entries.pathOf(entry), entry));
        fixture.add("partitions", state.partitions());
        store.history().read(HistoryFilter.ALL.withEveryAttempt(true).withWithSteps(true), (job, steps) -> {
            fixture.add(nameOf(job), job);
            steps.forEach(step -> fixture.add("step " + step.key() + " of " + nameOf(job), step));
        });
        for (String id : requestIds)
            fixture.add(REQUEST + id, store.journal().replyTo(id).orElse(null));
        return fixture.fieldsByRecord;
    }

    private static String nameOf(Job job) {
        return "job " + job.id() + " attempt " + job.restarts();
    }

    private void add(String name, Object value) {
        flatten("", value, fieldsByRecord.computeIfAbsent(ascii(name), _ -> new ArrayList<>()));
    }

    private void flatten(String path, Object value, List<String> lines) {
        switch (value) {
            case null -> lines.add(path + " is null");
            case BlobId id ->
                lines.add(path + " holds " + ascii(store.history().content(id).text()));
            case Map<?, ?> map -> {
                lines.add(path + " has " + map.size());
                map.forEach((key, item) -> flatten(path + "[" + ascii(key) + "]", item, lines));
            }
            case Set<?> set ->
                flatten(path, set.stream().map(Object::toString).sorted().toList(), lines);
            case Collection<?> items -> {
                lines.add(path + " has " + items.size());
                int index = 0;
                for (Object item : items) flatten(path + "[" + index++ + "]", item, lines);
            }
            case Record whole -> {
                Class<?> type = whole.getClass();
                if (List.of(type.getInterfaces()).stream().anyMatch(Class::isSealed))
                    lines.add(path + " is a " + type.getSimpleName());
                for (RecordComponent part : type.getRecordComponents())
                    flatten(path + "." + part.getName(), valueOf(part, whole), lines);
            }
            default -> lines.add(path + " = " + ascii(value));
        }
    }

    private static Object valueOf(RecordComponent part, Record whole) {
        try {
            return part.getAccessor().invoke(whole);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(part.toString(), e);
        }
    }

    private static String ascii(Object value) {
        return value.toString()
                .chars()
                .mapToObj(c -> c >= ' ' && c <= '~' ? Character.toString(c) : "<%x>".formatted(c))
                .collect(Collectors.joining());
    }
}
