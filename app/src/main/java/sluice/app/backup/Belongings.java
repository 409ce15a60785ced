package sluice.app.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sluice.app.failover.StoreChoice;
import sluice.app.failover.StoredConfiguration;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.model.refusal.Refused;
import sluice.store.sql.Whole;
import sluice.wire.AuthorityKey;

/** The cluster's key and configuration. A home on SQLite has them as files, and any other store as notes. */
record Belongings(Optional<String> authority, Optional<StoredConfiguration> configuration) {
    static Belongings of(Whole store) {
        return new Belongings(
                store.note(StoreChoice.AUTHORITY, String.class),
                store.note(StoredConfiguration.NOTE, StoredConfiguration.class));
    }

    /** Adds the home's, where the store has none. */
    static void pack(Home home, Whole store) throws IOException {
        Belongings there = of(store);
        if (there.authority.isEmpty())
            AuthorityKey.read(home.authority()).ifPresent(key -> store.saveNote(StoreChoice.AUTHORITY, key));
        if (there.configuration.isPresent() || !(Role.of(home) instanceof Role.Head role)) return;
        try {
            store.saveNote(
                    StoredConfiguration.NOTE,
                    StoredConfiguration.of(
                            home.id(), Home.readLine(home.configPointer()).map(Path::of), role));
        } catch (Refused bad) {
            System.err.println("sluice: warning: The configuration is left out. "
                    + bad.refusal().cause());
        }
    }

    static void drop(Whole store) {
        store.dropNote(StoreChoice.AUTHORITY);
        store.dropNote(StoredConfiguration.NOTE);
    }

    /** For a home that is to run on SQLite. One that names a configuration of its own keeps it. */
    void unpack(Home home) throws IOException {
        authority.ifPresent(key -> AuthorityKey.install(home.authority(), key));
        String file = configuration.map(StoredConfiguration::file).orElse(null);
        if (file == null || Files.exists(home.configPointer())) return;
        // Even if it is missing: a start then says so, where one with the detected machine would end the nodes' jobs.
        Home.replaceLine(home.configPointer(), file);
        if (!Files.exists(Path.of(file)))
            writeOut(configuration.orElseThrow(), file, home.state().resolve("configuration"));
    }

    /** Beneath the home: where else a file is written is not for a backup to say. */
    private static void writeOut(StoredConfiguration stored, String file, Path folder) throws IOException {
        for (String name : stored.contents().keySet()) {
            Path copy = beneath(folder, name);
            Files.createDirectories(copy.getParent());
            Files.write(copy, stored.read(name));
        }
        System.err.println("sluice: warning: The configuration " + file
                + " is not on this machine. Its text, and that of the files"
                + " that it reads, is now beneath " + folder + ". Put them back, or start with `sluice up --config "
                + beneath(folder, file) + "`.");
    }

    private static Path beneath(Path folder, String name) {
        return Path.of(folder.toString(), Path.of("/", name).normalize().toString());
    }
}
