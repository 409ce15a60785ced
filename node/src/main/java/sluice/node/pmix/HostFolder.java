package sluice.node.pmix;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import sluice.node.spool.Access;
import sluice.node.user.Owner;
import sluice.node.user.Owners;
import sluice.pmi.pmix.Folders;
import sluice.pmi.pmix.Host;

/**
 * A host's folder in the spool. The host runs as a job's owner, who can change only the inner folder in which it works. All that
 * the daemon opens lies outside that.
 */
record HostFolder(Path path, Owners owners) {
    private static final Duration REMOVAL_PATIENCE = Duration.ofSeconds(10);

    static HostFolder create(Path parent, Owner owner, Owners owners) throws IOException {
        var folder = new HostFolder(Access.passage(Files.createTempDirectory(parent, "")), owners);
        owner.give(Access.closedFolder(folder.work()));
        Access.set(Files.createFile(folder.errors()), "rw-------");
        return folder;
    }

    String name() {
        return path.getFileName().toString();
    }

    Path work() {
        return path.resolve(Host.WORK);
    }

    Path errors() {
        return path.resolve("errors");
    }

    Path pid() {
        return path.resolve("pid");
    }

    /** Moves the socket that the host has made to where its owner cannot put a link in its place. */
    void secureSocket() throws IOException {
        Path socket =
                Files.move(work().resolve(Host.SOCKET), path.resolve(Host.SOCKET), StandardCopyOption.ATOMIC_MOVE);
        var attributes = Files.readAttributes(socket, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (attributes.isOther() && Owner.of(socket).uid() == Owner.of(work()).uid()) return;
        Files.move(socket, work().resolve(Host.SOCKET), StandardCopyOption.ATOMIC_MOVE);
        throw new IOException("made no socket");
    }

    /** A name under which the host can read a step's claim, and so wait for its supervisor's lock. */
    Path show(Path claim) throws IOException {
        Path link = path.resolve("claim");
        try {
            Files.deleteIfExists(link);
            Access.set(Files.createLink(link, claim), "rw-r--r--");
        } catch (NoSuchFileException over) {
            // Either the step has ended, which the host will see, or the host has, which we will.
        }
        return link;
    }

    /** Removes what it can. Another user's files are removed as that user, who could lead root astray with a link. */
    void remove() {
        try {
            Owner owner = Owner.of(work());
            if (owner.other() && !work().toFile().delete()) {
                Process removal = owners.process(owner, List.of("/bin/rm", "-rf", Host.WORK))
                        .directory(path.toFile())
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
                if (!removal.waitFor(REMOVAL_PATIENCE)) removal.destroyForcibly();
            }
            if (!owner.other()) Folders.remove(work());
        } catch (IOException alreadyGone) {
            // The rest is still to be removed.
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
        File[] entries = path.toFile().listFiles();
        if (entries != null) for (File entry : entries) entry.delete();
        path.toFile().delete();
    }
}
