package sluice.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import sluice.api.Vitals;
import sluice.model.text.Text;

/** Reads this machine's vitals from /proc. A reading serves for a second, since every node here shares it. */
final class VitalsGauge {
    private static final Duration FRESH_FOR = Duration.ofSeconds(1);
    private static final int KIB_PER_MIB = 1024;

    private final Instant started = Instant.now();
    private Instant readAt = Instant.EPOCH;
    private Optional<Vitals> reading = Optional.empty();

    /** Empty where /proc does not tell, as in some sandboxes. */
    synchronized Optional<Vitals> read() {
        Instant now = Instant.now();
        if (Duration.between(readAt, now).abs().compareTo(FRESH_FOR) < 0) return reading;
        readAt = now;
        try {
            String architecture = System.getProperty("os.arch", "");
            reading = Optional.of(new Vitals(
                    architecture.equals("amd64") ? "x86_64" : architecture,
                    System.getProperty("os.name") + " " + System.getProperty("os.version"),
                    Instant.ofEpochSecond(Long.parseLong(secondWord("/proc/stat", "btime "))),
                    started,
                    Double.parseDouble(secondWord("/proc/loadavg", "")),
                    Long.parseLong(secondWord("/proc/meminfo", "MemFree:")) / KIB_PER_MIB));
        } catch (IOException | NumberFormatException unreadable) {
            reading = Optional.empty();
        }
        return reading;
    }

    private static String secondWord(String file, String lineStart) throws IOException {
        return Files.readAllLines(Path.of(file)).stream()
                .filter(line -> line.startsWith(lineStart))
                .flatMap(line -> Text.split(line, ' ').stream().skip(1))
                .findFirst()
                .orElse("");
    }
}
