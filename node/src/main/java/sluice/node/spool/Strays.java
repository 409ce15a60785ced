package sluice.node.spool;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Kills the processes of steps whose supervisors were killed. A supervisor sets its step's mark as the limit on file locks,
 * which Linux ignores but hands down through fork, exec, setsid and a cleared environment alike.
 */
final class Strays {
    private static final Pattern MARK = Pattern.compile("Max file locks +(\\d{1,19}) ");
    private static final Duration PAUSE = Duration.ofMillis(5);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private Strays() {}

    /** Returns when none is left, or when those that are left seem to be beyond killing. */
    static void kill(Set<Long> marks) {
        Set<String> sought = marks.stream().map(String::valueOf).collect(Collectors.toSet());
        long start = System.nanoTime();
        while (killOnce(sought) && System.nanoTime() - start < PATIENCE.toNanos())
            LockSupport.parkNanos(PAUSE.toNanos());
    }

    private static boolean killOnce(Set<String> marks) {
        boolean found = false;
        for (ProcessHandle process : ProcessHandle.allProcesses().toList()) {
            Matcher mark = MARK.matcher(read(process, "limits"));
            if (!mark.find() || !marks.contains(mark.group(1)) || process.equals(ProcessHandle.current())) continue;
            // A zombie is dead enough, and in a container nobody may ever reap it.
            if (process.destroyForcibly() && !read(process, "status").contains("\nState:\tZ")) found = true;
        }
        return found;
    }

    private static String read(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid(), file), StandardCharsets.ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }
}
