package sluice.fabric.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sluice.model.text.Text;

/**
 * A private ibsim, and programs attached to it. Opening one skips the test where the simulator or its tools are missing. Closing it
 * ends every process that it started. Nodes have the names that make-net gives them: n1, leaf2, spine1.
 */
public final class Simulator implements AutoCloseable {
    private static final Path TOOLS = tools();
    private static final long PATIENCE_SECONDS = 150;

    private final Path folder;
    private final String socket = "sluice-" + UUID.randomUUID();
    private final List<Process> processes = new ArrayList<>();
    private final Running ibsim;
    private int commands;

    public record Result(int status, String output) {}

    /** A program whose output and errors go to one file. */
    public record Running(Process process, Path log) {
        public String output() {
            try {
                return new String(Files.readAllBytes(log), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** Waits until it has said something so many times. */
        public void awaitOutput(String text, int times) {
            Await.until(text + " in " + log, () -> {
                boolean alive = process.isAlive();
                if (output().split(Pattern.quote(text), -1).length > times) return true;
                assertTrue(alive, () -> "ended without saying '" + text + "': " + output());
                return false;
            });
        }

        public Result await() {
            int status = process.onExit()
                    .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join()
                    .exitValue();
            return new Result(status, output());
        }

        /** With SIGTERM. */
        public Result stop() {
            process.toHandle().destroy();
            return await();
        }
    }

    /** Takes the text of a net file, or of ibnetdiscover's output. */
    public Simulator(Path folder, String net) throws IOException {
        for (String program : List.of("ibsim", "ibsim-run", "ibnetdiscover", "python3")) assumeInstalled(program);
        this.folder = folder;
        Path file = Files.writeString(folder.resolve(socket + ".net"), net);
        var command = new ArrayList<>(List.of("stdbuf", "-oL", "ibsim", "-s"));
        String firstLine = net.lines().findFirst().orElse("");
        if (firstLine.startsWith("# ibsim flags:"))
            command.addAll(Text.split(firstLine.substring(firstLine.indexOf(':') + 1), ' '));
        command.add(file.toString());
        ibsim = launch("", command);
        ibsim.awaitOutput("Network simulator ready", 1);
        console();
    }

    /** The net file that make-net prints for a shape such as "fat-tree 6 3 6". */
    public static String net(String shape) throws IOException {
        assumeInstalled("python3");
        var command = new ArrayList<>(List.of(TOOLS.resolve("make-net").toString()));
        command.addAll(Text.split(shape, ' '));
        return new String(new ProcessBuilder(command).start().getInputStream().readAllBytes(), UTF_8);
    }

    public static void assumeInstalled(String program) {
        assumeTrue(
                Text.split(path(), ':').stream().anyMatch(each -> Files.isExecutable(Path.of(each, program))),
                program + " is not installed");
    }

    /** Gives commands such as {@code Unlink "leaf1"[7]}, and returns when they have been carried out. */
    public void console(String... lines) throws IOException {
        String marker = "done-" + ++commands + ".";
        Writer input = ibsim.process().outputWriter(UTF_8);
        for (String line : lines) input.write(line + "\n");
        input.write("Dump \"" + marker + "\"\n"); // It complains that there is no such node.
        input.flush();
        ibsim.awaitOutput(marker, 1);
    }

    /** Starts a program whose InfiniBand port is that of a node; with "", of the first in the file. */
    public Running start(String node, String... command) throws IOException {
        return launch(
                node, Stream.concat(Stream.of("ibsim-run"), Stream.of(command)).toList());
    }

    public Result run(String node, String... command) throws IOException {
        return start(node, command).await();
    }

    /** Starts a class of the tests' own class path in a JVM of its own, since a process has one attachment. */
    public Running startJava(String node, Class<?> main, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return start(node, command.toArray(String[]::new));
    }

    /** The judge of a managed fabric. Its status is 0 if all is sound. */
    public Result checkRoutes(int hosts) throws IOException {
        return launch("", List.of(TOOLS.resolve("check-routes").toString(), "--hosts", Integer.toString(hosts)))
                .await();
    }

    @Override
    public void close() {
        for (Process process : processes.reversed()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }

    private Running launch(String node, List<String> command) throws IOException {
        Path log = Files.createTempFile(folder, "output", ".log");
        // Through env, which looks for the program on the child's PATH.
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("env"), command.stream()).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeAll(List.of("IBSIM_SERVER_NAME", "SIM_HOST", "SIM_SET_ISSM", "LD_PRELOAD"));
        environment.putAll(Map.of("IBSIM_SOCKNAME", socket, "PATH", path()));
        for (String name : List.of("OSM_CACHE_DIR", "OSM_TMP_DIR")) environment.put(name, folder.toString());
        environment.put("SLUICE_HOME", folder.resolve("home").toString());
        if (!node.isEmpty()) environment.put("SIM_HOST", node);
        Process process = builder.start();
        processes.add(process);
        return new Running(process, log);
    }

    private static String path() {
        return System.getenv().getOrDefault("PATH", "/usr/bin:/bin") + ":/usr/sbin";
    }

    private static Path tools() {
        Path folder = Path.of("").toAbsolutePath();
        while (!Files.isDirectory(folder.resolve("fabric/src/test/tools"))) folder = folder.getParent();
        return folder.resolve("fabric/src/test/tools");
    }
}
