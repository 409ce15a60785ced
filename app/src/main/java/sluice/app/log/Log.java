package sluice.app.log;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.System.Logger;
import java.nio.file.Path;
import java.text.MessageFormat;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's logging back end, found as a service. Entries go to standard error until the daemon names its file, and
 * when that cannot be written. SLUICE_DEBUG=1 adds Sluice's debugging entries.
 */
public final class Log extends System.LoggerFinder {
    private static final long MAX_FILE_BYTES = 4 << 20;
    private static final int RESERVE_BYTES = 256 << 10;
    private static final boolean DEBUGGING = "1".equals(System.getenv("SLUICE_DEBUG"));

    private static volatile @Nullable RotatingFile file;

    public static void writeTo(Path path) {
        file = new RotatingFile(path, MAX_FILE_BYTES, RESERVE_BYTES);
    }

    @Override
    public Logger getLogger(String name, Module module) {
        return new Source(name, DEBUGGING && name.startsWith("sluice.") ? Logger.Level.DEBUG : Logger.Level.INFO);
    }

    private static void write(String entry) {
        RotatingFile target = file;
        try {
            if (target == null) System.err.print(entry);
            else target.append(entry);
        } catch (IOException e) {
            System.err.print(entry);
        }
    }

    private record Source(String name, Level least) implements Logger {
        @Override
        public String getName() {
            return name;
        }

        @Override
        public boolean isLoggable(Level level) {
            return level.getSeverity() >= least.getSeverity();
        }

        @Override
        public void log(Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... values) {
            if (!isLoggable(level)) return;
            String message = values == null || values.length == 0 ? format : MessageFormat.format(format, values);
            log(level, bundle, message, (Throwable) null);
        }

        @Override
        public void log(Level level, @Nullable ResourceBundle bundle, String message, @Nullable Throwable thrown) {
            if (!isLoggable(level)) return;
            var entry = new StringWriter();
            entry.append(Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + level + " ");
            entry.append(name.substring(name.lastIndexOf('.') + 1) + ": " + message + "\n");
            if (thrown != null) thrown.printStackTrace(new PrintWriter(entry));
            write(entry.toString());
        }
    }
}
