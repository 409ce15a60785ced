-- For SQLite. PostgreSQL gets the same text with BIGINT and BYTEA as its types, and without WITHOUT ROWID.

-- One row an attempt. `record` is the whole job, and the other columns repeat what searches need.
-- Times are microseconds since 1970. A name is a BLOB because it need not be UTF-8.
CREATE TABLE job (
    id INTEGER NOT NULL,
    restarts INTEGER NOT NULL,
    family INTEGER NOT NULL,
    first_task INTEGER,
    last_task INTEGER,
    uid INTEGER NOT NULL,
    name BLOB NOT NULL,
    state TEXT NOT NULL,
    submitted INTEGER NOT NULL,
    started INTEGER,
    ended INTEGER,
    record BLOB NOT NULL,
    PRIMARY KEY (id, restarts)
);
CREATE INDEX job_by_family ON job (family, first_task);
CREATE INDEX job_folded ON job (family, last_task) WHERE first_task < last_task;
CREATE INDEX job_by_end ON job (ended);
CREATE INDEX job_by_name ON job (name);

CREATE TABLE step (
    job INTEGER NOT NULL,
    restarts INTEGER NOT NULL,
    step INTEGER NOT NULL,
    live INTEGER NOT NULL,
    record BLOB NOT NULL,
    PRIMARY KEY (job, restarts, step)
);

CREATE INDEX step_live ON step (job) WHERE live = 1;

-- Scripts and environments, by their SHA-256.
CREATE TABLE content (
    hash TEXT PRIMARY KEY,
    bytes BLOB NOT NULL
);

-- Who uses each, so that it can be purged with the last of them. `content` is the start of its hash, and `job` is a
-- family, or the negated id of a job whose steps use it.
CREATE TABLE content_use (
    content INTEGER NOT NULL,
    job INTEGER NOT NULL,
    PRIMARY KEY (content, job)
) WITHOUT ROWID;

-- The replies to accepted requests. Ids begin with their time, so the oldest come first.
CREATE TABLE request (
    id BLOB PRIMARY KEY,
    answered INTEGER NOT NULL,
    reply BLOB NOT NULL
) WITHOUT ROWID;

-- The feed: the changes of one commit, under the number of the last of them.
CREATE TABLE bulletin (
    number INTEGER PRIMARY KEY,
    made INTEGER NOT NULL,
    record BLOB NOT NULL
);

CREATE TABLE node (
    name TEXT PRIMARY KEY,
    record BLOB NOT NULL
) WITHOUT ROWID;

-- Accounts, reservations and the like. The kind is the record's class.
CREATE TABLE entry (
    kind TEXT NOT NULL,
    key BLOB NOT NULL,
    record BLOB NOT NULL,
    PRIMARY KEY (kind, key)
) WITHOUT ROWID;

-- Values of which there is one.
CREATE TABLE singleton (
    name TEXT PRIMARY KEY,
    record BLOB NOT NULL
) WITHOUT ROWID;
