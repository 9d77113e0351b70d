// Which hashtags have gained most in the 30 days up to the newest post, on the 30 before?
// The engines share no arithmetic on times, so this uses `moment`, which is in microseconds.
MATCH (post:Post {dataset: $dataset})-[:USES]->(:Hashtag)
WHERE post.created_at IS NOT NULL
WITH max(post.moment) AS newest
WITH newest - 30 * 86400000000 AS recently, newest - 60 * 86400000000 AS earlier
MATCH (post:Post {dataset: $dataset})-[:USES]->(tag:Hashtag)
WHERE post.created_at IS NOT NULL AND post.moment > earlier
WITH tag, count(*) AS posts, sum(CASE WHEN post.moment > recently THEN 1 ELSE 0 END) AS now
WHERE now > posts - now
RETURN tag.display AS hashtag, now AS last_30_days, posts - now AS the_30_before
ORDER BY last_30_days - the_30_before DESC, hashtag
LIMIT 20
