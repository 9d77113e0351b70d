// A node without a digest was added by a sync that did not finish.
MATCH (node:<label> {dataset: $dataset})
WHERE node.<key> IS NOT NULL
RETURN collect(node.<key>) AS names, collect(coalesce(node.digest, '')) AS digests
