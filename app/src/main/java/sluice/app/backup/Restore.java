package sluice.app.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.app.daemon.Arguments;
import sluice.app.failover.StoreChoice;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.app.home.Role;
import sluice.model.event.Event;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.node.Epoch;
import sluice.model.node.Hosting;
import sluice.model.node.Member;
import sluice.model.node.Restoration;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.Step;
import sluice.model.text.Digits;
import sluice.store.DamagedStore;
import sluice.store.StoreException;
import sluice.store.postgres.PostgresCopies;
import sluice.store.postgres.Server;
import sluice.store.sql.Whole;
import sluice.store.sqlite.SqliteCopies;

/** {@code sluice restore}. The cluster may have gone on after the backup, so it says what may now happen twice. */
public final class Restore {
    private static final String SYNOPSIS =
            "sluice restore FILE " + StoreChoice.SYNOPSIS + " [--force] [--hold] [--next-job-id ID]";

    /** So many jobs may have been submitted since the backup without an id being given again. */
    private static final int IDS_SKIPPED = 100_000;

    private static final int MAX_NEXT_ID = 1_000_000_000;
    private static final int MAX_IDS_LISTED = 20;

    private final Home home;
    private final Arguments arguments;
    private final Path file;
    private final HomeDatabase homeDatabase;

    public Restore(Home home, List<String> words) {
        this.home = home;
        arguments = new Arguments(SYNOPSIS, words);
        file = Home.callersFile(arguments.operands(1).getFirst());
        homeDatabase = new HomeDatabase(home);
    }

    public int run() throws IOException {
        home.requireOurs("restore it");
        if (Role.of(home) instanceof Role.Joined joined)
            throw new Refused(
                    Code.BAD_VALUE,
                    "This machine is the " + joined.summary() + ".",
                    "Run this on the controller's machine.");
        if (!Files.isReadable(file) || !SqliteCopies.isBackup(file))
            throw new Refused(
                    Code.BAD_VALUE,
                    file + " is not a backup that you can read.",
                    "Name a file that `sluice backup` made.");
        StoreChoice choice = StoreChoice.of(home, arguments);
        try (var _ = LockFile.take(home.controlLock())) {
            homeDatabase.requireIdle();
            Path copy = Files.createDirectories(home.state()).resolve("restoring.db");
            try (Whole backup = open(copy)) {
                restore(backup, choice);
            } finally {
                Files.deleteIfExists(copy);
            }
        }
        return 0;
    }

    private Whole open(Path copy) throws IOException {
        Files.deleteIfExists(copy);
        try (var in = Files.newInputStream(file)) {
            Files.copy(in, copy);
            return SqliteCopies.readBackup(copy);
        } catch (StoreException unusable) {
            throw refuseBackup(causeOf(unusable).replace(copy.toString(), file.toString()));
        }
    }

    private void restore(Whole backup, StoreChoice choice) throws IOException {
        Census census = censusOf(backup);
        Backup.Origin origin = backup.note(Backup.NOTE, Backup.Origin.class).orElseThrow();
        Server server = choice.server().orElse(null);
        int nextId;
        if (server == null) {
            nextId = nextJobId(census, lastIdOfOwnFile());
            try (Whole target = homeDatabase.draft()) {
                fill(target, backup, nextId);
                Belongings.drop(target);
                target.commit(changes(census, origin, false));
            }
            Belongings.of(backup).unpack(home);
            homeDatabase.install().ifPresent(Restore::sayKept);
        } else {
            int lastOfOwnFile = lastIdOfOwnFile();
            try (Whole target = PostgresCopies.rewrite(server)) {
                Census old = Census.of(target);
                nextId = nextJobId(census, Math.max(lastOfOwnFile, old.live().lastJobId()));
                if (old.hasContent()) {
                    requireForce(target.name() + " already holds a cluster (" + old + ").");
                    Path kept = homeDatabase.asideName(".backup");
                    Backup.write(home, target, kept);
                    sayKept(kept);
                }
                fill(target, backup, nextId);
                target.commit(changes(census, origin, true));
            } catch (DamagedStore damaged) {
                requireForce(damaged.damage());
                nextId = nextJobId(census, lastOfOwnFile);
                String aside = "sluice_replaced_" + System.currentTimeMillis();
                try (Whole target = PostgresCopies.replace(server, aside)) {
                    fill(target, backup, nextId);
                    target.commit(changes(census, origin, true));
                }
                System.out.println("What was there before is kept as the schema " + aside + ".");
            }
            homeDatabase.setAside().ifPresent(Restore::sayKept);
        }
        choice.rememberIn(home);
        report(
                census,
                origin,
                server == null ? home.database().toString() : server.url().toString(),
                nextId);
    }

    private Census censusOf(Whole backup) {
        try {
            return Census.of(backup);
        } catch (DamagedStore damaged) {
            throw refuseBackup(file + " cannot be used. " + damaged.damage());
        }
    }

    private static Refused refuseBackup(String cause) {
        return new Refused(Code.STORE_FAILED, cause, "Nothing was changed. Try another backup.");
    }

    private static String causeOf(StoreException failure) {
        return failure instanceof DamagedStore damaged ? damaged.damage() : String.valueOf(failure.getMessage());
    }

    private int lastIdOfOwnFile() {
        try {
            Census old = homeDatabase.census().filter(Census::hasContent).orElse(null);
            if (old == null) return 0;
            requireForce(home.database() + " already holds a cluster (" + old + ").");
            return old.live().lastJobId();
        } catch (StoreException unusable) {
            requireForce(causeOf(unusable));
            return 0;
        }
    }

    private void requireForce(String cause) {
        if (!arguments.has("--force"))
            throw new Refused(Code.BAD_VALUE, cause, "Add --force to replace it; a copy is kept.");
    }

    private int nextJobId(Census backup, int lastOfReplaced) {
        int last = backup.live().lastJobId();
        String given = arguments.value("--next-job-id").orElse(null);
        if (given == null) return Math.max(last + IDS_SKIPPED, lastOfReplaced) + 1;
        long id = Digits.value(given);
        if (id > last && id <= MAX_NEXT_ID) return (int) id;
        throw arguments.misuse(
                "--next-job-id must be above the backup's last, " + last + ", and at most " + MAX_NEXT_ID + ".");
    }

    private static void fill(Whole target, Whole backup, int nextId) {
        target.replaceWith(backup);
        target.dropNote(Backup.NOTE);
        target.useJobIdsUpTo(nextId - 1);
        target.breakFeed(Instant.now());
    }

    private List<Event> changes(Census census, Backup.Origin origin, boolean onPostgres) throws IOException {
        var changes = new ArrayList<Event>();
        // Members refuse an epoch below one that they have obeyed. Epochs count starts, so the time in seconds is above
        // all.
        long epoch = census.entries(Epoch.class).stream()
                .mapToLong(Epoch::value)
                .max()
                .orElse(0);
        changes.add(new Event.EntrySaved(new Epoch(Math.max(epoch, Instant.now().getEpochSecond()))));
        census.live().steps().stream()
                .map(Step::started)
                .max(Comparator.naturalOrder())
                .ifPresent(last -> changes.add(new Event.EntrySaved(new Restoration(last))));
        // A copy in another home must keep away from the spools of the original, which may still be running.
        boolean sameHomes = onPostgres && origin.home().equals(home.id());
        Set<String> homeless = census.busyOwnNodes();
        for (Hosting hosting : census.entries(Hosting.class)) {
            if (!sameHomes || !homeless.remove(hosting.node())) changes.add(new Event.EntryDeleted(hosting));
        }
        if (onPostgres) changes.addAll(Move.hostHere(home, homeless));
        if (arguments.has("--hold")) census.live().jobs().forEach(job -> changes.add(new Event.JobChanged(held(job))));
        return changes;
    }

    private static Job held(Job job) {
        if (job.run() != null) return job.withSpec(job.spec().withRequeue(false));
        return job.phase().equals(new Phase.Pending(Hold.NONE)) ? job.withPhase(new Phase.Pending(Hold.ADMIN)) : job;
    }

    private void report(Census census, Backup.Origin origin, String target, int nextId) {
        boolean hold = arguments.has("--hold");
        System.out.println("Restored the backup of " + origin.taken() + " to " + target + " (" + census + ").");
        System.out.println("Its last job is " + census.live().lastJobId() + ", and the next will be " + nextId
                + ". Jobs that were submitted after the backup are forgotten, and ended if they still run; any of their ids from "
                + nextId + " up will be given again.");
        if (!census.waiting().isEmpty()) {
            System.out.println(
                    "Waiting: " + idsOf(census.waiting()) + ". "
                            + (hold
                                    ? "They are held, since they may have run after the backup. `scontrol release` lets one go."
                                    : "They will run, even if they did after the backup. To decide for each, restore with --force --hold."));
        }
        if (!census.running().isEmpty()) {
            System.out.println("Running: " + idsOf(census.running()) + ". Each carries on if its node still has it, and"
                    + " otherwise ends as NODE_FAIL."
                    + (hold ? "" : " If the node has rebooted or failed, it may be requeued."));
        }
        System.out.println("`sluice up` starts the cluster."
                + (census.entries(Member.class).isEmpty() ? "" : " Its members expect it at the address that it had."));
    }

    private static void sayKept(Path old) {
        System.out.println("What was there before is kept as " + old + ".");
    }

    private static String idsOf(List<Job> jobs) {
        String listed = jobs.stream()
                .sorted(Comparator.comparingInt(job -> job.id().value()))
                .limit(MAX_IDS_LISTED)
                .map(Job::displayId)
                .collect(Collectors.joining(", "));
        return jobs.size() > MAX_IDS_LISTED ? listed + " and " + (jobs.size() - MAX_IDS_LISTED) + " more" : listed;
    }
}
