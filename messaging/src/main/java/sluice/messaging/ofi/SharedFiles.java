package sluice.messaging.ofi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that libfabric's shm provider keeps in /dev/shm, one for each port. A shell waits to remove each if this process
 * is killed. In case that is killed too, the name tells whose the file is, and its user's next process to open such a port
 * removes it.
 */
final class SharedFiles {
    static final String PROVIDER = "shm";

    private static final Path FOLDER = Path.of("/dev/shm");
    private static final Pattern NAME = Pattern.compile("sluice-ofi-(?<space>[0-9]+)-(?<pid>[0-9]+)-[0-9a-f]{16}");

    /** The provider reaches straight into a port of the same process, even a closed one. So those wait for the last. */
    private static final List<Port> RETIRED = new ArrayList<>();

    /** Its input ends when this process does. */
    private static final String SWEEPER = "trap '' HUP INT QUIT TERM; read -r line; exec rm -f -- \"$0\"";

    /** The sweeper of each file. */
    private static final Map<String, Process> OPEN = new HashMap<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(SharedFiles::removeOwn));
    }

    private SharedFiles() {}

    static String nameFor(long id) throws IOException {
        return "sluice-ofi-" + pidSpace() + "-" + ProcessHandle.current().pid() + "-"
                + HexFormat.of().toHexDigits(id);
    }

    static synchronized Port open(Libfabric library, long info, String name) throws IOException {
        removeOrphans();
        Process sweeper = new ProcessBuilder(
                        "/bin/sh", "-c", SWEEPER, FOLDER.resolve(name).toString())
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
        try {
            var port = new Port(library, info, name);
            OPEN.put(name, sweeper);
            return port;
        } catch (IOException failure) {
            remove(name);
            sweeper.destroyForcibly();
            throw failure;
        }
    }

    static synchronized void close(Port port, String name) {
        remove(name);
        requireNonNull(OPEN.remove(name)).destroyForcibly();
        RETIRED.add(port);
        if (!OPEN.isEmpty()) return;
        RETIRED.forEach(Port::close);
        RETIRED.clear();
    }

    private static synchronized void removeOwn() {
        OPEN.keySet().forEach(SharedFiles::remove);
    }

    private static void removeOrphans() throws IOException {
        String space = pidSpace();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(FOLDER, "sluice-ofi-*")) {
            for (Path file : files) {
                Matcher name = NAME.matcher(file.getFileName().toString());
                boolean visible = name.matches() && name.group("space").equals(space);
                if (visible && Files.notExists(Path.of("/proc", name.group("pid")))) remove(name.group());
            }
        }
    }

    private static void remove(String name) {
        try {
            Files.deleteIfExists(FOLDER.resolve(name));
        } catch (IOException _) {
            // It is another user's.
        }
    }

    private static String pidSpace() throws IOException {
        return String.valueOf(Files.getAttribute(Path.of("/proc/self/ns/pid"), "unix:ino"));
    }
}
