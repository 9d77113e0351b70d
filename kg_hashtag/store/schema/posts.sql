-- Times are microseconds since 1970, UTC.
CREATE TABLE posts (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    moment INTEGER NOT NULL,     -- created_at, or else that of the newest post when this one came
    id TEXT,
    author TEXT,
    created_at INTEGER,
    edited_at INTEGER,
    text TEXT NOT NULL,
    tags TEXT NOT NULL,          -- as typed, one to a line
    fingerprint INTEGER NOT NULL, -- of author, day and text
    has_platform_id INTEGER NOT NULL DEFAULT 0, -- if not, other posts may have the same id
    likes INTEGER,
    reposts INTEGER
);
CREATE INDEX posts_by_id ON posts (id);
CREATE INDEX posts_by_fingerprint ON posts (fingerprint, created_at, id IS NULL);
CREATE INDEX posts_by_moment ON posts (moment);
CREATE INDEX posts_without_tags ON posts (author) WHERE tags = '';

-- The loaded files. Source 0 stands for `add`.
CREATE TABLE sources (source INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE);
INSERT INTO sources VALUES (0, '');

-- Which sources gave which posts.
CREATE TABLE origins (
    row INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    content INTEGER,             -- checksum of the file, when it last gave this post
    options INTEGER,             -- checksum of the options with which it was read then
    other_time INTEGER,          -- the time that it gave, if that is not the post's
    PRIMARY KEY (row, source)
) WITHOUT ROWID;

-- The wordings of a post that gave way to another, so that no copy brings one back.
CREATE TABLE outdated (
    row INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    wording INTEGER NOT NULL,    -- checksum of the text and hashtags
    PRIMARY KEY (row, wording)
) WITHOUT ROWID;
CREATE INDEX outdated_by_wording ON outdated (wording);

-- Posts that a stream deleted, so that loading them again does not bring them back.
CREATE TABLE tombstones (
    digest INTEGER NOT NULL,     -- of the post's id, or of its author, day and wording
    created_at INTEGER NOT NULL, -- 0 with an id, and for a post with no time
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    PRIMARY KEY (digest, created_at, source)
) WITHOUT ROWID;

-- One line for each recent write. What was derived at a listed stamp can catch up, and what was
-- derived at any other must be rebuilt.
CREATE TABLE revisions (
    number INTEGER PRIMARY KEY,
    stamp TEXT NOT NULL,
    from_moment INTEGER,         -- the earliest (moment, row) that it changed
    from_row INTEGER,
    last_row INTEGER,            -- the highest row given out by then
    erased INTEGER NOT NULL DEFAULT 0,
    aliased INTEGER NOT NULL DEFAULT 0
);
INSERT INTO revisions (number, stamp, last_row) VALUES (0, lower(hex(randomblob(8))), 0);
