"""Step two: the candidates. A source is one module, and one entry in a table here."""

from kg_hashtag.methods.ranker.candidates import (
    concepts,
    habit,
    meaning,
    paths,
    phrases,
    recent,
    similar_posts,
    spelled,
    vocabulary,
)

VOTE_SOURCES = {
    "similar posts": similar_posts.SOURCE,
    "habit": habit.SOURCE,
    "recent posts": recent.SOURCE,
    "spelled": spelled.SOURCE,
    "meaning": meaning.SOURCE,
    "concepts": concepts.SOURCE,
    "paths": paths.SOURCE,
}
NEW_TAG_SOURCES = {
    "vocabulary": vocabulary.SOURCE,
    "phrases": phrases.SOURCE,
}
