package sluice.app.machine;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sluice.app.home.Folders;
import sluice.model.text.Digits;

/** Reads /proc, /sys and /dev beneath a root, which tests make up. What cannot be read is taken to be absent. */
record SystemFiles(Path root) {
    boolean exists(String path) {
        return Files.exists(resolve(path));
    }

    List<String> lines(String path) {
        try {
            return Files.readAllLines(resolve(path), StandardCharsets.ISO_8859_1);
        } catch (IOException | InvalidPathException absent) {
            return List.of();
        }
    }

    Optional<String> firstLine(String path) {
        return lines(path).stream().findFirst();
    }

    /** The rest of the first line that starts with {@code label}. */
    Optional<String> field(String path, String label) {
        return lines(path).stream()
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).strip())
                .findFirst();
    }

    /** The number that such a field starts with, or {@link Digits#NOT_A_NUMBER}. */
    long number(String path, String label) {
        String value = field(path, label).orElse("");
        return Digits.value(value.substring(0, Digits.end(value, 0)));
    }

    List<String> names(String folder) {
        try {
            return Folders.list(resolve(folder)).stream()
                    .map(entry -> entry.getFileName().toString())
                    .toList();
        } catch (IOException absent) {
            return List.of();
        }
    }

    /** The numbers that follow the prefix in the folder's names, in order. */
    List<Long> numbered(String folder, String prefix) {
        return names(folder).stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> Digits.value(name.substring(prefix.length())))
                .filter(number -> number != Digits.NOT_A_NUMBER)
                .sorted()
                .toList();
    }

    /** The size of the file system that holds it. */
    long capacityBytes(String path) {
        return resolve(path).toFile().getTotalSpace();
    }

    private Path resolve(String path) {
        return root.resolve(path.substring(1));
    }
}
