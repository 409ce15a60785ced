package sluice.node.launch;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sluice.model.blob.Blob;
import sluice.model.text.Bytes;
import sluice.model.text.Text;
import sluice.model.user.User;

/**
 * The variables that the owner of this daemon has after logging in. Asking a login shell is slow, so the answer serves for a
 * while. Safe across threads.
 */
final class LoginEnvironment {
    private static final System.Logger LOG = System.getLogger(LoginEnvironment.class.getName());
    private static final Duration FRESH_FOR = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** Comes after whatever the profiles print. */
    private static final String MARKER = "SLUICE-VARIABLES-FOLLOW:";

    private static final String ASK = """
            entry=$(getent passwd "$(id -u)") && [ -x "${entry##*:}" ] && SHELL=${entry##*:}
            cd; exec "$SHELL" -l -c 'printf %%s %s; /usr/bin/env -0' >"$1"
            """.formatted(MARKER);

    private final Path answerFile;
    private Map<String, String> variables = Map.of();
    private long askedAtNanos;

    LoginEnvironment(Path spool) {
        answerFile = spool.resolve("login-environment");
    }

    synchronized Map<String, String> of(User owner) {
        if (variables.isEmpty() || System.nanoTime() - askedAtNanos > FRESH_FOR.toNanos()) {
            variables = ask(owner);
            askedAtNanos = System.nanoTime();
        }
        return variables;
    }

    private Map<String, String> ask(User owner) {
        Map<String, String> found = new LinkedHashMap<>();
        found.put("HOME", Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home", "/")));
        found.put("USER", owner.name());
        found.put("LOGNAME", owner.name());
        found.put("SHELL", "/bin/sh");
        found.put("PATH", CommandPath.USUAL);
        try {
            String answer = runLoginShell(found);
            int marker = answer.lastIndexOf(MARKER);
            if (marker >= 0) found.putAll(Blob.environmentOf(Bytes.of(answer.substring(marker + MARKER.length()))));
        } catch (IOException failure) {
            LOG.log(Level.WARNING, "Jobs get a minimal login environment: " + failure.getMessage());
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
        List.of("PWD", "OLDPWD", "SHLVL", "_").forEach(found::remove);
        return Collections.unmodifiableMap(found);
    }

    /** The answer goes to a file, since an agent that a profile starts would keep a pipe open. */
    private String runLoginShell(Map<String, String> start) throws IOException, InterruptedException {
        var builder = new ProcessBuilder("/bin/sh", "-c", ASK, "sh", answerFile.toString())
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().putAll(start);
        Process shell = builder.start();
        try {
            if (!shell.waitFor(PATIENCE))
                throw new IOException("the login shell took over " + PATIENCE.toSeconds() + " s");
            return Text.decode(Files.readAllBytes(answerFile));
        } finally {
            if (shell.isAlive()) shell.descendants().forEach(ProcessHandle::destroyForcibly);
            shell.destroyForcibly();
            Files.deleteIfExists(answerFile);
        }
    }
}
