"""The default method: retrieval, then candidates, then features, then a learned model."""
