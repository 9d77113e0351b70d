MATCH <pattern> RETURN count(*) AS total
