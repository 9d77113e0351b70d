DROP INDEX posts_by_id;
DROP INDEX posts_by_fingerprint;
ALTER TABLE posts ADD COLUMN has_platform_id INTEGER NOT NULL DEFAULT 0;

-- Ids were unique: when source 2 brought a second post 7, that was kept as 7~2.
UPDATE posts SET id = substr(id, 1, length(rtrim(id, '0123456789')) - 1)
WHERE id GLOB '?*~[0-9]*' AND EXISTS (
    SELECT 1 FROM origins WHERE origins.row = posts.row AND id GLOB '?*~' || source
);

-- A fingerprint began at the post's time, and now begins at its day.
UPDATE posts SET
    fingerprint = fingerprint - coalesce((created_at % 86400000000 + 86400000000) % 86400000000, 0),
    has_platform_id = id NOTNULL AND is_post_uri(coalesce(id, ''));

CREATE INDEX posts_by_id ON posts (id);
CREATE INDEX posts_by_fingerprint ON posts (fingerprint, created_at, id IS NULL);

-- An outdated wording was kept with the source that gave it.
CREATE TABLE outdated (
    row INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    wording INTEGER NOT NULL,
    PRIMARY KEY (row, wording)
) WITHOUT ROWID;
CREATE INDEX outdated_by_wording ON outdated (wording);
INSERT OR IGNORE INTO outdated SELECT row, outdated FROM origins WHERE outdated NOTNULL;
ALTER TABLE origins RENAME TO old_origins;
CREATE TABLE origins (
    row INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    content INTEGER,
    options INTEGER,
    PRIMARY KEY (row, source)
) WITHOUT ROWID;
INSERT INTO origins (row, source) SELECT row, source FROM old_origins;
DROP TABLE old_origins;

-- Copies with one id were joined even if their times differed. They stay joined.
INSERT OR IGNORE INTO outdated SELECT row, wording_checksum(text, tags) FROM posts
WHERE row IN (SELECT row FROM origins GROUP BY row HAVING count(*) > 1);

-- Deleted ids were kept as they were, and the deleted posts' traces were not erased.
ALTER TABLE tombstones RENAME TO deleted_ids;
CREATE TABLE tombstones (
    digest INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    PRIMARY KEY (digest, created_at, source)
) WITHOUT ROWID;
INSERT OR IGNORE INTO tombstones SELECT digest(id), 0, source FROM deleted_ids;
INSERT INTO erasures SELECT NULL FROM deleted_ids LIMIT 1;
DROP TABLE deleted_ids;
