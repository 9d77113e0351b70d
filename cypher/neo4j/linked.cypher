// The concepts that any post, term or hashtag but the given ones leads to.
MATCH (concept:Concept {dataset: $dataset})
WHERE concept.iri IS NOT NULL AND (
    EXISTS { (concept)<-[:MENTIONS]-(post:Post) WHERE NOT post.row IN $rows }
    OR EXISTS { (concept)<-[:DENOTES]-(term:Term) WHERE NOT term.text IN $terms }
    OR EXISTS { (concept)<-[:DENOTES]-(tag:Hashtag) WHERE NOT tag.key IN $keys }
)
RETURN collect(concept.iri) AS iris
