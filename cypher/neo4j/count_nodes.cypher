MATCH (node:<label> {dataset: $dataset})
WHERE node.<key> IS NOT NULL
RETURN count(node)
