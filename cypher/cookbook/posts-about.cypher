// Which posts are about any kind of $concept, such as bird, by their words or their hashtags?
MATCH (broad:Concept {dataset: $dataset})
WHERE lower(broad.label) = lower($concept)
MATCH (broad)<-[:IS_A*0..8]-(narrow:Concept)
WITH DISTINCT narrow
MATCH (narrow)-[:SYNONYM*0..1]->(kind:Concept)
WITH DISTINCT kind
MATCH (kind)<-[edge:MENTIONS|DENOTES]-(source)
OPTIONAL MATCH (source)<-[:USES]-(tagged:Post)
WITH coalesce(tagged.row, source.row) AS number, min(kind.label) AS kind,
    max(coalesce(edge.weight, edge.confidence)) AS weight
MATCH (post:Post {dataset: $dataset, row: number})
RETURN post.id AS id, post.created_at AS created_at, kind, weight, post.text AS text
ORDER BY weight DESC, post.moment DESC, post.row
LIMIT 20
