CREATE (:GraphTable {dataset: $dataset, name: $name, start: $start, content: $content})
