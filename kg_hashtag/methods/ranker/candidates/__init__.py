"""Step two: the candidates. A source is one module, and one entry in a table here."""

from kg_hashtag.methods.ranker.candidates import habit, phrases, recent, similar_posts, spelled

VOTE_SOURCES = {
    "similar posts": similar_posts.SOURCE,
    "habit": habit.SOURCE,
    "recent posts": recent.SOURCE,
    "spelled": spelled.SOURCE,
}
NEW_TAG_SOURCES = {
    "phrases": phrases.SOURCE,
}
