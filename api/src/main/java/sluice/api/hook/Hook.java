package sluice.api.hook;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sluice.model.text.Text;

/**
 * One run of a site's program, as the daemon's user, in {@code /} and in a session of its own. It has a standard PATH,
 * the given variables and no others.
 *
 * @param name the key that names it, for messages
 * @param command the program's path and its arguments
 * @param limit when its whole process group is killed
 */
public record Hook(String name, List<String> command, Map<String, String> variables, Duration limit) {
    public static final String SEARCH_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    private static final System.Logger LOG = System.getLogger(Hook.class.getName());
    private static final File NOTHING = new File("/dev/null");
    private static final Duration LISTENING_PAUSE = Duration.ofMillis(50);
    private static final Duration KILL_PATIENCE = Duration.ofSeconds(5);
    private static final int KEPT_OUTPUT_CHARS = 2000;

    /** The JDK cannot start a session. Without setsid(1), only the processes that are still descendants can be killed. */
    private static final List<String> NEW_SESSION = Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(path -> Files.isExecutable(Path.of(path)))
            .limit(1)
            .toList();

    /** Runs the programs that the patterns stand for, one after the other, until one fails. Otherwise as {@link #run}. */
    public static Optional<String> runAll(
            String name, List<String> patterns, Map<String, String> variables, Duration limit)
            throws InterruptedException {
        for (String program : programs(patterns)) {
            Optional<String> failure = new Hook(name, List.of(program), variables, limit).run();
            if (failure.isPresent()) return failure;
        }
        return Optional.empty();
    }

    /** As in Slurm, the matches of a pattern run in reverse alphabetical order. */
    public static List<String> programs(List<String> patterns) {
        return patterns.stream()
                .flatMap(pattern -> Wildcards.expand(pattern).reversed().stream())
                .toList();
    }

    /** Why the file cannot be run, as the end of a sentence. */
    public static Optional<String> obstacle(String program) {
        if (!program.startsWith("/")) return Optional.of("is not an absolute path");
        Path file = Path.of(program);
        if (!Files.exists(file)) return Optional.of("does not exist");
        return Files.isRegularFile(file) && Files.isExecutable(file)
                ? Optional.empty()
                : Optional.of("is not executable");
    }

    /**
     * Waits for the program, so it needs a thread of its own; an interrupt kills the program. Returns what went wrong, as
     * in {@code Prolog /etc/p exited with 1}, which it has logged with the end of the program's output.
     */
    public Optional<String> run() throws InterruptedException {
        var output = new StringBuilder();
        Optional<String> problem = obstacle(command.getFirst());
        try {
            if (problem.isEmpty()) problem = await(start(), output);
        } catch (IOException failure) {
            problem = Optional.of("could not be run: " + failure.getMessage());
        }
        Optional<String> failure = problem.map(what -> name + " " + command.getFirst() + " " + what);
        String said = output.isEmpty()
                ? ""
                : ". It said: " + output.toString().strip().replaceAll("\\p{Cntrl}+", " ");
        failure.ifPresent(what -> LOG.log(System.Logger.Level.WARNING, what + said));
        return failure;
    }

    private Process start() throws IOException {
        var builder = new ProcessBuilder(
                        Stream.concat(NEW_SESSION.stream(), command.stream()).toList())
                .directory(new File("/"))
                .redirectInput(NOTHING)
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().put("PATH", SEARCH_PATH);
        variables.forEach((variable, value) -> builder.environment().put(variable, value.replace("\0", "")));
        return builder.start();
    }

    private Optional<String> await(Process process, StringBuilder output) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        // Never a blocking read: a process that the program left in the background may hold the pipe for ever.
        try (InputStream pipe = process.getInputStream()) {
            while (true) {
                boolean ended = process.waitFor(pipe.available() > 0 ? Duration.ZERO : LISTENING_PAUSE);
                output.append(Text.decode(pipe.readNBytes(pipe.available())));
                output.delete(0, Math.max(0, output.length() - KEPT_OUTPUT_CHARS));
                if (ended)
                    return process.exitValue() == 0
                            ? Optional.empty()
                            : Optional.of("exited with " + process.exitValue());
                if (System.nanoTime() - deadline >= 0)
                    return Optional.of("was killed after " + limit.toSeconds() + " s");
            }
        } finally {
            if (process.isAlive()) kill(process);
        }
    }

    private static void kill(Process process) throws IOException, InterruptedException {
        List<ProcessHandle> descendants = process.descendants().toList();
        try {
            if (NEW_SESSION.isEmpty()) return;
            new ProcessBuilder("/bin/sh", "-c", "kill -s KILL -- -" + process.pid())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .waitFor(KILL_PATIENCE);
        } finally {
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
