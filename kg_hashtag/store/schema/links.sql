-- What `ontology link` and `ontology unlink` have said of hashtags.
CREATE TABLE hashtag_links (
    key TEXT NOT NULL,
    iri TEXT NOT NULL,         -- of a concept; empty for every concept that is not linked
    spelling TEXT NOT NULL,
    denotes INTEGER NOT NULL,  -- 1 for a link, 0 for an unlink
    PRIMARY KEY (key, iri)
) WITHOUT ROWID;
