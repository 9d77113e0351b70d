// Which hashtags go with $word?
MATCH (term:Term {dataset: $dataset, text: lower($word)})-[edge:TAGGED]->(tag:Hashtag)
RETURN tag.display AS hashtag, edge.count AS posts, edge.count / term.uses AS share
ORDER BY posts DESC, hashtag
LIMIT 20
