package sluice.app.failover;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sluice.app.daemon.Arguments;
import sluice.app.home.Home;
import sluice.store.postgres.Password;
import sluice.store.postgres.PostgresUrl;
import sluice.store.postgres.Server;

/**
 * Where a home's cluster is kept. The home remembers it, but never the password.
 *
 * @param url empty for the home's own SQLite file
 */
public record StoreChoice(Optional<PostgresUrl> url, Optional<Path> passwordFile) {
    public static final String SYNOPSIS = "[--store URL] [--store-password-file FILE]";

    /** The name of the note that holds the cluster's authority. */
    public static final String AUTHORITY = "authority";

    public static StoreChoice of(Home home) throws IOException {
        return new StoreChoice(
                Home.readLine(home.storePointer()).map(PostgresUrl::parse),
                Home.readLine(home.passwordPointer()).map(Path::of));
    }

    /** What the options leave out is as the home remembers. */
    public static StoreChoice of(Home home, Arguments arguments) throws IOException {
        StoreChoice old = of(home);
        Optional<PostgresUrl> url = arguments.has("--store")
                ? arguments
                        .value("--store")
                        .filter(text -> !text.equals("sqlite"))
                        .map(PostgresUrl::parse)
                : old.url();
        Optional<Path> file = arguments.value("--store-password-file").map(Home::callersFile);
        if (url.isEmpty() && file.isPresent()) throw arguments.misuse("Only a store on PostgreSQL has a password.");
        return new StoreChoice(url, url.isEmpty() ? file : file.or(old::passwordFile));
    }

    public Optional<Server> server() {
        return url.map(place -> new Server(place, new Password(passwordFile, System.getenv())));
    }

    public void rememberIn(Home home) throws IOException {
        if (equals(of(home))) return;
        keep(home.passwordPointer(), passwordFile);
        keep(home.storePointer(), url);
    }

    private static void keep(Path pointer, Optional<?> value) throws IOException {
        if (value.isPresent()) Home.replaceLine(pointer, value.get().toString());
        else Files.deleteIfExists(pointer);
    }
}
