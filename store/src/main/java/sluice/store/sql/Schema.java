package sluice.store.sql;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sluice.model.text.Text;
import sluice.store.StoreException;

/** The storage format. Step N is the resource {@code N.sql}, in SQLite's words, and is never edited once released. */
public final class Schema {
    public static final int VERSION = 1;

    private static final Pattern TABLE = Pattern.compile("CREATE TABLE (\\w+)");

    private Schema() {}

    /** Those of this build's format. */
    public static List<String> tables() {
        return IntStream.rangeClosed(1, VERSION)
                .boxed()
                .flatMap(version -> TABLE.matcher(step(version)).results())
                .map(found -> found.group(1))
                .toList();
    }

    public static String step(long version) {
        try (InputStream sql = Objects.requireNonNull(Schema.class.getResourceAsStream(version + ".sql"))) {
            return Text.decode(sql.readAllBytes());
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    public static void refuseNewer(Database database, long version) {
        if (version <= VERSION) return;
        throw new StoreException(
                "%s has storage format %d, and this build reads up to %d. Use the newer Sluice that wrote it."
                        .formatted(database.name(), version, VERSION),
                null);
    }
}
