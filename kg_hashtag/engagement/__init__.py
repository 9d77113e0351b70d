"""Which hashtags go with more likes or reposts."""
