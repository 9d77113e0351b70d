// Which hashtags do people give $concept, such as kitten, or what it is a kind of?
MATCH (meant:Concept {dataset: $dataset})
WHERE lower(meant.label) = lower($concept)
MATCH (meant)-[:IS_A|SYNONYM*0..2]->(topic:Concept)
WHERE topic.hashtags IS NOT NULL
RETURN DISTINCT topic.label AS concept, topic.source AS source, topic.hashtags AS hashtags
ORDER BY concept, source, hashtags
LIMIT 20
