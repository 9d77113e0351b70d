// One step on from some concepts. A branch for each type, since Ladybug has no type().
MATCH (concept:Concept)-[:IS_A]->(further:Concept)
WHERE concept.iri IN $iris AND concept.dataset = $dataset
RETURN 'IS_A' AS kind, concept.iri AS source, further.iri AS iri, further.label AS label,
    '' AS predicate
UNION ALL
MATCH (concept:Concept)-[:PART_OF]->(further:Concept)
WHERE concept.iri IN $iris AND concept.dataset = $dataset
RETURN 'PART_OF' AS kind, concept.iri AS source, further.iri AS iri, further.label AS label,
    '' AS predicate
UNION ALL
MATCH (concept:Concept)-[:SYNONYM]->(further:Concept)
WHERE concept.iri IN $iris AND concept.dataset = $dataset
RETURN 'SYNONYM' AS kind, concept.iri AS source, further.iri AS iri, further.label AS label,
    '' AS predicate
UNION ALL
MATCH (concept:Concept)-[edge:RELATED]->(further:Concept)
WHERE concept.iri IN $iris AND concept.dataset = $dataset
RETURN 'RELATED' AS kind, concept.iri AS source, further.iri AS iri, further.label AS label,
    edge.predicate AS predicate
