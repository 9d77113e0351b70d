-- The followed sources. One that was unfollowed stays, so that it can be taken up where it was.
CREATE TABLE follows (
    source INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE,
    definition TEXT NOT NULL,    -- JSON: where it is, and what the user asked for
    progress TEXT NOT NULL       -- JSON: how far it has been read
);

-- Where a timeline listed each post, by which one that it lists no more is noticed.
CREATE TABLE listings (
    row INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    key TEXT NOT NULL,           -- by which the server knows it
    position TEXT NOT NULL,      -- in the timeline's order
    PRIMARY KEY (row, source)
) WITHOUT ROWID;
CREATE INDEX listings_by_position ON listings (source, position, key);

-- Digests of the posts and authors that were forgotten, which this source may not bring back.
CREATE TABLE unwanted (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    digest INTEGER NOT NULL,
    PRIMARY KEY (source, digest)
) WITHOUT ROWID;
