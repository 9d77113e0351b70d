// Which hashtags were common, but are in no post of the year up to the newest?
MATCH (post:Post {dataset: $dataset})-[:USES]->(:Hashtag)
WHERE post.created_at IS NOT NULL
WITH max(post.moment) AS newest
MATCH (post:Post {dataset: $dataset})-[:USES]->(tag:Hashtag)
WHERE post.created_at IS NOT NULL
WITH tag, newest, max(post.moment) AS last_moment, max(post.created_at) AS last_use
WHERE last_moment < newest - 365 * 86400000000
RETURN tag.display AS hashtag, tag.uses AS posts, last_use
ORDER BY posts DESC, hashtag
LIMIT 20
