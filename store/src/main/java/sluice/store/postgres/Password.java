package sluice.store.postgres;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sluice.store.StoreException;

/** Finds the database's password. It is looked up for each connection, so a changed file needs no restart. */
public final class Password {
    public static final String VARIABLE = "SLUICE_STORE_PASSWORD";

    /** Those that may hold it, in the order in which they count. */
    public static final List<String> VARIABLES = List.of(VARIABLE, "PGPASSWORD");

    static final String WAYS =
            "Give the password with --store-password-file FILE, in ~/.pgpass, or in " + VARIABLE + ".";

    private static final String FIELD = "((?:[^:\\\\]|\\\\.)*+)";
    private static final Pattern LINE = Pattern.compile(String.join(":", Collections.nCopies(5, FIELD)));

    private final Optional<Path> file;
    private final Map<String, String> environment;

    /** {@code file} holds it alone, on its first line. */
    public Password(Optional<Path> file, Map<String, String> environment) {
        this.file = file;
        this.environment = environment;
    }

    /** Empty if there is none. */
    String lookUp(PostgresUrl url) {
        if (file.isPresent()) return linesOf(file.get()).stream().findFirst().orElse("");
        for (String variable : VARIABLES) {
            String value = environment.getOrDefault(variable, "");
            if (!value.isEmpty()) return value;
        }
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        Path table = Path.of(environment.getOrDefault("PGPASSFILE", home + "/.pgpass"));
        if (!Files.isRegularFile(table)) return "";
        List<String> wanted = List.of(
                url.host().replaceAll("[\\[\\]]", ""), Integer.toString(url.port()), url.database(), url.user());
        for (String line : linesOf(table)) {
            Matcher fields = LINE.matcher(line);
            if (line.startsWith("#") || !fields.lookingAt()) continue;
            boolean fits = IntStream.range(0, wanted.size())
                    .allMatch(i -> fields.group(i + 1).equals("*")
                            || unescape(fields.group(i + 1)).equals(wanted.get(i)));
            if (fits) return unescape(fields.group(wanted.size() + 1));
        }
        return "";
    }

    private static String unescape(String field) {
        return field.replaceAll("\\\\(.)", "$1");
    }

    private static List<String> linesOf(Path file) {
        try {
            if (PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
                    .endsWith("---")) return Files.readAllLines(file);
        } catch (IOException unreadable) {
            String why = Files.notExists(file) ? "it does not exist" : "it is not a text file that this user may read";
            throw new StoreException("Cannot read the password file " + file + ": " + why + ". " + WAYS, unreadable);
        }
        throw new StoreException("The password file " + file + " is open to other users. Run chmod 600 on it.", null);
    }
}
