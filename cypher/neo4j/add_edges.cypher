// The edges of $names[n] are those from $offsets[n] on, among the $ends and the other columns.
UNWIND range(0, size($names) - 1) AS n
MATCH (node:<label> {dataset: $dataset, <key>: $names[n]})
USING INDEX node:<label>(dataset, <key>)
UNWIND range($offsets[n], $offsets[n + 1] - 1) AS i
MATCH (other:<other> {dataset: $dataset, <other_key>: $ends[i]})
USING INDEX other:<other>(dataset, <other_key>)
CREATE (node)<edge>(other)
SET edge += {<properties>}
