ALTER TABLE posts ADD COLUMN likes INTEGER;
ALTER TABLE posts ADD COLUMN reposts INTEGER;
ALTER TABLE origins ADD COLUMN other_time INTEGER;
CREATE INDEX posts_without_tags ON posts (author) WHERE tags = '';

-- Which posts the earlier revisions changed was not kept, so only the newest has a last row.
ALTER TABLE revisions ADD COLUMN last_row INTEGER;
ALTER TABLE revisions ADD COLUMN erased INTEGER NOT NULL DEFAULT 0;
ALTER TABLE revisions ADD COLUMN aliased INTEGER NOT NULL DEFAULT 0;
UPDATE revisions SET last_row = coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'posts'), 0)
WHERE number = (SELECT max(number) FROM revisions);
