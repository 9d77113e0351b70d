-- What became of posts after the write that added them: row numbers, and nothing of their content.
CREATE TABLE changes (
    row INTEGER NOT NULL,
    kind INTEGER NOT NULL,       -- 0 edited, 1 recounted, 2 removed
    revision INTEGER NOT NULL,   -- the latest that did this to the row
    PRIMARY KEY (row, kind)
) WITHOUT ROWID;
CREATE INDEX changes_by_revision ON changes (kind, revision);
