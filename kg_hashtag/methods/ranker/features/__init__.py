"""Step three: the features. A group is one module, and one entry in the table here.

Groups run in this order, so one may read the features of those above it.
"""

from kg_hashtag.methods.ranker.features import (
    association,
    company,
    concept,
    custom,
    families,
    flooding,
    habit,
    meaning,
    nearest,
    phrase,
    placement,
    plain_word,
    spelling,
    trend,
)

GROUPS = {
    "nearest": nearest.GROUP,
    "trend": trend.GROUP,
    "habit": habit.GROUP,
    "company": company.GROUP,
    "association": association.GROUP,
    "spelling": spelling.GROUP,
    "plain word": plain_word.GROUP,
    "phrase": phrase.GROUP,
    "families": families.GROUP,
    "placement": placement.GROUP,
    "flooding": flooding.GROUP,
    "meaning": meaning.GROUP,
    "concept": concept.GROUP,
    "custom": custom.GROUP,
}
