package sluice.app.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Work on whole trees of files. Links are copied and deleted, never followed. */
public final class Folders {
    private Folders() {}

    /** Keeps the files' times, by which the JVM checks its start-up cache, but not their owner, who could change them. */
    public static void copy(Path from, Path to) throws IOException {
        if (Files.isDirectory(from, LinkOption.NOFOLLOW_LINKS)) {
            Files.createDirectory(to);
            for (Path entry : list(from)) copy(entry, to.resolve(entry.getFileName()));
        } else {
            Files.copy(from, to, LinkOption.NOFOLLOW_LINKS);
            if (!Files.isSymbolicLink(to)) Files.setLastModifiedTime(to, Files.getLastModifiedTime(from));
        }
    }

    /** Whether each name in the tree {@code original} is in {@code copy} too. */
    public static boolean isWhole(Path copy, Path original) throws IOException {
        if (!Files.isDirectory(original, LinkOption.NOFOLLOW_LINKS))
            return Files.exists(copy, LinkOption.NOFOLLOW_LINKS);
        for (Path entry : list(original)) if (!isWhole(copy.resolve(entry.getFileName()), entry)) return false;
        return true;
    }

    public static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path entry : list(path)) delete(entry);
        }
        Files.deleteIfExists(path);
    }

    /** In order of name. A folder that does not exist is empty. */
    public static List<Path> list(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) return List.of();
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        }
    }
}
