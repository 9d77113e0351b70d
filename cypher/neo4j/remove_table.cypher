MATCH (part:GraphTable {dataset: $dataset, name: $name})
DELETE part
