"""Saying in plain sentences where two networks meet."""

from collections.abc import Iterator, Sequence

from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import NO_CONCEPT, PART_OF, SIMILAR
from kg_hashtag.knowledge.vectors import FIRST, SECOND, WordVectors
from kg_hashtag.knowledge.words import spaced
from kg_hashtag.methods.semantic.builder import Builder
from kg_hashtag.methods.semantic.expansion import MOST_STEPS, Substitute
from kg_hashtag.methods.semantic.network import Node, SemanticNetwork

MOST_SHARED_WORDS, MOST_BRIDGES = 5, 3
NEIGHBOURS = 3


def bridges(
    builder: Builder,
    query: SemanticNetwork,
    other: SemanticNetwork,
    substitutes: Sequence[Substitute] = (),
) -> list[str]:
    """The words that both texts hold, then the closest ties between those that they do not."""
    knowledge, vectors = builder.knowledge, builder.vectors
    theirs = {lemma for lemma, _ in other.originals}
    shared = [lemma for lemma, _ in query.originals if lemma in theirs]
    sentences = [
        sentence
        for _, word, relative in substitutes
        if relative[0] in theirs
        for _, sentence in sorted(_ties(knowledge, vectors, word, relative, MOST_STEPS))[:1]
    ]
    ties = sorted(
        (distance, -weight * other_weight, sentence)
        for node, weight in query.originals.items()
        for other_node, other_weight in other.originals.items()
        if node[0] not in shared and other_node[0] not in shared
        for distance, sentence in sorted(_ties(knowledge, vectors, node, other_node))[:1]
    )
    sentences = [*dict.fromkeys(sentences + [sentence for *_, sentence in ties])][:MOST_BRIDGES]
    names = ", ".join(map(_quoted, shared[:MOST_SHARED_WORDS]))
    return [f"Both say {names}.", *sentences] if shared else sentences


def _ties(
    knowledge: Knowledge, vectors: WordVectors, first: Node, second: Node, most_steps: int = 2
) -> Iterator[tuple[int, str]]:
    """Each with a rough distance, by which the plainest tie is told first."""
    one, another = _quoted(first[0]), _quoted(second[0])
    if second[0] in vectors.neighbours(first[0], FIRST, NEIGHBOURS):
        yield 3, f"{one} often stands beside {another}."
    if second[0] in vectors.neighbours(first[0], SECOND, NEIGHBOURS):
        yield 3, f"{one} is used like {another}."
    if NO_CONCEPT in (first[1], second[1]):
        return
    related, lineage = knowledge.taxonomy.related, knowledge.taxonomy.lineage
    if second[1] in related(first[1], SIMILAR):
        yield 1, f"{one} means much the same as {another}."
    for part, whole in ((first, second), (second, first)):
        if whole[1] in related(part[1], PART_OF):
            yield 1, f"{_quoted(part[0])} is part of {_quoted(whole[0])}."
    for whole_concept in set(related(first[1], PART_OF)) & set(related(second[1], PART_OF)):
        if label := knowledge.label(whole_concept):
            yield 2, f"{one} and {another} are both part of “{label}”."
    above_second = dict(lineage(second[1], most_steps))
    for ancestor, steps in lineage(first[1], most_steps):
        if (other_steps := above_second.get(ancestor)) is None:
            continue
        length = steps + other_steps
        if length == 0:
            yield 0, f"{one} and {another} mean the same."
        elif other_steps == 0:
            yield length, f"{one} is a kind of {another}."
        elif steps == 0:
            yield length, f"{another} is a kind of {one}."
        elif label := knowledge.label(ancestor):
            yield length, f"{one} and {another} are both kinds of “{label}”."


def _quoted(lemma: str) -> str:
    return f"“{spaced(lemma)}”"
