// What does $author keep writing about, but never tag? `hashtag` is what the others use for it.
MATCH (author:Author {dataset: $dataset, key: lower($author)})-[:WROTE]->(:Post)-[edge:MENTIONS]->(concept:Concept)
WITH author, concept, count(*) AS posts, sum(edge.weight) AS weight
WHERE posts >= 2
OPTIONAL MATCH (concept)<-[:DENOTES]-(tag:Hashtag)
OPTIONAL MATCH (tag)<-[:USES]-(own:Post)<-[:WROTE]-(author)
WITH concept, posts, weight, min(tag.display) AS hashtag, count(own) AS tagged
WHERE tagged = 0
RETURN concept.label AS topic, posts, hashtag, round(weight, 2) AS weight
ORDER BY weight DESC, topic
LIMIT 20
