// Ladybug needs its tables declared. Neo4j holds the same labels, types and properties.
CREATE NODE TABLE Author (key STRING PRIMARY KEY, name STRING, digest STRING, dataset STRING);
CREATE NODE TABLE Post (
    row INT64 PRIMARY KEY,
    id STRING,
    text STRING,
    created_at TIMESTAMP,
    likes INT64,
    reposts INT64,
    moment INT64,
    author STRING,
    tags STRING,
    edited_at TIMESTAMP,
    has_platform_id BOOLEAN,
    source INT64,
    revision INT64,
    digest STRING,
    dataset STRING
);
CREATE NODE TABLE Term (
    text STRING PRIMARY KEY,
    uses INT64,
    window_uses INT64,
    entropy DOUBLE,
    degree INT64,
    digest STRING,
    dataset STRING
);
CREATE NODE TABLE Hashtag (
    key STRING PRIMARY KEY,
    display STRING,
    uses INT64,
    digest STRING,
    dataset STRING
);
CREATE NODE TABLE Concept (
    iri STRING PRIMARY KEY,
    label STRING,
    source STRING,
    hashtags STRING,
    digest STRING,
    dataset STRING
);
CREATE NODE TABLE GraphSync (dataset STRING PRIMARY KEY, state STRING);

CREATE REL TABLE WROTE (FROM Author TO Post);
CREATE REL TABLE USES (FROM Post TO Hashtag);
CREATE REL TABLE MENTIONS (FROM Post TO Concept, weight DOUBLE);
CREATE REL TABLE CO_OCCURS (
    FROM Term TO Term,
    FROM Term TO Hashtag,
    FROM Hashtag TO Term,
    FROM Hashtag TO Hashtag,
    count DOUBLE,
    weight DOUBLE
);
CREATE REL TABLE TAGGED (FROM Term TO Hashtag, FROM Hashtag TO Hashtag, count DOUBLE, weight DOUBLE);
CREATE REL TABLE DENOTES (FROM Term TO Concept, FROM Hashtag TO Concept, confidence DOUBLE);
CREATE REL TABLE IS_A (FROM Concept TO Concept);
CREATE REL TABLE PART_OF (FROM Concept TO Concept);
CREATE REL TABLE SYNONYM (FROM Concept TO Concept);
CREATE REL TABLE RELATED (FROM Concept TO Concept, predicate STRING);
