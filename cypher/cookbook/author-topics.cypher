// What does $author write about, more than the others do?
MATCH (:Author {dataset: $dataset, key: lower($author)})-[:WROTE]->(:Post)-[own:MENTIONS]->(concept:Concept)
WITH concept, count(*) AS posts, sum(own.weight) AS weight
WHERE posts >= 2
MATCH (concept)<-[:MENTIONS]-(:Post)
WITH concept, posts, weight, count(*) AS in_all
RETURN concept.label AS topic, posts, in_all, round(weight * sqrt(1.0 * posts / in_all), 2) AS score
ORDER BY score DESC, topic
LIMIT 20
