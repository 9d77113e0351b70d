LOAD WITH HEADERS (<columns>) FROM '<file>' (<dialect>)
MATCH (node:<label> {<key>: given_<key>})
SET <assignments>
