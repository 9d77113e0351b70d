// One new post changes the weights of all its words' edges, but few of their ends. So set the
// edges that stay in place, which is several times faster than making them anew.
UNWIND $rows AS row
MATCH (node:<label> {dataset: $dataset, <key>: row[0]})
USING INDEX node:<label>(dataset, <key>)
WITH node, row[1] AS places
CALL (node, places) {
    MATCH (node)<edge>(other:<other> {dataset: $dataset})
    WITH edge, other.<other_key> AS name, places[other.<other_key>] AS i
    SET edge.count = toFloat($count[i]), edge.weight = $weight[i]
    FOREACH (_ IN CASE WHEN i IS NULL THEN [true] END | DELETE edge)
    RETURN collect(name) AS held
}
UNWIND [name IN keys(places) WHERE NOT name IN held] AS name
MATCH (other:<other> {dataset: $dataset, <other_key>: name})
USING INDEX other:<other>(dataset, <other_key>)
CREATE (node)<edge>(other)
SET edge.count = toFloat($count[places[name]]), edge.weight = $weight[places[name]]
