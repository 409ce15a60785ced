package sluice.node.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.blob.Blob;
import sluice.model.blob.BlobId;
import sluice.model.text.Bytes;
import sluice.node.user.Owner;

/** The batch scripts as files, one for all of a user's jobs that have the same content. Safe across threads. */
public final class Scripts {
    /** So many that no job runs are kept, for the next task of an array or the next job of a loop. */
    private static final int MAX_IDLE = 64;

    /** Scripts test for this name to learn that they run under sbatch. */
    private static final String FILE_NAME = "slurm_script";

    private static final String SALT = UUID.randomUUID().toString();

    /** An array's next task has the same. */
    private static volatile @Nullable Copy lastCopy;

    private record Copy(BlobId script, int uid, BlobId name) {}

    private final Path folder;
    private final Room room;
    private final Map<BlobId, Integer> users = new HashMap<>();
    private final SequencedSet<BlobId> idle = new LinkedHashSet<>();

    public Scripts(Spool spool, Room room) throws IOException {
        this.room = room;
        folder = Access.passage(spool.root().resolve("scripts"));
    }

    /** What a user's copy of a script is called. Others see the name in ps, so it must not let them test a guess. */
    public static BlobId copyOf(BlobId script, int uid) {
        Copy known = lastCopy;
        if (known == null || known.uid != uid || !known.script.equals(script)) {
            known = new Copy(script, uid, new Blob(Bytes.of(SALT + uid + " " + script.hash())).id());
            lastCopy = known;
        }
        return known.name;
    }

    /** The file stays until this is matched by {@link #release}. */
    public synchronized void retain(BlobId id) {
        users.merge(id, 1, Integer::sum);
        idle.remove(id);
    }

    /** The file of a retained script. It is looked for each time, since a job may remove its own. */
    public synchronized Path file(BlobId id, Bytes content, Owner owner) throws IOException {
        Path file = folder.resolve(id.hash()).resolve(FILE_NAME);
        if (Files.exists(file)) return file;
        Access.passage(folder.resolve(id.hash()));
        Path draft = folder.resolve("draft");
        Files.deleteIfExists(draft);
        Files.createFile(draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            Access.set(Files.write(draft, content.array()), "r-x------");
        } catch (IOException failure) {
            Files.deleteIfExists(draft);
            room.lacks(content.length()); // Only here is it known how much the launch must wait for.
            throw failure;
        }
        return Files.move(owner.give(draft), file, StandardCopyOption.ATOMIC_MOVE);
    }

    public synchronized void release(BlobId id) throws IOException {
        if (users.computeIfPresent(id, (_, count) -> count > 1 ? count - 1 : null) == null) idle.add(id);
        if (idle.size() > MAX_IDLE) delete(folder.resolve(idle.removeFirst().hash()));
    }

    /** Removes all that are not retained. They were never synced, so after a power cut they may be empty. */
    public synchronized void dropUnused() throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.toList()) {
                if (!users.containsKey(new BlobId(entry.getFileName().toString()))) delete(entry);
            }
        }
    }

    /** With whatever a job of our own user has put beside its script. */
    private static void delete(Path entry) throws IOException {
        if (!Files.exists(entry)) return;
        try (Stream<Path> tree = Files.walk(entry)) {
            for (Path path : tree.toList().reversed()) Files.delete(path);
        }
    }
}
