// One of the store's tables, in parts.
MATCH (part:GraphTable {dataset: $dataset, name: $name})
WITH part ORDER BY part.start
RETURN part.content AS content
