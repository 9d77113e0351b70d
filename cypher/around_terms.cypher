// The words typical of a hashtag: often with it, and seldom with others.
MATCH (term:Term)-[edge:TAGGED]->(:Hashtag {dataset: $dataset, key: $key})
WITH term.text AS text, edge.count / term.uses AS weight, edge.count * edge.weight AS strength
RETURN text, weight
ORDER BY strength DESC, text
LIMIT $k
