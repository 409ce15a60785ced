-- What PostgreSQL has beside the tables that it shares with SQLite.

CREATE TABLE format (version BIGINT NOT NULL);
INSERT INTO format VALUES (0);

-- One row. The epoch is a key, so a writer's FOR KEY SHARE holds up a takeover, and not a renewal.
CREATE TABLE lease (
    epoch BIGINT PRIMARY KEY,
    holder TEXT NOT NULL,
    expires TIMESTAMPTZ NOT NULL
);
INSERT INTO lease VALUES (0, '', '-infinity');

CREATE TABLE controller (
    id TEXT PRIMARY KEY,
    record BYTEA NOT NULL,
    alive_until TIMESTAMPTZ NOT NULL
);

-- Returns the new epoch, or 0. It is one statement, so that a caller that is paused cannot keep its locks.
CREATE FUNCTION take_lease(taker TEXT, own_epoch BIGINT, millis BIGINT) RETURNS BIGINT LANGUAGE plpgsql AS $$
DECLARE
    taken BIGINT;
BEGIN
    UPDATE lease SET holder = taker WHERE expires < clock_timestamp() OR (holder = taker AND epoch = own_epoch);
    IF NOT FOUND THEN
        RETURN 0;
    END IF;
    -- The last leader may be paused or cut off in the middle of a transaction.
    PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND application_name = 'sluice writer' AND usename = current_user;
    UPDATE lease SET epoch = epoch + 1 RETURNING epoch INTO taken;
    UPDATE lease SET expires = clock_timestamp() + millis * interval '1 millisecond';
    RETURN taken;
END
$$;
