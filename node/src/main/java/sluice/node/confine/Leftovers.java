package sluice.node.confine;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import sluice.model.text.Digits;
import sluice.node.hardware.SystemFiles;

/** Empties and removes the cgroups that a supervisor did not, since it was killed or never started. */
final class Leftovers {
    private static final Duration PAUSE = Duration.ofMillis(5);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private Leftovers() {}

    /** Takes the folders of steps. A job's goes with its last step's. One whose processes will not die is left. */
    static void remove(List<Path> steps) {
        List<Path> left = new ArrayList<>(steps);
        long start = System.nanoTime();
        while (true) {
            left.removeIf(step -> !Files.isDirectory(step) || removeTree(step.toFile()));
            if (left.isEmpty() || !kill(left) || System.nanoTime() - start > PATIENCE.toNanos()) break;
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        left.forEach(step -> removeTree(step.toFile()));
        steps.forEach(step -> step.toFile().getParentFile().delete());
    }

    /** A job of the daemon's own user may have made cgroups of its own in there. */
    private static boolean removeTree(File folder) {
        File[] inner = folder.listFiles(File::isDirectory);
        if (inner != null) for (File each : inner) removeTree(each);
        return folder.delete();
    }

    /** Returns whether there was any process. */
    private static boolean kill(List<Path> steps) {
        boolean found = false;
        for (Path step : steps) {
            tell(step.resolve("cgroup.kill"), "1");
            for (String pid : SystemFiles.lines(step.resolve("cgroup.procs"))) {
                found = true;
                if (Digits.value(pid) > 0)
                    ProcessHandle.of(Digits.value(pid)).ifPresent(ProcessHandle::destroyForcibly);
            }
            tell(step.resolve("freezer.state"), "THAWED");
        }
        return found;
    }

    private static void tell(Path file, String word) {
        try {
            Files.writeString(file, word, StandardOpenOption.WRITE);
        } catch (IOException ofTheOtherVersion) {
            // Each hierarchy has only some of these files.
        }
    }
}
