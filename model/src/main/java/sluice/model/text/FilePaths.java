package sluice.model.text;

/** Users' paths are text here, never {@code Path}s: they may not be UTF-8, and the daemon must not open them. */
public final class FilePaths {
    private FilePaths() {}

    public static String resolve(String directory, String path) {
        if (path.startsWith("/")) return path;
        return directory.endsWith("/") ? directory + path : directory + "/" + path;
    }

    public static String baseName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
