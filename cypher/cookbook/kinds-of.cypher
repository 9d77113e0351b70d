// Which hashtags name a kind of $concept, such as animal or disease?
MATCH (broad:Concept {dataset: $dataset})
WHERE lower(broad.label) = lower($concept)
MATCH (broad)<-[:IS_A*1..8]-(narrow:Concept)
MATCH (narrow)<-[:DENOTES]-(tag:Hashtag)
RETURN DISTINCT tag.display AS hashtag, narrow.label AS kind, tag.uses AS posts
ORDER BY posts DESC, hashtag, kind
LIMIT 20
