package sluice.controller.mail;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import sluice.core.state.Decision;
import sluice.model.config.ClusterConfig;

/**
 * Runs {@code MailProg -s SUBJECT RECIPIENT} for one mail at a time, in order, on a thread of its own and with a fresh
 * environment. Mail is not durable: what has not been sent when the daemon dies is lost.
 */
public final class Mailer implements AutoCloseable {
    private static final int MAX_WAITING = 10_000;
    private static final Duration TIME_LIMIT = Duration.ofSeconds(60);
    private static final List<String> USUAL_PROGRAMS = List.of("/bin/mail", "/usr/bin/mail");
    private static final System.Logger LOG = System.getLogger(Mailer.class.getName());

    private final Supplier<ClusterConfig> config;
    private final ThreadPoolExecutor sender = new ThreadPoolExecutor(
            0,
            1,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING),
            Thread.ofPlatform().daemon().name("mail").factory(),
            (_, _) -> LOG.log(
                    System.Logger.Level.WARNING, "A mail was dropped: " + MAX_WAITING + " are waiting for MailProg"));

    public Mailer(Supplier<ClusterConfig> config) {
        this.config = config;
    }

    public void post(Decision.Letter letter, Instant now) {
        Message.of(letter, config.get(), now).ifPresent(message -> sender.execute(() -> send(message)));
    }

    @Override
    public void close() {
        sender.shutdownNow();
    }

    private void send(Message message) {
        String program = config.get().mailProgram();
        if (program == null)
            program = USUAL_PROGRAMS.stream()
                    .filter(path -> Files.isExecutable(Path.of(path)))
                    .findFirst()
                    .orElse(null);
        if (program == null) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "No mail was sent: install mail(1), or set MailProg. It was: " + message.subject());
            return;
        }
        var command = new ProcessBuilder(program, "-s", message.subject(), message.recipient())
                .directory(new File("/"))
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        command.environment().clear();
        command.environment().put("PATH", "/usr/local/bin:/usr/bin:/bin");
        command.environment().putAll(message.variables());
        try {
            Process process = command.start();
            try {
                if (process.waitFor(TIME_LIMIT) && process.exitValue() == 0) return;
                LOG.log(
                        System.Logger.Level.WARNING,
                        program + " failed, or took over a minute, for: " + message.subject());
            } finally {
                process.destroyForcibly();
            }
        } catch (IOException cause) {
            LOG.log(System.Logger.Level.WARNING, "Cannot run MailProg: " + cause.getMessage());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
