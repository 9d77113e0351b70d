// Who uses $tag, and since when?
MATCH (:Hashtag {dataset: $dataset, key: lower($tag)})<-[:USES]-(post:Post)<-[:WROTE]-(author:Author)
RETURN author.name AS author, count(*) AS posts,
    min(post.created_at) AS first_use, max(post.created_at) AS last_use
ORDER BY posts DESC, author
LIMIT 20
