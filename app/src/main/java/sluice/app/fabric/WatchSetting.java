package sluice.app.fabric;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sluice.app.daemon.Arguments;
import sluice.app.home.Home;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/**
 * How {@code sluice up} was asked to watch the fabric. The home remembers it, as the options themselves, one a line.
 *
 * @param hosts the map's absolute path
 */
public record WatchSetting(boolean on, Optional<String> hosts, Optional<String> adapter, boolean everyLinkCounts) {
    public static final String SYNOPSIS =
            "[--fabric [--fabric-hosts MAP] [--fabric-adapter NAME] [--fabric-drain WHEN] | --no-fabric]";

    private static final List<String> OPTIONS =
            List.of("--fabric", "--fabric-hosts", "--fabric-adapter", "--fabric-drain");

    /** What the arguments ask for, or else what the home remembers. Refuses a map that is given and is bad. */
    public static WatchSetting of(Home home, Arguments arguments) throws IOException {
        if (!arguments.has("--no-fabric") && !isAskedFor(arguments)) return of(home);
        OPTIONS.forEach(option -> arguments.exclude(option, "--no-fabric"));
        WatchSetting setting = parse(arguments);
        var _ = FabricFiles.names(setting.hosts());
        return setting;
    }

    public static WatchSetting of(Home home) throws IOException {
        List<String> words = Files.exists(file(home)) ? Files.readAllLines(file(home)) : List.of();
        return parse(new Arguments("sluice up " + SYNOPSIS, words));
    }

    public static boolean isAskedFor(Arguments arguments) {
        return OPTIONS.stream().anyMatch(arguments::has);
    }

    void rememberIn(Home home) throws IOException {
        var words = new ArrayList<>(List.of("--fabric-drain=" + (everyLinkCounts ? "any" : "all")));
        hosts.ifPresent(path -> words.add("--fabric-hosts=" + path));
        adapter.ifPresent(name -> words.add("--fabric-adapter=" + name));
        if (on) Home.replaceLine(file(home), String.join("\n", words));
        else Files.deleteIfExists(file(home));
    }

    private static WatchSetting parse(Arguments arguments) {
        String when = arguments.value("--fabric-drain").orElse("all");
        if (!List.of("any", "all").contains(when)) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "--fabric-drain cannot be " + Excerpt.of(when) + ".",
                    "Write `all` to drain a host when all its links are dead, or `any` when one is.");
        }
        return new WatchSetting(
                isAskedFor(arguments),
                arguments
                        .value("--fabric-hosts")
                        .map(name -> Home.callersFile(name).toString()),
                arguments.value("--fabric-adapter"),
                when.equals("any"));
    }

    private static Path file(Home home) {
        return home.folder().resolve("fabric-watch");
    }
}
