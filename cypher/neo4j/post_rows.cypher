MATCH (post:Post {dataset: $dataset})
WHERE post.row IS NOT NULL
RETURN collect(post.row) AS rows
