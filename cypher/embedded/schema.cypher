// Ladybug needs its tables declared. Neo4j holds the same labels, types and properties.
CREATE NODE TABLE Term (
    text STRING PRIMARY KEY,
    uses INT64,
    window_uses INT64,
    entropy DOUBLE,
    degree INT64,
    dataset STRING
);
CREATE NODE TABLE Hashtag (key STRING PRIMARY KEY, display STRING, uses INT64, dataset STRING);
CREATE NODE TABLE Concept (
    iri STRING PRIMARY KEY,
    label STRING,
    source STRING,
    hashtags STRING,
    dataset STRING
);
CREATE NODE TABLE GraphSync (dataset STRING PRIMARY KEY, state STRING);

CREATE REL TABLE CO_OCCURS (
    FROM Term TO Term,
    FROM Term TO Hashtag,
    FROM Hashtag TO Term,
    FROM Hashtag TO Hashtag,
    count DOUBLE,
    weight DOUBLE
);
CREATE REL TABLE TAGGED (FROM Term TO Hashtag, FROM Hashtag TO Hashtag, count DOUBLE, weight DOUBLE);
CREATE REL TABLE DENOTES (FROM Term TO Concept, FROM Hashtag TO Concept);
CREATE REL TABLE IS_A (FROM Concept TO Concept);
CREATE REL TABLE PART_OF (FROM Concept TO Concept);
CREATE REL TABLE SYNONYM (FROM Concept TO Concept);
