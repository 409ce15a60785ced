package sluice.app.daemon;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sluice.app.fabric.WatchSetting;
import sluice.app.failover.StoreChoice;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.app.home.Sharing;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.wire.link.Endpoint;

/** The options of {@code sluice up}, which hands them on to the daemon. What they leave out is as the home remembers. */
public final class UpOptions {
    private static final String SYNOPSIS = "sluice up [--config FILE | --detect] [--shared] [--listen HOST:PORT |"
            + " --no-listen] [--name NAME] [--submit-only | --run-jobs] " + StoreChoice.SYNOPSIS + " "
            + WatchSetting.SYNOPSIS + " [--foreground]";

    /** Controllers that share a store reach each other through a port, even on one machine. */
    private static final Endpoint LOOPBACK = new Endpoint("127.0.0.1", 0);

    private final List<String> words;
    private final Arguments arguments;

    private UpOptions(List<String> words) {
        this.words = words;
        this.arguments = new Arguments(SYNOPSIS, words);
    }

    public static UpOptions parse(List<String> words) {
        var options = new UpOptions(words);
        options.arguments.operands(0);
        options.arguments.exclude("--config", "--detect");
        options.arguments.exclude("--listen", "--no-listen");
        options.arguments.exclude("--submit-only", "--run-jobs");
        return options;
    }

    public boolean foreground() {
        return arguments.has("--foreground");
    }

    public boolean namesConfig() {
        return arguments.has("--config");
    }

    /** Whether it says which configuration, rather than leave that to the home. */
    public boolean choosesConfig() {
        return namesConfig() || arguments.has("--detect");
    }

    /** {@code sluice up} makes the home remember it before the daemon starts. */
    public StoreChoice store(Home home) throws IOException {
        return StoreChoice.of(home, arguments);
    }

    public WatchSetting fabric(Home home) throws IOException {
        return WatchSetting.of(home, arguments);
    }

    public boolean asksForFabric() {
        return WatchSetting.isAskedFor(arguments);
    }

    /** Whether it asks for nothing but what the home remembers. */
    public boolean isPlain() {
        return words.stream().allMatch("--foreground"::equals);
    }

    /** For a detached daemon, which starts in another directory. Of two like options, the last counts. */
    public List<String> arguments() {
        Stream<String> files = Stream.of("--config", "--fabric-hosts")
                .flatMap(option -> arguments.value(option).stream().map(name -> option + "=" + Home.callersFile(name)));
        return Stream.concat(words.stream(), files).toList();
    }

    /** The file that was given, else the one that the cluster last started with. Empty for detection. */
    public Optional<Path> configFile(Home home) throws IOException {
        if (choosesConfig()) return arguments.value("--config").map(Home::callersFile);
        return Home.readLine(home.configPointer()).map(Path::of);
    }

    public boolean shared(Home home) throws IOException {
        if (arguments.has("--shared")) Sharing.requireRoot();
        return arguments.has("--shared") || home.isShared();
    }

    public Role role(Home home) throws IOException {
        return switch (Role.of(home)) {
            case Role.Head head -> changed(head, store(home).url().isPresent());
            case Role.Joined joined when isPlain() -> joined;
            case Role.Joined joined ->
                throw new Refused(
                        Code.BAD_VALUE,
                        "This machine is the " + joined.summary() + ", and takes its settings from there.",
                        "Run `sluice up` without options, or `sluice leave` first.");
        };
    }

    private Role.Head changed(Role.Head old, boolean sharesStore) {
        Endpoint listen = arguments.value("--listen").map(Endpoint::parse).orElse(old.listen());
        if (arguments.has("--no-listen")) listen = null;
        if (listen == null && sharesStore) listen = LOOPBACK;
        // Members know only the port that was taken the first time.
        if (listen != null && listen.port() == 0 && old.listen() != null)
            listen = new Endpoint(listen.host(), old.listen().port());
        var head = new Role.Head(
                listen,
                arguments.name("--name").orElse(old.name()),
                arguments.has("--submit-only") || (old.submitOnly() && !arguments.has("--run-jobs")));
        if (head.submitOnly() && head.listen() == null)
            throw arguments.misuse("With --submit-only and no --listen, no machine could run a job.");
        return head;
    }
}
