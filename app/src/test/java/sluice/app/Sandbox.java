package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.model.text.Text;

/**
 * A temporary folder in which bash scripts run, each in a session of its own and with cases/lib.sh loaded. Closing it
 * ends every process that they left, and deletes it.
 */
public final class Sandbox implements AutoCloseable {
    /** The built distribution, which Maven names. */
    public static final Path DIST =
            Path.of(System.getProperty("sluice.dist", "target/dist")).toAbsolutePath();

    public static final Path CASES = Path.of("src/test/cases").toAbsolutePath();

    /** Marks our processes, wherever they end up in the process tree. */
    private static final String MARK = "SANDBOX";

    /** Settings of whatever cluster the tests themselves may be running on. */
    private static final Pattern FOREIGN =
            Pattern.compile("(SLUICE|SLURM|SBATCH|SRUN|SALLOC|SQUEUE|SINFO|SACCT|SCANCEL)D?_.*");

    private final Path root;
    private final Map<String, String> environment = new ConcurrentHashMap<>();

    public record Result(int status, String out, String err) {}

    /** A script that was started. */
    public record Running(Process process, Path out, Path err) {
        public String outSoFar() {
            return read(out);
        }

        public String errSoFar() {
            return read(err);
        }

        public Result finish() {
            boolean ended = unchecked(() -> process.waitFor(Await.PATIENCE));
            if (!ended) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                throw new AssertionError("The script did not end. It printed:\n" + outSoFar() + errSoFar());
            }
            return new Result(process.exitValue(), outSoFar(), errSoFar());
        }
    }

    public Sandbox() {
        root = unchecked(() -> Files.createTempDirectory("sluice-test-").toRealPath());
        unchecked(() -> Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x")));
        unchecked(() -> Files.createDirectory(root.resolve("output")));
        unchecked(() -> Files.createDirectory(directory()));
        environment.put(MARK, root.toString());
    }

    public Path root() {
        return root;
    }

    /** Where scripts start. */
    public Path directory() {
        return root.resolve("work");
    }

    /** Sets a variable for the scripts to come. */
    public void export(String name, String value) {
        environment.put(name, value);
    }

    public Running start(String script) {
        return startIn(directory(), script);
    }

    public Running startIn(Path directory, String script) {
        return unchecked(() -> {
            Path out = Files.createTempFile(root.resolve("output"), "", ".out");
            Path err = Files.createTempFile(root.resolve("output"), "", ".err");
            // Through a file, since the JVM would encode an argument in whatever locale it was started with.
            Path file = Files.writeString(Files.createTempFile(root.resolve("output"), "", ".sh"), script);
            var builder = new ProcessBuilder(
                            "setsid",
                            "bash",
                            "-c",
                            "exec bash -c \"$(cat \"$1\" \"$2\")\" case",
                            "-",
                            CASES.resolve("lib.sh").toString(),
                            file.toString())
                    .directory(directory.toFile())
                    .redirectInput(Path.of("/dev/null").toFile())
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(out.toFile()))
                    .redirectError(ProcessBuilder.Redirect.appendTo(err.toFile()));
            builder.environment().keySet().removeIf(FOREIGN.asMatchPredicate());
            builder.environment().putAll(environment);
            return new Running(builder.start(), out, err);
        });
    }

    public Result run(String script) {
        return start(script).finish();
    }

    /** What a script prints, less the last line's end. It must succeed. */
    public String output(String script) {
        Result result = run(script);
        assertEquals(0, result.status(), () -> script + "\n" + result.out() + result.err());
        return result.out().stripTrailing();
    }

    /** Those that inherited our mark, and those that run a program of ours with an environment of their own. */
    public List<ProcessHandle> processes() {
        String mark = MARK + "=" + root + "\0";
        return ProcessHandle.allProcesses()
                .filter(process -> environmentOf(process).contains(mark)
                        || process.info().command().orElse("").startsWith(root + "/"))
                .toList();
    }

    /** As a power cut would: all are stopped first, so that none sees another die. */
    public void killEverything() {
        Await.until("no process is left", () -> {
            List<ProcessHandle> left = processes().stream()
                    .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                    .distinct()
                    .toList();
            if (left.isEmpty()) return true;
            run("kill -STOP " + left.stream().map(process -> "" + process.pid()).collect(Collectors.joining(" ")));
            left.forEach(ProcessHandle::destroyForcibly);
            return false;
        });
    }

    @Override
    public void close() {
        killEverything();
        unchecked(() -> new ProcessBuilder("rm", "-rf", root.toString()).start().waitFor());
    }

    public static boolean hasProgram(String name) {
        return Text.split(System.getenv("PATH"), ':').stream()
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, name)));
    }

    public static String read(Path file) {
        return Text.decode(unchecked(() -> Files.readAllBytes(file)));
    }

    private static String environmentOf(ProcessHandle process) {
        try {
            return Text.decode(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/environ")));
        } catch (IOException goneOrNotOurs) {
            return "";
        }
    }

    public static <T> T unchecked(Callable<T> action) {
        try {
            return action.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
