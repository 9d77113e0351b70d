// What else do the imported ontologies say of what $tag stands for, and is there a hashtag for it?
MATCH (:Hashtag {dataset: $dataset, key: lower($tag)})-[:DENOTES]->(:Concept)-[fact:RELATED]->(object:Concept)
OPTIONAL MATCH (object)<-[:DENOTES]-(other:Hashtag)
RETURN DISTINCT fact.predicate AS predicate, object.label AS concept, other.display AS hashtag
ORDER BY predicate, concept, hashtag
LIMIT 20
