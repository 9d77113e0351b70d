// Which authors tag like $author? The overlap is the share of their uses that they have in common.
MATCH (own:Author {dataset: $dataset, key: lower($author)})-[:WROTE]->(:Post)-[:USES]->(:Hashtag)
WITH own, count(*) AS own_total
MATCH (own)-[:WROTE]->(:Post)-[:USES]->(tag:Hashtag)
WITH own, own_total, tag, count(*) AS own_uses
MATCH (tag)<-[:USES]-(:Post)<-[:WROTE]-(other:Author)
WHERE other.key <> own.key
WITH other, tag, own_total, own_uses, count(*) AS uses
WITH other, own_total, count(*) AS hashtags,
    sum(CASE WHEN uses < own_uses THEN uses ELSE own_uses END) AS common
MATCH (other)-[:WROTE]->(:Post)-[:USES]->(:Hashtag)
WITH other, own_total, hashtags, common, count(*) AS total
RETURN other.name AS author, hashtags AS shared_hashtags,
    round(2.0 * common / (own_total + total), 3) AS overlap
ORDER BY overlap DESC, author
LIMIT 20
