package sluice.app.home;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import sluice.api.hook.Hook;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** Names the files of a cluster's home. The launcher has found the folder, checked it and made it our directory. */
public record Home(Path folder, Part part) {
    private static final String ID_FILE = "id";

    /** Mostly for the library that SQLite's driver unpacks. */
    private static final long ROOM_TO_START_BYTES = 2 << 20;

    /** Which daemon the pid file, the lock and the logs are those of. A home on PostgreSQL has two. */
    public enum Part {
        WHOLE,
        CONTROLLER,
        AGENT
    }

    public Home(Path folder) {
        this(folder, Part.WHOLE);
    }

    public static Home fromLauncher() {
        return new Home(Path.of(Objects.requireNonNull(System.getenv("SLUICE_HOME"), "SLUICE_HOME"))).asMain();
    }

    /** For the daemon that {@code sluice up} starts, as the store is now. */
    public Home asMain() {
        return new Home(folder, Files.exists(storePointer()) ? Part.CONTROLLER : Part.WHOLE);
    }

    public Home asAgent() {
        return new Home(folder, Part.AGENT);
    }

    /** Where this part's daemon answers. */
    public Path ownSocket() {
        return part == Part.CONTROLLER ? Path.of("controller.sock") : socket();
    }

    /** Relative, since the whole path may be too long for a socket's address. */
    public Path socket() {
        return Path.of("sluice.sock");
    }

    /** Exists from a daemon's start to its clean stop, which tells clients whether to wait for one. */
    public Path pidFile() {
        return own("sluice.pid", "agent.pid");
    }

    /** Locked for as long as a daemon lives. */
    public Path daemonLock() {
        return own("sluice.lock", "agent.lock");
    }

    /** Locked while a daemon is being started or stopped. */
    public Path controlLock() {
        return folder.resolve("control.lock");
    }

    public Path log() {
        return own("sluice.log", "agent.log");
    }

    /** The standard output and error of the latest daemon. */
    public Path console() {
        return own("console.log", "agent-console.log");
    }

    /** Holds the path of the slurm.conf that the cluster last started with. */
    public Path configPointer() {
        return folder.resolve("config-path");
    }

    /** Holds the store's URL, unless that is {@link #database}. */
    public Path storePointer() {
        return folder.resolve("store");
    }

    /** Holds the path of the file that has the store's password. */
    public Path passwordPointer() {
        return folder.resolve("store-password-path");
    }

    /** Holds the {@link Role}, unless that is a cluster of one machine. */
    Path roleFile() {
        return folder.resolve("role");
    }

    /** The keys of a controller that listens. */
    public Path authority() {
        return folder.resolve("authority");
    }

    /** The key and the lease of a machine that has joined. */
    public Path membership() {
        return folder.resolve("membership");
    }

    /** How the web server listens, and its keys. */
    public Path web() {
        return folder.resolve("web");
    }

    /** A link to the commands of the running build. */
    public Path commands() {
        return folder.resolve("bin");
    }

    public Path builds() {
        return folder.resolve("builds");
    }

    public Path state() {
        return folder.resolve("state");
    }

    public Path spool() {
        return folder.resolve("spool");
    }

    /** Locked by the agent that runs the spool of a home on PostgreSQL, which may be another home's. */
    public Path spoolLock() {
        return folder.resolve("spool.lock");
    }

    public Path database() {
        return state().resolve("sluice.db");
    }

    /** Tells this home from every other, whatever their paths. It is made when it is first needed. */
    public String id() throws IOException {
        Path file = folder.resolve(ID_FILE);
        if (!Files.exists(file)) replaceLine(file, UUID.randomUUID().toString());
        return readLine(file).orElse("");
    }

    /** Whether there is such a home at that path of this machine. */
    public static boolean hasId(Path folder, String id) {
        try {
            return readLine(folder.resolve(ID_FILE)).equals(Optional.of(id));
        } catch (IOException notOurs) {
            return false;
        }
    }

    /** What the commands that a site's program runs need, to find this cluster. */
    public Map<String, String> hookVariables() {
        return Map.of("SLUICE_HOME", folder.toString(), "PATH", commands() + ":" + Hook.SEARCH_PATH);
    }

    private Path own(String name, String agents) {
        return folder.resolve(part == Part.AGENT ? agents : name);
    }

    /** Emptied whenever a daemon starts. */
    public Path scratch() {
        return own("tmp", "agent-tmp");
    }

    public int ownerUid() throws IOException {
        return (Integer) Files.getAttribute(folder, "unix:uid");
    }

    Path sharedMark() {
        return folder.resolve("shared");
    }

    /** Whether its cluster serves every user. See {@link Sharing}. */
    public boolean isShared() throws IOException {
        return Files.exists(sharedMark()) && ownerUid() == 0;
    }

    /** False for an ordinary user of a shared cluster, who can only ask its daemon. */
    public boolean isOurs() throws IOException {
        return !Files.exists(folder) || ownerUid() == ourUid();
    }

    /** Refuses what only the owner may do, such as {@code stop it}. */
    public void requireOurs(String what) throws IOException {
        if (isOurs()) return;
        throw new Refused(
                Code.ACCESS_DENIED,
                "This machine has a shared cluster, in " + folder + ", and only root may " + what + ".",
                "Ask an administrator. For a cluster of your own, set SLUICE_HOME to a folder of yours.");
    }

    /** On a full disk a daemon would fail as it starts, with nowhere to say why. */
    public void requireRoom() {
        File disk = folder.toFile();
        if (disk.getUsableSpace() >= ROOM_TO_START_BYTES || disk.getTotalSpace() == 0) return;
        throw new Refused(
                Code.STORE_FAILED,
                "The disk that holds " + folder + " is full.",
                "Free a few MiB, and try again. Running jobs carry on, and their exit codes are kept.");
    }

    /** The effective one. */
    public static int ourUid() throws IOException {
        return (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    }

    /** Resolves a path that the user gave, since this JVM has left their directory. */
    public static Path callersFile(String name) {
        return Path.of(System.getProperty("sluice.directory", "")).resolve(name).toAbsolutePath();
    }

    /** Writes a small file so that a reader sees the old line or the new, never a part, even after a power cut. */
    public static void replaceLine(Path file, String line) throws IOException {
        Path draft = Files.writeString(file.resolveSibling(file.getFileName() + ".new"), line + "\n");
        try (var written = FileChannel.open(draft)) {
            written.force(true);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Empty if there is no such file. */
    public static Optional<String> readLine(Path file) throws IOException {
        try {
            return Files.readString(file).lines().findFirst();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }
}
