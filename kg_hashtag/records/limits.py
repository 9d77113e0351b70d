"""Stated limits, each well above real use. Past one comes a quick, clear refusal."""

MAX_POST_CHARACTERS = 100_000
MAX_NAME_CHARACTERS = 1_000
"""Of an id or an author."""
MAX_TAG_CHARACTERS = 280
MAX_TAGS_PER_POST = 200
MAX_SUGGESTIONS = 1_000
MAX_DRAFTS = 1_000
"""In one HTTP request. The client splits a longer list."""
UNLIMITED = 2**31 - 1
"""What a setting of `all` stands for."""
