package sluice.store.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.store.codec.Codec;

/** One connection, for one thread at a time. Statements are prepared once, and take values only as parameters. */
public final class Database implements AutoCloseable {
    /** Searches are put together from a few parts, so there are only so many texts; this is a guard. */
    private static final int MAX_STATEMENTS = 128;

    private static final int MAX_GATHERED = 1_000;

    private final Connection connection;
    private final Driver driver;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private @Nullable String gatheredSql;
    private int gathered;

    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** The ways of what is behind the connection. */
    public interface Driver {
        /** The file or the URL. */
        String name();

        /** Whether each statement costs a round trip. */
        boolean isRemote();

        RuntimeException failure(SQLException cause);
    }

    public Database(Connection connection, Driver driver) {
        this.connection = connection;
        this.driver = driver;
    }

    /** Runs statements that have no parameters. */
    public void script(String sql) {
        sendGathered();
        try (Statement statement = connection.createStatement()) {
            if (driver.isRemote()) statement.execute(sql);
            else statement.executeUpdate(sql); // SQLite's execute() would stop after the first.
        } catch (SQLException cause) {
            throw driver.failure(cause);
        }
    }

    /** Returns how many rows it changed. */
    public int update(String sql, @Nullable Object... parameters) {
        sendGathered();
        try {
            return bind(sql, parameters).executeUpdate();
        } catch (SQLException cause) {
            throw discard(sql, cause);
        }
    }

    /** An update within a transaction that may wait, to travel with the like ones that follow. Order is kept. */
    public void gather(String sql, @Nullable Object... parameters) {
        if (!driver.isRemote()) {
            update(sql, parameters);
            return;
        }
        if (!sql.equals(gatheredSql) || gathered == MAX_GATHERED) sendGathered();
        try {
            bind(sql, parameters).addBatch();
            gatheredSql = sql;
            gathered++;
        } catch (SQLException cause) {
            throw discard(sql, cause);
        }
    }

    public <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        sendGathered();
        try (ResultSet rows = bind(sql, parameters).executeQuery()) {
            var results = new ArrayList<T>();
            while (rows.next()) results.add(reader.read(rows));
            return results;
        } catch (SQLException cause) {
            throw discard(sql, cause);
        }
    }

    /** The records in the first column. */
    public <T> List<T> records(String sql, Class<T> type, @Nullable Object... parameters) {
        return query(sql, row -> Codec.decode(row.getBytes(1), type), parameters);
    }

    public long number(String sql, @Nullable Object... parameters) {
        return query(sql, row -> row.getLong(1), parameters).getFirst();
    }

    /** Ends the open transaction, if SQLite has not already done so because of an error. */
    public void rollBack() {
        try (Statement statement = connection.createStatement()) {
            PreparedStatement waiting = takeGathered();
            if (waiting != null) waiting.clearBatch();
            statement.executeUpdate("ROLLBACK");
        } catch (SQLException cause) {
            if (!String.valueOf(cause.getMessage()).contains("no transaction is active")) throw driver.failure(cause);
        }
    }

    public String name() {
        return driver.name();
    }

    boolean isRemote() {
        return driver.isRemote();
    }

    public boolean isClosed() {
        try {
            return connection.isClosed();
        } catch (SQLException cause) {
            throw driver.failure(cause);
        }
    }

    /** Hangs up on a server, from any thread, so that a statement that waits for it fails. */
    public void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException cause) {
            throw driver.failure(cause);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException cause) {
            throw driver.failure(cause);
        }
    }

    private void sendGathered() {
        String sql = gatheredSql;
        PreparedStatement waiting = takeGathered();
        if (sql == null || waiting == null) return;
        try {
            waiting.executeBatch();
        } catch (SQLException cause) {
            // The outer message would quote the statement's values, which are users' scripts and environments.
            throw discard(sql, Objects.requireNonNullElse(cause.getNextException(), cause));
        }
    }

    private @Nullable PreparedStatement takeGathered() {
        PreparedStatement waiting = gatheredSql == null ? null : statements.get(gatheredSql);
        gatheredSql = null;
        gathered = 0;
        return waiting;
    }

    private PreparedStatement bind(String sql, @Nullable Object[] parameters) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            if (statements.size() == MAX_STATEMENTS) {
                for (PreparedStatement old : statements.values()) old.close();
                statements.clear();
            }
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < parameters.length; i++) statement.setObject(i + 1, parameters[i]);
        return statement;
    }

    /** The driver may have finalised a statement that failed. */
    private RuntimeException discard(String sql, SQLException cause) {
        PreparedStatement statement = statements.remove(sql);
        try {
            if (statement != null) statement.close();
        } catch (SQLException another) {
            cause.addSuppressed(another);
        }
        return driver.failure(cause);
    }
}
