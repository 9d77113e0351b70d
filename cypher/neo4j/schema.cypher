// Indexes, not constraints: other people's nodes may have these labels too.
CREATE INDEX kg_hashtag_author IF NOT EXISTS FOR (node:Author) ON (node.dataset, node.key);
CREATE INDEX kg_hashtag_post IF NOT EXISTS FOR (node:Post) ON (node.dataset, node.row);
CREATE INDEX kg_hashtag_revision IF NOT EXISTS FOR (node:Post) ON (node.dataset, node.revision);
CREATE INDEX kg_hashtag_term IF NOT EXISTS FOR (node:Term) ON (node.dataset, node.text);
CREATE INDEX kg_hashtag_hashtag IF NOT EXISTS FOR (node:Hashtag) ON (node.dataset, node.key);
CREATE INDEX kg_hashtag_concept IF NOT EXISTS FOR (node:Concept) ON (node.dataset, node.iri);
CREATE CONSTRAINT kg_hashtag_sync IF NOT EXISTS FOR (sync:GraphSync) REQUIRE sync.dataset IS UNIQUE;
CALL db.awaitIndex('kg_hashtag_author');
CALL db.awaitIndex('kg_hashtag_post');
CALL db.awaitIndex('kg_hashtag_revision');
CALL db.awaitIndex('kg_hashtag_term');
CALL db.awaitIndex('kg_hashtag_hashtag');
CALL db.awaitIndex('kg_hashtag_concept');
