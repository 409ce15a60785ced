package sluice.pmi.pmix;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

public final class Folders {
    private Folders() {}

    /** Removes what it can of a folder, following no link. Somebody else may be doing the same. */
    public static void remove(Path path) {
        File file = path.toFile();
        File[] content = Files.isSymbolicLink(path) ? null : file.listFiles();
        if (content != null) for (File entry : content) remove(entry.toPath());
        file.delete();
    }
}
