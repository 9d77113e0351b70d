// The values come column by column. Properties that others added stay.
UNWIND range(0, size($<key>) - 1) AS i
MERGE (node:<label> {dataset: $dataset, <key>: $<key>[i]})
SET <assignments>
