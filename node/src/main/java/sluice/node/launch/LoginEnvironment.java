package sluice.node.launch;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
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
import sluice.node.user.Owner;
import sluice.node.user.Owners;
import sluice.node.user.Recent;

/**
 * The variables that a user has after logging in. The profiles run as that user. Asking a login shell is slow, so the answer
 * serves for a while. Safe across threads.
 */
final class LoginEnvironment {
    private static final System.Logger LOG = System.getLogger(LoginEnvironment.class.getName());
    private static final Duration FRESH_FOR = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(5);

    /** Comes after whatever the profiles print. */
    private static final String MARKER = "SLUICE-VARIABLES-FOLLOW:";

    /** An account that cannot log in, with nologin for its shell, still has a profile for sh. */
    private static final String ASK = """
            if entry=$(getent passwd "$(id -u)"); then
              case ${entry##*:} in */nologin | */false) ;; *) [ -x "${entry##*:}" ] && SHELL=${entry##*:} ;; esac
              entry=${entry%%:*}
            fi
            export HOME="${HOME:-${entry##*:}}"
            cd; exec "$SHELL" -l -c 'printf %%s %s; /usr/bin/env -0'
            """.formatted(MARKER);

    private record Login(Owner owner, String name) {}

    private final Owners owners;
    private final Recent<Login, Map<String, String>> answers =
            new Recent<>(FRESH_FOR, PATIENCE.multipliedBy(2), this::ask);

    LoginEnvironment(Owners owners) {
        this.owners = owners;
    }

    Map<String, String> of(Owner owner, String name) throws IOException {
        return answers.get(new Login(owner, name), "The login shell of " + name);
    }

    private Map<String, String> ask(Login login) {
        Map<String, String> found = new LinkedHashMap<>();
        if (!login.owner().other())
            found.put("HOME", Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home", "/")));
        found.put("USER", login.name());
        found.put("LOGNAME", login.name());
        found.put("SHELL", "/bin/sh");
        found.put("PATH", CommandPath.USUAL);
        try {
            String answer = runLoginShell(login.owner(), found);
            int marker = answer.lastIndexOf(MARKER);
            if (marker >= 0) found.putAll(Blob.environmentOf(Bytes.of(answer.substring(marker + MARKER.length()))));
        } catch (IOException failure) {
            LOG.log(
                    Level.WARNING,
                    "Jobs of " + login.name() + " get a minimal login environment: " + failure.getMessage());
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
        List.of("PWD", "OLDPWD", "SHLVL", "_").forEach(found::remove);
        return Collections.unmodifiableMap(found);
    }

    private String runLoginShell(Owner owner, Map<String, String> start) throws IOException, InterruptedException {
        ProcessBuilder builder = owners.process(owner, List.of("/bin/sh", "-c", ASK))
                .directory(Path.of("/").toFile())
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().putAll(start);
        Process shell = builder.start();
        try (InputStream output = shell.getInputStream()) {
            return Text.decode(readUntilExit(shell, output));
        } finally {
            if (shell.isAlive()) shell.descendants().forEach(ProcessHandle::destroyForcibly);
            shell.destroyForcibly();
        }
    }

    /** Never waits in a read, since an agent that a profile starts would keep the pipe open. */
    private static byte[] readUntilExit(Process shell, InputStream output) throws IOException, InterruptedException {
        var answer = new ByteArrayOutputStream();
        long start = System.nanoTime();
        for (boolean exited = false; !exited; ) {
            if (System.nanoTime() - start > PATIENCE.toNanos())
                throw new IOException("the login shell took over " + PATIENCE.toSeconds() + " s");
            exited = shell.waitFor(LOOK_AGAIN);
            answer.write(output.readNBytes(output.available()));
            if (answer.size() > Blob.MAX_BYTES) throw new IOException("the login shell printed too much");
        }
        return answer.toByteArray();
    }
}
