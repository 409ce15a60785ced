package sluice.messaging.ofi;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that libfabric's shm provider keeps in /dev/shm, one for each port. Their names tell whose they are, so that a killed
 * process's file can be removed by a peer that outlives it, or else by its user's next process to open such a port.
 */
final class SharedFiles {
    static final String PROVIDER = "shm";

    private static final Path FOLDER = Path.of("/dev/shm");
    private static final Pattern NAME = Pattern.compile("sluice-ofi-(?<space>[0-9]+)-(?<pid>[0-9]+)-[0-9a-f]{16}");

    /** The provider reaches straight into a port of the same process, even a closed one. So those wait for the last. */
    private static final List<Port> RETIRED = new ArrayList<>();

    private static final List<String> OPEN = new ArrayList<>();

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
        var port = new Port(library, info, name);
        OPEN.add(name);
        return port;
    }

    static synchronized void close(Port port, String name) {
        remove(name);
        OPEN.remove(name);
        RETIRED.add(port);
        if (!OPEN.isEmpty()) return;
        RETIRED.forEach(Port::close);
        RETIRED.clear();
    }

    static void removeOfDead(String provider, MemorySegment name) {
        if (provider.equals(PROVIDER) && NAME.matcher(name.getString(0)).matches()) remove(name.getString(0));
    }

    private static synchronized void removeOwn() {
        OPEN.forEach(SharedFiles::remove);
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
