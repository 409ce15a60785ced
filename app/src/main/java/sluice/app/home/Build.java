package sluice.app.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * A distribution folder: the launcher, the jars and the C programs. The daemon runs from a copy in its home, named by
 * a hash of the contents, so a rebuild disturbs neither it nor its jobs.
 */
public record Build(Path folder, String id) {
    /** The one that this JVM runs from. */
    public static Build running() throws IOException {
        return at(Path.of(Objects.requireNonNull(System.getProperty("sluice.build"), "sluice.build")));
    }

    static Build at(Path folder) throws IOException {
        return new Build(folder, Files.readString(folder.resolve("build-id")).strip());
    }

    public Path launcher() {
        return folder.resolve("bin/sluice");
    }

    public Path client() {
        return folder.resolve("libexec/sluice-client");
    }

    public Path supervisor() {
        return folder.resolve("libexec/sluice-supervisor");
    }

    /** Returns the home's copy, which appears whole or not at all. The caller holds the home's control lock. */
    public Build installIn(Home home) throws IOException {
        var copy = new Build(home.builds().resolve(id), id);
        if (Folders.isWhole(copy.folder, folder)) return copy;
        Path draft = Files.createDirectories(home.builds()).resolve("incomplete");
        Folders.delete(draft);
        Folders.copy(folder, draft);
        if (!at(folder).equals(this)) throw new IOException(folder + " was rebuilt while it was being copied");
        Folders.delete(copy.folder); // What a cleaner of old files has left of it.
        Files.move(draft, copy.folder, StandardCopyOption.ATOMIC_MOVE);
        return copy;
    }

    /** Points the home's commands at this installed build, with no moment at which they are missing. */
    public void provideCommands(Home home) throws IOException {
        if (Files.exists(home.commands(), LinkOption.NOFOLLOW_LINKS) && !Files.isSymbolicLink(home.commands())) {
            throw new Refused(
                    Code.BAD_VALUE,
                    home.commands() + " exists, and Sluice did not make it.",
                    "Set SLUICE_HOME to a folder for the cluster alone.");
        }
        Path draft = home.commands().resolveSibling("bin.new");
        Files.deleteIfExists(draft);
        Files.createSymbolicLink(
                draft, home.folder().relativize(home.builds()).resolve(id).resolve("bin"));
        Files.move(draft, home.commands(), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Deletes the home's other builds, except those whose supervisors or clients still run. */
    public void removeUnusedOthers(Home home) throws IOException {
        List<Path> others = new ArrayList<>(Folders.list(home.builds().toRealPath()));
        others.removeIf(other -> other.endsWith(id) || !Files.exists(other.resolve("build-id")));
        if (others.isEmpty()) return;
        List<Path> programs = ProcessHandle.allProcesses()
                .flatMap(process -> process.info().command().stream())
                .map(Path::of)
                .toList();
        for (Path other : others) {
            if (programs.stream().anyMatch(program -> program.startsWith(other))) continue;
            // Renamed first, so that a crash cannot leave half a build under a whole one's name.
            Path doomed = home.scratch().resolve(other.getFileName());
            Folders.delete(Files.move(other, doomed, StandardCopyOption.ATOMIC_MOVE));
        }
    }
}
