package sluice.node.pmix;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import sluice.model.text.Text;

/** Which libpmix this machine's hosts load. The daemon never does. Safe across threads. */
public final class Libpmix {
    private static final String SETTING = "SLUICE_LIBPMIX";
    private static final String USUAL_NAME = "libpmix.so.2";
    private static final Path LOADER_CACHE = Path.of("/etc/ld.so.cache");

    private final String named;
    private final List<String> searchPath;
    private volatile boolean seen;

    /** {@code environment} is the daemon's. */
    public Libpmix(Map<String, String> environment) {
        named = environment.getOrDefault(SETTING, "");
        searchPath = Text.split(environment.getOrDefault("LD_LIBRARY_PATH", ""), ':');
    }

    /** As the dynamic loader takes it. */
    public String name() {
        return named.isEmpty() ? USUAL_NAME : named;
    }

    /** It may have been installed since the last call. */
    public boolean isInstalled() {
        if (!seen)
            seen = named.isEmpty() ? isOnLoaderPath() : named.startsWith("/") && Files.isRegularFile(Path.of(named));
        return seen;
    }

    String whyMissing(String node) {
        String cause = named.isEmpty() ? node + " has no libpmix" : node + " has no libpmix at " + named;
        return "PMIx cannot be served: " + cause + ". Install it with `apt-get install libpmix2`, or set " + SETTING
                + " to its full path for `sluice up`. With --mpi=none each task runs on its own.";
    }

    private boolean isOnLoaderPath() {
        if (searchPath.stream().anyMatch(folder -> Files.exists(Path.of(folder, USUAL_NAME)))) return true;
        try {
            return Files.readString(LOADER_CACHE, StandardCharsets.ISO_8859_1).contains(USUAL_NAME);
        } catch (IOException noCache) {
            return false;
        }
    }
}
