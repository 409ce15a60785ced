package sluice.app.log;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.home.Folders;

class RotatingFileTest {
    @Test
    void itKeepsTheLatestEntriesInTwoFilesAndSplitsNone(@TempDir Path folder) throws IOException {
        var log = new RotatingFile(folder.resolve("log"), 10, 0);
        for (String entry : List.of("one\n", "two\n", "three\n", "four\n", "five\n")) log.append(entry);
        assertEquals("three\n", Files.readString(folder.resolve("log.1")));
        assertEquals("four\nfive\n", Files.readString(folder.resolve("log")));
        assertEquals(2, Folders.list(folder).size());
    }
}
