MERGE (sync:GraphSync {dataset: $dataset})
SET sync.state = $state
