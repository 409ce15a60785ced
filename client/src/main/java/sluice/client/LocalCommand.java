package sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks {@code sluice dashboard --json} for the local cluster, so that the rules for finding a home are kept in one place. */
record LocalCommand(@Nullable Path given, Map<String, String> variables) implements Supplier<Endpoint> {
    /** In a checkout, the command first builds Sluice. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final int MAX_BYTES = 1 << 20;

    @Override
    public Endpoint get() {
        Path command = given != null ? given : find();
        var builder =
                new ProcessBuilder(command.toString(), "dashboard", "--json").redirectInput(new File("/dev/null"));
        builder.environment().putAll(variables);
        try {
            Json reply = Json.parse(outputOf(builder.start(), command));
            return new Endpoint(
                    Endpoint.checked(URI.create(reply.text("url"))),
                    reply.text("token"),
                    reply.optionalText("certificate").orElse(null));
        } catch (IOException | ExecutionException | TimeoutException failure) {
            throw new SluiceException(
                    SluiceException.UNREACHABLE, null, "Could not run " + command + ": " + failure, failure);
        } catch (InterruptedException interrupted) {
            throw SluiceException.interrupted(interrupted);
        }
    }

    private static String outputOf(Process process, Path command)
            throws InterruptedException, ExecutionException, TimeoutException {
        try {
            CompletableFuture<String> output = read(process.getInputStream());
            CompletableFuture<String> errors = read(process.getErrorStream());
            CompletableFuture.allOf(process.onExit(), output, errors).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            if (process.exitValue() == 0) return output.get();
            throw new SluiceException(
                    SluiceException.UNREACHABLE,
                    command + " dashboard failed: " + errors.get().strip());
        } finally {
            process.destroy();
        }
    }

    private static CompletableFuture<String> read(InputStream stream) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (stream) {
                        return new String(stream.readNBytes(MAX_BYTES), UTF_8);
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure);
                    }
                },
                Threads.POOL);
    }

    private static Path find() {
        Stream<Path> onPath = Arrays.stream(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, "sluice"));
        return Stream.concat(onPath, besideThisJar())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(() -> new SluiceException(
                        SluiceException.UNREACHABLE,
                        "The command sluice is not on the PATH. Add its folder, or name it with"
                                + " SluiceClient.builder().command(...)."));
    }

    private static Stream<Path> besideThisJar() {
        CodeSource source = LocalCommand.class.getProtectionDomain().getCodeSource();
        if (source == null
                || source.getLocation() == null
                || !source.getLocation().getProtocol().equals("file")) return Stream.empty();
        try {
            return Stream.of(Path.of(source.getLocation().toURI())
                    .resolveSibling("../bin/sluice")
                    .normalize());
        } catch (URISyntaxException notAPath) {
            return Stream.empty();
        }
    }
}
