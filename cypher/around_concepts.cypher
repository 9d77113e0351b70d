MATCH (:Hashtag {dataset: $dataset, key: $key})-[edge:DENOTES]->(concept:Concept)
RETURN concept.iri AS iri, concept.label AS label, coalesce(edge.confidence, 1.0) AS confidence
ORDER BY iri
LIMIT $k
