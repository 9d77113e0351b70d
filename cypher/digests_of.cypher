// As digests.cypher, for some nodes.
MATCH (node:<label> {dataset: $dataset})
WHERE node.<key> IN $names
RETURN collect(node.<key>) AS names, collect(coalesce(node.digest, '')) AS digests
