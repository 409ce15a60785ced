package sluice.store.postgres;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.UnaryOperator;
import sluice.store.DamagedStore;
import sluice.store.StoreException;
import sluice.store.sql.Database;

/** The way to one database. The driver's classes are loaded by the first connection. */
public final class Server {
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(4);

    /**
     * Any setting but off waits for the disk. Our tables start empty and then grow fast, so a plan that was made for
     * reading one whole would be kept for too long. An idle writer that the server hung up on would cost a takeover.
     */
    private static final String SETTINGS = """
            SET search_path = sluice; SET enable_seqscan = off; SET jit = off; SET statement_timeout = 0;
            SET default_transaction_isolation = 'read committed';
            SELECT set_config('idle_session_timeout', '0', false) WHERE current_setting('idle_session_timeout', true) <> '0';
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'""";

    private final PostgresUrl url;
    private final Password password;

    /** What a connection is for, and how long it waits for an answer. */
    enum Purpose {
        /** {@code take_lease} knows these by their name. */
        WRITER(Duration.ofMinutes(2)),
        READER(Duration.ofMinutes(10)),
        LEASE(Leadership.TERM),
        /** Migrations and copies. */
        UPKEEP(Duration.ofHours(1));

        private final Duration patience;

        Purpose(Duration patience) {
            this.patience = patience;
        }
    }

    public Server(PostgresUrl url, Password password) {
        this.url = url;
        this.password = password;
    }

    public PostgresUrl url() {
        return url;
    }

    /** Makes the tables if the database has none. Only a home that is new to it may: to any other, its jobs are lost. */
    public void create() {
        try (Database database = connect(Purpose.UPKEEP)) {
            Tables.lock(database);
            Tables.createIfAbsent(database);
            database.update("COMMIT");
        }
    }

    /** Checks and migrates the tables, and returns what is unsafe about the server. */
    public List<String> prepare() {
        try (Database database = connect(Purpose.UPKEEP)) {
            Tables.lock(database);
            Tables.bringUpToDate(database);
            database.update("COMMIT");
            return database.query(
                    "SELECT name FROM pg_settings WHERE name IN ('fsync', 'full_page_writes') AND setting = 'off'",
                    row -> "PostgreSQL runs with " + row.getString(1) + " = off, so a power cut there can lose jobs.");
        }
    }

    Database connect(Purpose purpose) {
        return connect(purpose, outage -> outage);
    }

    /** {@code onOutage} gives what to throw when the server is away or the connection is lost. */
    Database connect(Purpose purpose, UnaryOperator<RuntimeException> onOutage) {
        var properties = new Properties();
        properties.putAll(url.options());
        properties.putAll(Map.of(
                "user", url.user(),
                "password", password.lookUp(url),
                "ApplicationName", "sluice " + purpose.name().toLowerCase(Locale.ROOT),
                "assumeMinServerVersion", "12",
                "connectTimeout", Long.toString(CONNECT_PATIENCE.toSeconds()),
                "loginTimeout", Long.toString(2 * CONNECT_PATIENCE.toSeconds()),
                "socketTimeout", Long.toString(purpose.patience.toSeconds()),
                "tcpKeepAlive", "true",
                "logServerErrorDetail", "false")); // The details quote rows.
        var driver = new Remote(url.toString(), onOutage);
        Database database;
        try {
            database =
                    new Database(DriverManager.getConnection("jdbc:postgresql://" + url.place(), properties), driver);
        } catch (SQLException cause) {
            throw driver.failure(cause);
        }
        try {
            database.script(SETTINGS);
            return database;
        } catch (RuntimeException failure) {
            database.close();
            throw failure;
        }
    }

    private record Remote(String name, UnaryOperator<RuntimeException> onOutage) implements Database.Driver {
        /** A missing table or column, and corrupt data or indexes. */
        private static final Set<String> DAMAGE = Set.of("42P01", "42703", "XX001", "XX002");

        private static final String DISK_FULL = "53100";

        @Override
        public boolean isRemote() {
            return true;
        }

        @Override
        public RuntimeException failure(SQLException cause) {
            String state = String.valueOf(cause.getSQLState());
            String said = String.valueOf(cause.getMessage())
                    .lines()
                    .findFirst()
                    .orElse("")
                    .replaceAll("\\.$", "");
            if (DAMAGE.contains(state)) return new DamagedStore(name + " is damaged: " + said + ".", cause);
            if (state.equals(DISK_FULL)) return new StoreException("The disk that holds " + name + " is full.", cause);
            String remedy = switch (state) {
                case "28P01" -> " " + Password.WAYS;
                case "08004" ->
                    said.contains("password") ? " " + Password.WAYS : " Check the URL, and the server's settings.";
                case "28000" -> " Check that the user exists, and that the server's pg_hba.conf lets it in from here.";
                case "3D000" -> " Make it with createdb, with that user as its owner.";
                case "42501" -> " That user must own the database, or its schema sluice.";
                default -> "";
            };
            var failure = new StoreException("Cannot use " + name + ": " + said + "." + remedy, cause);
            boolean outage = remedy.isEmpty() && (state.startsWith("08") || state.startsWith("57P"));
            return outage ? onOutage.apply(failure) : failure;
        }
    }
}
