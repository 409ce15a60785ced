package sluice.app.simulate;

import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.sim.trace.SwfReader;
import sluice.sim.trace.SwfTrace;

/** Reads and writes the files that the options name, and puts what goes wrong into words. */
final class CallersFiles {
    private static final Path STANDARD_INPUT = Path.of("-");

    interface Content {
        void writeTo(Writer out) throws IOException;
    }

    private CallersFiles() {}

    static SwfTrace readTrace(Path file) {
        boolean piped = file.equals(STANDARD_INPUT);
        try (InputStream in =
                piped ? System.in : new FileInputStream(checkReadable(file).toFile())) {
            return SwfReader.read(piped ? "standard input" : String.valueOf(file.getFileName()), in);
        } catch (ZipException | EOFException _) {
            throw new Refused(Code.BAD_VALUE, file + " is a damaged or incomplete gzip file.", "Fetch it again.");
        } catch (IOException e) {
            throw cannot("read", file, reason(e));
        }
    }

    static Path checkReadable(Path file) {
        if (Files.isDirectory(file)) throw cannot("read", file, "Is a directory");
        if (Files.isReadable(file)) return file;
        throw cannot("read", file, Files.notExists(file) ? "No such file or directory" : "Permission denied");
    }

    /** Before the replay, so that a mistake costs neither its time nor the trace. */
    static void checkOutputs(SimulateOptions options) {
        var taken = new ArrayList<Path>();
        Stream.of(options.trace, options.config).filter(Objects::nonNull).forEach(taken::add);
        Stream.of(options.schedule, options.report).filter(Objects::nonNull).forEach(file -> {
            if (Files.isDirectory(file)) throw cannot("write", file, "Is a directory");
            Path folder = file.toAbsolutePath().resolveSibling(".");
            if (!Files.isDirectory(folder)) throw cannot("write", file, "Its directory does not exist");
            if (!Files.isWritable(Files.exists(file) ? file : folder)) throw cannot("write", file, "Permission denied");
            if (taken.stream().anyMatch(other -> isSame(file, other)))
                throw new Refused(
                        Code.BAD_VALUE, file + " is named twice, and would be overwritten.", "Write to another file.");
            taken.add(file);
        });
    }

    static void write(Path file, Content content) {
        try (Writer out = Files.newBufferedWriter(file)) {
            content.writeTo(out);
        } catch (IOException e) {
            throw cannot("write", file, reason(e));
        }
    }

    private static boolean isSame(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException _) {
            return one.toAbsolutePath()
                    .normalize()
                    .equals(other.toAbsolutePath().normalize());
        }
    }

    private static String reason(IOException failure) {
        return String.valueOf(failure instanceof FileSystemException known ? known.getReason() : failure.getMessage());
    }

    private static Refused cannot(String verb, Path file, String reason) {
        return new Refused(Code.BAD_VALUE, "Cannot " + verb + " " + file + ": " + reason + ".", "Check its path.");
    }
}
