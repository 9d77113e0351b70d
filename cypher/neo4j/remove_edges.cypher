// Edges that others added stay.
UNWIND $names AS name
MATCH (node:<label> {dataset: $dataset, <key>: name})
USING INDEX node:<label>(dataset, <key>)
MATCH (node)<edge>(:<other> {dataset: $dataset})
DELETE edge
