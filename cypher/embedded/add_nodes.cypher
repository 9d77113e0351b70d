LOAD WITH HEADERS (<columns>) FROM '<file>' (<dialect>)
CREATE (:<label> {<properties>})
