MATCH (node:<label> {digest: $mark})<edge>(:<other>)
DELETE edge
