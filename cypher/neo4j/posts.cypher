// The posts that were written after a revision, as the store has them. Times are in microseconds.
MATCH (post:Post {dataset: $dataset})
USING INDEX post:Post(dataset, revision)
WHERE post.revision > $since
RETURN [
    post.row, post.moment, post.id, post.author,
    CASE WHEN post.created_at IS NOT NULL THEN post.moment END,
    post.edited_at.epochSeconds * 1000000 + post.edited_at.microsecond,
    post.text, coalesce(post.tags, ''), post.has_platform_id, post.likes, post.reposts, post.source
] AS post
