package sluice.api.hook;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HookTest {
    private static final Duration AMPLE = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    private String script(String name, String body) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
                .toString();
    }

    @Test
    void aHookHasOnlyTheVariablesThatItWasGiven() throws Exception {
        String program = script("h", "echo \"$1|$GIVEN|${HOME:-none}|$PATH\" >\"$0.out\"");
        var hook = new Hook("Prolog", List.of(program, "a b"), Map.of("GIVEN", "$(x)"), AMPLE);
        assertEquals(Optional.empty(), hook.run());
        assertEquals("a b|$(x)|none|" + Hook.SEARCH_PATH + "\n", Files.readString(Path.of(program + ".out")));
    }

    @Test
    void matchesRunInReverseOrderUntilOneFails() throws Exception {
        for (String name : List.of("1.sh", "3.sh", ".4.sh")) script(name, "echo " + name + " >>\"$LOG\"");
        String failing = script("2.sh", "head -c 300000 /dev/zero; exit 3");
        Path log = folder.resolve("log");
        assertEquals(
                Optional.of("Epilog " + failing + " exited with 3"),
                Hook.runAll(
                        "Epilog", List.of(folder + "/none/*", folder + "/*.sh"), Map.of("LOG", log.toString()), AMPLE));
        assertEquals("3.sh\n", Files.readString(log));
    }

    @Test
    void aMissingProgramIsAFailure() throws Exception {
        assertEquals(
                Optional.of("Prolog " + folder + "/gone does not exist"),
                Hook.runAll("Prolog", List.of(folder + "/gone"), Map.of(), AMPLE));
    }

    @Test
    void theLimitEndsAHookThatHangs() throws Exception {
        String program = script("h", "sleep 600");
        assertEquals(
                Optional.of("Prolog " + program + " was killed after 0 s"),
                new Hook("Prolog", List.of(program), Map.of(), Duration.ZERO).run());
    }

    @Test
    void killingAHookKillsItsOrphansToo() throws Exception {
        // Opening a FIFO waits for its other end, and reading it waits until no process has that open.
        Path fifo = folder.resolve("fifo");
        assertEquals(0, new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor());
        String program = script("h", "(sleep 600 >\"$1\" &); sleep 600");
        var hook = new Hook("Prolog", List.of(program, fifo.toString()), Map.of(), AMPLE);
        Thread runner = Thread.ofVirtual().start(() -> assertThrows(InterruptedException.class, hook::run));
        try (InputStream orphan = Files.newInputStream(fifo)) {
            runner.interrupt();
            assertEquals(-1, orphan.read());
        }
        runner.join();
    }
}
