package sluice.app.daemon;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.app.home.Home;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/**
 * The options of {@code sluice up}, which hands them on to the daemon.
 *
 * @param config absolute
 * @param detect forget the remembered slurm.conf
 */
public record UpOptions(@Nullable Path config, boolean detect, boolean foreground) {
    private static final String CONFIG = "--config";
    private static final String DETECT = "--detect";
    private static final String FOREGROUND = "--foreground";

    public static UpOptions parse(List<String> arguments) {
        Path config = null;
        for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
            String word = words.next();
            if (word.equals(CONFIG)) config = callersFile(words.hasNext() ? words.next() : "");
            else if (word.startsWith(CONFIG + "=")) config = callersFile(word.substring(CONFIG.length() + 1));
            else if (!word.equals(DETECT) && !word.equals(FOREGROUND))
                throw misuse("`sluice up` has no option " + Excerpt.of(word) + ".");
        }
        if (config != null && arguments.contains(DETECT)) throw misuse("--config and --detect exclude each other.");
        return new UpOptions(config, arguments.contains(DETECT), arguments.contains(FOREGROUND));
    }

    /** For a detached daemon. */
    public List<String> arguments() {
        if (config != null) return List.of(CONFIG + "=" + config);
        return detect ? List.of(DETECT) : List.of();
    }

    /** The file that was given, else the one that the cluster last started with. Empty for detection. */
    public Optional<Path> configFile(Home home) throws IOException {
        if (config != null || detect) return Optional.ofNullable(config);
        return Home.readLine(home.configPointer()).map(Path::of);
    }

    private static Path callersFile(String name) {
        if (name.isEmpty()) throw misuse("--config needs the path of a slurm.conf.");
        return Path.of(System.getProperty("sluice.directory", "")).resolve(name).toAbsolutePath();
    }

    private static Refused misuse(String cause) {
        return new Refused(Code.BAD_VALUE, cause, "Write: sluice up [--config FILE | --detect] [--foreground]");
    }
}
