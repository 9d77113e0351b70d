"""The way from a word of the draft to a hashtag's concept, as the start of a sentence."""

from itertools import pairwise

from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import FROM_IMPORT, PART_OF
from kg_hashtag.knowledge.topic_graph import CUE, NO_TOPIC, TopicGraph
from kg_hashtag.methods.ranker.context import NONE
from kg_hashtag.numeric.arrays import Record
from kg_hashtag.text.folding import fold
from kg_hashtag.text.tokens import Tokens

MOST_STEPS = 8
LIKENESS_STEPS = 6


def link_in_words(
    knowledge: Knowledge, graph: TopicGraph, tokens: Tokens, candidate: Record
) -> str:
    """Such as "“kitten” is a kind of cat"."""
    target, first = int(candidate["concept"]), int(candidate["mentioned_concept"])
    name = _name_of(knowledge, target)
    if first == NONE:
        return f"The draft reads like a post about {name}"
    row = tokens.rows.values[candidate["mention_start"] : candidate["mention_end"]].tolist()
    *first_words, last_word = (tokens.spellings[token] for token in row)
    if last_word.islower() and last_word.endswith("s"):
        last_word = knowledge.lexicon.lemma(last_word)
    words = f"“{' '.join([*first_words, last_word])}”"
    if candidate["mention_kind"] == CUE:
        return f"{words} points to {name}"
    if first == target:
        is_its_name = fold(words[1:-1]) == fold(name)
        return f"The draft mentions {words}" if is_its_name else f"{words} means {name}"
    way = _way(graph, first, target)
    steps = list(pairwise(way))
    if any(whole in knowledge.topics.related(part, PART_OF) for part, whole in steps):
        return f"{words} belongs to {name}"
    if all(_is_kind_of(knowledge, graph, *step) for step in steps):
        return f"{words} is a kind of {name}"
    return f"{words} comes under {name}"


def _name_of(knowledge: Knowledge, concept: int) -> str:
    """A vocabulary's word for it is plainer than WordNet's: "cat", not "domestic cat"."""
    table = knowledge.table
    equivalents = table.synsets + (table.representatives[table.synsets :] == concept).nonzero()[0]
    return next(filter(None, map(knowledge.label, [*equivalents.tolist(), concept])), "it")


def _way(graph: TopicGraph, start: int, end: int) -> list[int]:
    ways = [[start]]
    for way in ways:
        if way[-1] == end:
            return way
        first, last = graph.concepts["first_link"][way[-1] : way[-1] + 2]
        parents = graph.links["parent"][first:last].tolist() if len(way) <= MOST_STEPS else []
        ways += [[*way, parent] for parent in parents if parent not in way]
    return [start, end]


def _is_kind_of(knowledge: Knowledge, graph: TopicGraph, child: int, parent: int) -> bool:
    """The starter files a topic under broader ones that need not be its kind: guitar under music.

    There WordNet must agree, by its taxonomy or by defining the child as a like thing of that name.
    """
    table, taxonomy = knowledge.table, knowledge.taxonomy
    if graph.concepts["topic"][child] == NO_TOPIC or table.origins[child] == FROM_IMPORT:
        return True
    if max(child, parent) >= table.synsets:
        return False
    above_child, above_parent = (
        {c for c, _ in taxonomy.lineage(one, LIKENESS_STEPS)} for one in (child, parent)
    )
    is_defined_by = _name_of(knowledge, parent) in knowledge.lexicon.gloss(child)
    return parent in above_child or (is_defined_by and not above_child.isdisjoint(above_parent))
