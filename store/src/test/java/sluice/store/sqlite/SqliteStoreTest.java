package sluice.store.sqlite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.model.blob.Blob;
import sluice.model.event.Event;
import sluice.model.text.Bytes;
import sluice.store.Store;
import sluice.store.StoreContract;
import sluice.store.StoreException;
import sluice.store.sql.Schema;
import sluice.store.sql.Whole;

class SqliteStoreTest extends StoreContract {
    private static final int PAGE_BYTES = 4096;

    private Path file() {
        return folder.resolve("odd ?#% state.db");
    }

    @Override
    protected Store open() {
        return SqliteStore.open(file());
    }

    @Override
    public Whole read() {
        return SqliteCopies.read(file());
    }

    @Override
    public Whole rewrite() {
        return SqliteCopies.rewrite(file());
    }

    @Test
    void aNewerOrDamagedFileIsRefusedAndLeftAsItIs() throws IOException {
        store.close();
        try (var database = new SqliteEngine(file()).connect()) {
            database.script("PRAGMA user_version = " + (Schema.VERSION + 1));
        }
        assertRefused(file(), "newer Sluice");
        assertRefused(Files.writeString(folder.resolve("text.db"), "not a database, ".repeat(100)), "not a database");
    }

    @Test
    void soIsOneThatIsCutShortOrHasABadPageAnywhere() throws IOException {
        store.close();
        byte[] whole = Files.readAllBytes(file());
        for (int length : new int[] {0, 50, PAGE_BYTES, whole.length - PAGE_BYTES})
            assertRefused(Files.write(file(), Arrays.copyOf(whole, length)), "is damaged");
        for (int page = 0; page < whole.length; page += PAGE_BYTES) {
            byte[] bad = whole.clone();
            Arrays.fill(bad, page, page + PAGE_BYTES, (byte) 0x55);
            assertRefused(Files.write(file(), bad), "is damaged");
        }
    }

    @Test
    void theLogThatANewerBuildLeftInACrashIsNotMovedIntoTheFile() throws IOException {
        Path copy = folder.resolve("crashed.db");
        Path log = new SqliteEngine(copy).log();
        try (var database = new SqliteEngine(file()).connect()) {
            database.script("PRAGMA user_version = " + (Schema.VERSION + 1));
            Files.copy(file(), copy);
            Files.copy(new SqliteEngine(file()).log(), log);
        }
        byte[] before = Files.readAllBytes(log);
        assertRefused(copy, "newer Sluice");
        Files.delete(copy);
        assertThrows(StoreException.class, () -> SqliteStore.open(copy));
        assertArrayEquals(before, Files.readAllBytes(log));
    }

    @Test
    void aDamagedScriptIsNotHandedOut() {
        var script = new Blob(Bytes.of("rm -r ./scratch"));
        store.journal().write(List.of(new Event.BlobAdded(script)));
        store.journal().commit();
        try (var database = new SqliteEngine(file()).connect()) {
            database.update(
                    "UPDATE content SET bytes = ?", Bytes.of("rm -r . scratch").array());
        }
        var refusal = assertThrows(StoreException.class, () -> store.history().content(script.id()));
        assertTrue(refusal.getMessage().contains("is damaged"), refusal.getMessage());
    }

    private static void assertRefused(Path file, String cause) throws IOException {
        byte[] before = Files.readAllBytes(file);
        String message =
                assertThrows(StoreException.class, () -> SqliteStore.open(file)).getMessage();
        assertTrue(message.contains(cause) && message.contains(file.toString()), message);
        assertArrayEquals(before, Files.readAllBytes(file));
    }
}
