// One MATCH for both ends would pair every node with every other.
LOAD WITH HEADERS (<columns>) FROM '<file>' (<dialect>)
MATCH (node:<label> {<key>: given_start})
WITH *
MATCH (other:<other> {<other_key>: given_end})
CREATE (node)-[:<kind> {<properties>}]->(other)
