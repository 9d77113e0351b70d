// By type, those that leave the nodes with one label.
MATCH (node:<label> {dataset: $dataset})-[edge]->({dataset: $dataset})
WHERE node.<key> IS NOT NULL
RETURN type(edge), count(edge)
