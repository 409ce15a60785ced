package sluice.store.sqlite;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;
import sluice.store.StoreException;
import sluice.store.codec.Codec;

/** One connection, for one thread at a time. Statements are prepared once, and take values only as parameters. */
final class Database implements AutoCloseable {
    private static final int BUSY_TIMEOUT_MILLIS = 10_000;
    /** Searches are put together from a few parts, so there are only so many texts; this is a guard. */
    private static final int MAX_STATEMENTS = 128;

    private final Path file;
    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    Database(Path file) {
        this.file = file;
        var config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setGetGeneratedKeys(false);
        try {
            // As a URI, a '?' in the path is not taken for the start of options.
            connection = config.createConnection("jdbc:sqlite:" + file.toUri());
        } catch (SQLException cause) {
            throw failure(cause);
        }
    }

    /** Runs statements that have no parameters. */
    void script(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        } catch (SQLException cause) {
            throw failure(cause);
        }
    }

    void update(String sql, @Nullable Object... parameters) {
        try {
            bind(sql, parameters).executeUpdate();
        } catch (SQLException cause) {
            throw discard(sql, cause);
        }
    }

    <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        try (ResultSet rows = bind(sql, parameters).executeQuery()) {
            var results = new ArrayList<T>();
            while (rows.next()) results.add(reader.read(rows));
            return results;
        } catch (SQLException cause) {
            throw discard(sql, cause);
        }
    }

    /** The records in the first column. */
    <T> List<T> records(String sql, Class<T> type, @Nullable Object... parameters) {
        return query(sql, row -> Codec.decode(row.getBytes(1), type), parameters);
    }

    long number(String sql) {
        return query(sql, row -> row.getLong(1)).getFirst();
    }

    /** Ends the open transaction, if SQLite has not already done so because of an error. */
    void rollBack() {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate("ROLLBACK");
        } catch (SQLException cause) {
            if (!String.valueOf(cause.getMessage()).contains("no transaction is active")) throw failure(cause);
        }
    }

    Path file() {
        return file;
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException cause) {
            throw failure(cause);
        }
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
    private StoreException discard(String sql, SQLException cause) {
        PreparedStatement statement = statements.remove(sql);
        try {
            if (statement != null) statement.close();
        } catch (SQLException another) {
            cause.addSuppressed(another);
        }
        return failure(cause);
    }

    private StoreException failure(SQLException cause) {
        return new StoreException("Cannot use " + file + ": " + cause.getMessage() + ".", cause);
    }
}
