package sluice.app.backup;

import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sluice.app.failover.StoreChoice;
import sluice.app.home.Home;
import sluice.model.event.Event;
import sluice.model.node.Hosting;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.store.postgres.PostgresCopies;
import sluice.store.postgres.Server;
import sluice.store.sql.Whole;
import sluice.store.sqlite.SqliteCopies;
import sluice.wire.AuthorityKey;

/**
 * Puts a stopped home on the store that {@code sluice up --store} names, and takes its cluster along. The copy is exact,
 * since nothing writes meanwhile, and the store that is left is never used again.
 */
public final class Move {
    private final Home home;
    private final HomeDatabase file;

    public Move(Home home) {
        this.home = home;
        file = new HomeDatabase(home);
    }

    /** The caller holds the control lock. Returns whether a cluster was moved. */
    public boolean to(StoreChoice next) throws IOException {
        StoreChoice last = StoreChoice.of(home);
        boolean moved = false;
        if (!next.url().equals(last.url())) {
            file.requireIdle();
            if (last.url().isEmpty()) moved = intoPostgres(next.server().orElseThrow());
            else if (next.url().isEmpty()) moved = intoSqlite(last.server().orElseThrow());
            else checkSameCluster(next.server().orElseThrow());
        }
        next.rememberIn(home);
        if (moved && next.url().isPresent()) file.setAside();
        return moved;
    }

    private boolean intoPostgres(Server server) throws IOException {
        server.create();
        Census census = file.census().filter(Census::hasContent).orElse(null);
        if (census == null) return false;
        try (Whole found = PostgresCopies.read(server)) {
            checkEmpty(found);
        }
        try (Whole source = SqliteCopies.read(home.database());
                Whole target = PostgresCopies.rewrite(server)) {
            checkEmpty(target);
            target.replaceWith(source);
            Belongings.pack(home, target);
            target.commit(hostHere(home, census.busyOwnNodes()));
        }
        System.out.println("Moved the cluster to " + server.url() + " (" + census + ").");
        return true;
    }

    private void checkEmpty(Whole target) {
        Census there = Census.of(target);
        if (!there.hasContent()) return;
        throw new Refused(
                Code.BAD_VALUE,
                home.folder() + " has a cluster of its own, and so has " + target.name() + " (" + there + ").",
                "For a standby, set SLUICE_HOME to a new folder. To move this cluster, name an empty database.");
    }

    private boolean intoSqlite(Server server) throws IOException {
        try (Whole source = PostgresCopies.vacate(server, home.id())) {
            Census census = Census.of(source);
            checkSpoolIsHere(census);
            try (Whole target = file.draft()) {
                target.replaceWith(source);
                Belongings.drop(target);
                target.commit(census.entries(Hosting.class).stream()
                        .<Event>map(Event.EntryDeleted::new)
                        .toList());
            }
            Belongings.of(source).unpack(home);
            file.install();
            source.commit(List.of());
            System.out.println("Moved the cluster to " + home.database() + " (" + census + ").");
        }
        return true;
    }

    private void checkSpoolIsHere(Census census) throws IOException {
        Set<String> busy = census.busyOwnNodes();
        for (Hosting hosting : census.entries(Hosting.class)) {
            if (hosting.home().equals(home.id()) || !busy.contains(hosting.node())) continue;
            throw new Refused(
                    Code.NODES_BUSY,
                    "Node " + hosting.node() + " has jobs, which the controller's home " + hosting.folder()
                            + " looks after.",
                    "Move the cluster into that home, or let those jobs end first.");
        }
    }

    /** A database may change its address; but another's jobs would be confused with those in this home's spool. */
    private void checkSameCluster(Server server) {
        Optional<String> own = AuthorityKey.read(home.authority());
        try (Whole there = PostgresCopies.read(server)) {
            if (own.isEmpty() || own.equals(Belongings.of(there).authority())) return;
        }
        throw new Refused(
                Code.BAD_VALUE,
                server.url() + " does not hold this home's cluster.",
                "To take it there, use `sluice backup FILE` and `sluice restore FILE --store URL`.");
    }

    static List<Event> hostHere(Home home, Collection<String> nodes) throws IOException {
        String id = home.id();
        return nodes.stream()
                .<Event>map(node ->
                        new Event.EntrySaved(new Hosting(node, id, home.folder().toString(), Instant.now())))
                .toList();
    }
}
