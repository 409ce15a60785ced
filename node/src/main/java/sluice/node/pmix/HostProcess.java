package sluice.node.pmix;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Text;
import sluice.node.user.Owner;
import sluice.pmi.pmix.Host;
import sluice.pmi.pmix.Message;
import sluice.pmi.pmix.Wire;

/** A running {@link Host} and the connection to it. One thread receives; any may call the rest. */
final class HostProcess {
    private static final int MAX_ERRORS_BYTES = 1 << 20;
    private static final Duration START_PATIENCE = Duration.ofSeconds(30);
    private static final Duration DEATH_PATIENCE = Duration.ofSeconds(2);

    /** Counting probes and not time spares a host on a machine that was asleep. */
    static final int MAX_UNANSWERED_PROBES = 10;

    private static final List<String> JAVA_OPTIONS = List.of(
            "-Xshare:auto",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-Xms4m",
            "-Xmn2m",
            "-Xmx2g",
            "-XX:-CreateCoredumpOnCrash",
            "--enable-native-access=ALL-UNNAMED");

    /** Keys stay in the host's memory, and hwloc does not probe X displays. */
    private static final Map<String, String> SETTINGS = Map.of("PMIX_MCA_gds", "hash", "HWLOC_COMPONENTS", "-gl");

    /** All that another user's host gets of the daemon's environment. */
    private static final List<String> PASSED_ON = List.of("LD_LIBRARY_PATH", "LC_ALL");

    private final HostFolder folder;
    private final Wire wire;
    private final Optional<ProcessHandle> process;
    private final AtomicInteger unansweredProbes = new AtomicInteger();

    /** {@code socket} is a path to the one in the folder. That it answers shows that the recorded pid is still the host's. */
    HostProcess(HostFolder folder, Path socket) throws IOException {
        this.folder = folder;
        int uid = Owner.of(folder.work()).uid();
        process =
                ProcessHandle.of(Long.parseLong(Files.readString(folder.pid()))).filter(host -> belongsTo(uid, host));
        wire = new Wire(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    }

    /** Starts a host in an empty folder, and returns once it can be connected to. */
    static void start(HostFolder folder, Owner owner, String library, String hostName) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JAVA_OPTIONS);
        command.addAll(List.of("-cp", classPath(), Host.class.getName(), library, hostName));
        var builder = folder.owners()
                .process(owner, command)
                .directory(folder.path().toFile())
                .redirectError(folder.errors().toFile());
        for (String name : PASSED_ON) builder.environment().computeIfAbsent(name, System::getenv);
        // The daemon may itself be running under a launcher.
        builder.environment().keySet().removeIf(name -> name.startsWith("PMIX_") || name.startsWith("SLURM_"));
        builder.environment().putAll(SETTINGS);
        Process started = builder.start();
        started.getOutputStream().close();
        var ready =
                new CompletableFuture<Boolean>().completeOnTimeout(false, START_PATIENCE.toSeconds(), TimeUnit.SECONDS);
        CompletableFuture<Void> settled = ready.thenAccept(isReady -> {
            if (!isReady) started.destroyForcibly();
        });
        try (BufferedReader output = started.inputReader()) {
            Files.writeString(folder.pid(), Long.toString(started.pid()));
            ready.complete(output.lines().anyMatch(Host.READY::equals));
        } finally {
            ready.complete(false);
            settled.join();
        }
        if (!ready.join()) throw new IOException("could not start" + lastWords(folder));
        folder.secureSocket();
    }

    HostFolder folder() {
        return folder;
    }

    void send(Message message) {
        wire.send(message);
    }

    /** Null once the host is gone or let go. */
    @Nullable
    Message receive() {
        while (true) {
            Message message = wire.receive();
            unansweredProbes.set(message == null ? unansweredProbes.get() : 0);
            if (!(message instanceof Message.Ping)) return message;
        }
    }

    /** Never blocks. A host that has ignored too many is cut off. */
    void probe() {
        int unanswered = unansweredProbes.incrementAndGet();
        if (unanswered == 1) Thread.startVirtualThread(() -> wire.send(new Message.Ping()));
        if (unanswered > MAX_UNANSWERED_PROBES) wire.close();
    }

    /** Why there is nothing more to receive. */
    String fate() {
        if (unansweredProbes.get() > MAX_UNANSWERED_PROBES) return "stopped answering, and was killed";
        return "died" + lastWords(folder);
    }

    /** If it serves a step, it carries on. */
    void letGo() {
        wire.close();
    }

    /** Kills it, and removes its files. */
    void discard() {
        process.ifPresent(host -> {
            host.destroyForcibly();
            host.onExit()
                    .completeOnTimeout(host, DEATH_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
        });
        wire.close();
        folder.remove();
    }

    /** Its owner could keep the socket open elsewhere until the host's id had passed to somebody else's process. */
    private static boolean belongsTo(int uid, ProcessHandle process) {
        try {
            return Owner.of(Path.of("/proc/" + process.pid())).uid() == uid;
        } catch (IOException gone) {
            return false;
        }
    }

    private static String lastWords(HostFolder folder) {
        try (InputStream errors = Files.newInputStream(folder.errors())) {
            return Text.decode(errors.readNBytes(MAX_ERRORS_BYTES))
                    .lines()
                    .filter(line -> !line.isBlank())
                    .reduce((_, later) -> later)
                    .map(line -> ": " + line.strip())
                    .orElse("");
        } catch (IOException gone) {
            return "";
        }
    }

    private static String classPath() {
        try {
            return Path.of(Host.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
