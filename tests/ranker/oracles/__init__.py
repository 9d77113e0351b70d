"""The ranker's steps in slow, plain Python, from a list of posts and with no index.

A source's or a group's oracle answers for one hashtag. They assume an effort that reads every post.
"""

from tests.ranker.oracles import knowledge, letters, usage

GROUPS = {
    "nearest": usage.nearest,
    "trend": usage.trend,
    "habit": usage.habit,
    "company": usage.company,
    "association": usage.association,
    "spelling": letters.spelling,
    "plain word": letters.plain_word,
    "phrase": letters.phrase,
    "families": letters.families,
    "placement": usage.placement,
    "flooding": usage.flooding,
    "meaning": knowledge.meaning,
    "concept": knowledge.concept,
    "custom": knowledge.custom,
}
