package sluice.node.hardware;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sluice.model.text.Digits;

/** Reads /proc, /sys and /dev beneath a root, which tests make up. What cannot be read is taken to be absent. */
public record SystemFiles(Path root) {
    public boolean exists(String path) {
        return Files.exists(resolve(path));
    }

    public List<String> lines(String path) {
        try {
            return lines(resolve(path));
        } catch (InvalidPathException absent) {
            return List.of();
        }
    }

    public static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file, StandardCharsets.ISO_8859_1);
        } catch (IOException absent) {
            return List.of();
        }
    }

    public Optional<String> firstLine(String path) {
        return lines(path).stream().findFirst();
    }

    /** The rest of the first line that starts with {@code label}. */
    public Optional<String> field(String path, String label) {
        return lines(path).stream()
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).strip())
                .findFirst();
    }

    /** The number that such a field starts with, or {@link Digits#NOT_A_NUMBER}. */
    public long number(String path, String label) {
        String value = field(path, label).orElse("");
        return Digits.value(value.substring(0, Digits.end(value, 0)));
    }

    public List<String> names(String folder) {
        try (Stream<Path> entries = Files.list(resolve(folder))) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        } catch (IOException absent) {
            return List.of();
        }
    }

    /** The numbers that follow the prefix in the folder's names, in order. */
    public List<Long> numbered(String folder, String prefix) {
        return names(folder).stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> Digits.value(name.substring(prefix.length())))
                .filter(number -> number != Digits.NOT_A_NUMBER)
                .sorted()
                .toList();
    }

    /** The size of the file system that holds it. */
    public long capacityBytes(String path) {
        return resolve(path).toFile().getTotalSpace();
    }

    public Path resolve(String path) {
        return root.resolve(path.substring(1));
    }
}
