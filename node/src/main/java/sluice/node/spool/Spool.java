package sluice.node.spool;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.model.blob.BlobId;
import sluice.model.fields.BadFrame;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;
import sluice.model.step.StopCause;
import sluice.node.protocol.Frame;
import sluice.node.protocol.Results;
import sluice.node.protocol.Spec;

/**
 * The claims of this machine's steps, one file each. A supervisor creates and locks its own, and appends the exit record.
 * Only one thread at a time may ask about a step, since a lock belongs to the whole process.
 */
public final class Spool {
    private static final int CLAIM_VERSION = 2;
    private static final String CLAIMS = "claims/";
    private static final String SOCKETS = "sockets/";

    /** Keeps a mark apart from any limit that somebody would set, and from "unlimited". */
    private static final long MARK_BASE = 1L << 61;

    private static final long FNV_PRIME = 0x100000001b3L;

    private final Path root;
    private final String bootId;

    public Spool(Path folder, String bootId) throws IOException {
        root = Access.passage(folder).toRealPath();
        this.bootId = bootId;
        // Whoever can use a socket of ours can run anything as us. The launcher's own is made with mode 0700.
        Access.closedFolder(root.resolve(CLAIMS));
        Access.closedFolder(root.resolve(SOCKETS));
    }

    public Path root() {
        return root;
    }

    public List<StepPlace> claimed() throws IOException {
        try (Stream<Path> files = Files.list(root.resolve(CLAIMS))) {
            return files.map(file -> StepPlace.named(file.getFileName().toString()))
                    .filter(Objects::nonNull)
                    .toList();
        }
    }

    /** What a supervisor needs to claim the step. */
    public Spec.Identity identity(StepPlace place, Claim.Terms terms) {
        return new Spec.Identity(CLAIMS + place.fileName(), socket(place), head(terms), mark(place));
    }

    /** Where its supervisor listens, within the spool. The name is short whatever the node is called. */
    public String socket(StepPlace place) {
        return SOCKETS + Long.toHexString(mark(place));
    }

    /** A number that tells the step's processes from all others on the machine, those of other clusters included. */
    public long mark(StepPlace place) {
        String name = root + "/" + place.fileName();
        long hash = 0;
        for (int i = 0; i < name.length(); i++) hash = (hash ^ name.charAt(i)) * FNV_PRIME;
        return MARK_BASE + Math.floorMod(hash, MARK_BASE);
    }

    public Claim inspect(StepPlace place) throws IOException {
        try (var file = FileChannel.open(fileOf(place))) {
            // The lock comes first: once it is free, the file is as its supervisor left it.
            boolean held = file.tryLock(0, Long.MAX_VALUE, true) == null;
            var content = ByteBuffer.allocate(Math.toIntExact(file.size()));
            while (content.hasRemaining() && file.read(content) > 0) {}
            return read(place, content.flip(), held);
        } catch (NoSuchFileException unclaimed) {
            return new Claim.Absent();
        }
    }

    /** Claims a step that has not been launched, so that it never will be. */
    public void claimAsStopped(StepPlace place, StopCause cause, Instant now) throws IOException {
        try (var file = FileChannel.open(fileOf(place), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            file.write(new ByteBuffer[] {head(Claim.Terms.NONE), Results.neverRan(now, cause)});
        }
    }

    /** Kills what the steps' dead supervisors have left, and removes their sockets. */
    public void clearUpAfter(List<StepPlace> lost) throws IOException {
        if (lost.isEmpty()) return;
        Strays.kill(lost.stream().map(this::mark).collect(Collectors.toSet()));
        for (StepPlace place : lost) Files.deleteIfExists(root.resolve(socket(place)));
    }

    public void forget(StepPlace place) throws IOException {
        Files.deleteIfExists(fileOf(place));
    }

    private Claim read(StepPlace place, ByteBuffer content, boolean held) {
        Frame head = Frame.take(content);
        Frame exit = Frame.take(content);
        try {
            if (head == null || head.type() != Frame.CLAIM || head.fields().u32() != CLAIM_VERSION) {
                return held ? new Claim.Held(Claim.Terms.NONE) : new Claim.Lost();
            }
            if (exit != null && exit.type() == Frame.ENDED) {
                return new Claim.Ended(Results.ended(place.node(), place.key(), exit.fields()));
            }
            if (!held || !head.fields().text().equals(bootId)) return new Claim.Lost();
            FieldReader terms = head.fields();
            String script = terms.text();
            return new Claim.Held(new Claim.Terms(
                    script.isEmpty() ? null : new BlobId(script),
                    terms.flag(),
                    new Claim.Cpus(terms.list(terms::u32), terms.list(terms::u32))));
        } catch (BadFrame | IllegalArgumentException tornByPowerLoss) {
            return new Claim.Lost();
        }
    }

    private ByteBuffer head(Claim.Terms terms) {
        BlobId script = terms.script();
        FieldWriter out = new FieldWriter()
                .u32(CLAIM_VERSION)
                .text(bootId)
                .text(script == null ? "" : script.hash())
                .flag(terms.announces());
        for (List<Integer> cpus : List.of(terms.cpus().ofJob(), terms.cpus().keptByStep())) {
            out.u32(cpus.size());
            cpus.forEach(out::u32);
        }
        return out.finish(Frame.CLAIM);
    }

    /** Its supervisor has it locked for as long as it lives. */
    public Path fileOf(StepPlace place) {
        return root.resolve(CLAIMS + place.fileName());
    }
}
