package sluice.api.hook;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import sluice.model.text.Text;

/** Expands {@code *}, {@code ?} and {@code [...]} in a path, as a shell does. */
public final class Wildcards {
    /** Later matches are left out. */
    private static final int MAX_MATCHES = 10_000;

    private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

    private Wildcards() {}

    /** The matching files in alphabetical order, which may be none. A path without wildcards stands for itself. */
    public static List<String> expand(String pattern) {
        if (!WILDCARD.matcher(pattern).find()) return List.of(pattern);
        Stream<Path> paths = Stream.of(Path.of(pattern.startsWith("/") ? "/" : ""));
        for (String part : Text.split(pattern, '/')) {
            paths = paths.flatMap(folder -> matches(folder, part).stream()).limit(MAX_MATCHES);
        }
        return paths.filter(Files::isRegularFile).map(Path::toString).sorted().toList();
    }

    private static List<Path> matches(Path folder, String part) {
        if (!WILDCARD.matcher(part).find() || Files.exists(folder.resolve(part))) return List.of(folder.resolve(part));
        var matches = new ArrayList<Path>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, part)) {
            for (Path entry : entries) {
                if (part.startsWith(".") || !entry.getFileName().toString().startsWith(".")) matches.add(entry);
            }
        } catch (IOException | DirectoryIteratorException | PatternSyntaxException _) {
            return List.of(); // As in a shell, what cannot be listed has no matches.
        }
        return matches;
    }
}
