package sluice.wire.uplink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import sluice.model.refusal.Refused;
import sluice.wire.link.Endpoint;

/** The controllers' addresses: those that a member was given, and those that it has learnt, which it keeps in a file. */
public final class Addresses {
    private static final int MAX_LEARNT = 32;
    private static final System.Logger LOG = System.getLogger(Addresses.class.getName());

    private final Path file;
    private final List<Endpoint> given;
    private volatile List<Endpoint> learnt;

    public Addresses(Path folder, List<Endpoint> given) {
        file = folder.resolve("controllers");
        this.given = List.copyOf(given);
        learnt = read(file);
    }

    public List<Endpoint> all() {
        return Stream.concat(given.stream(), learnt.stream()).distinct().toList();
    }

    public List<Endpoint> learnt() {
        return learnt;
    }

    /** A standby may be out of date, so it can only add. */
    synchronized void add(List<Endpoint> more) {
        replace(Stream.concat(learnt.stream(), more.stream()).toList());
    }

    synchronized void replace(List<Endpoint> addresses) {
        List<Endpoint> next = addresses.stream().distinct().limit(MAX_LEARNT).toList();
        if (next.equals(learnt)) return;
        try {
            Path draft = Files.write(
                    file.resolveSibling("controllers.new"),
                    next.stream().map(Endpoint::toString).toList());
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            LOG.log(System.Logger.Level.WARNING, "The controllers' addresses will not outlast a restart: " + failure);
        }
        learnt = next;
    }

    private static List<Endpoint> read(Path file) {
        try {
            return Files.readAllLines(file).stream().map(Endpoint::parse).toList();
        } catch (NoSuchFileException _) {
            return List.of();
        } catch (IOException | Refused damaged) {
            LOG.log(System.Logger.Level.WARNING, "Passing over " + file + ": " + damaged.getMessage());
            return List.of();
        }
    }
}
