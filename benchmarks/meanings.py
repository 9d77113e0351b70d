"""Whether hashtags and words get the right concepts, and what that costs.

python -m benchmarks.meanings SHARED_FOLDER

The folder holds corpora/, everyday/ and knowledge/gold/. Words are scored only if
KG_HASHTAG_WORDNET names a WordNet 3.0 folder, whose index gives the gold keys their synsets.
"""

import argparse
import csv
import os
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from benchmarks.harness import keep_to_this_machine, print_table, three_figures, timed
from kg_hashtag import Post, Recommender
from kg_hashtag.index.lemmas import CONTEXT_POSTS
from kg_hashtag.index.meanings import Meanings
from kg_hashtag.knowledge.cooccurrence import Cooccurrences
from kg_hashtag.knowledge.disambiguation import Archive, Disambiguator
from kg_hashtag.knowledge.embeddings import text_vectors
from kg_hashtag.knowledge.priors import ANY_KIND
from kg_hashtag.knowledge.reading import Reading
from kg_hashtag.knowledge.sense_vectors import Sums, summed
from kg_hashtag.knowledge.sources import wordnet_alone
from kg_hashtag.knowledge.table import ADJECTIVE, ADVERB, NAME, NOUN, VERB
from kg_hashtag.knowledge.words import is_content, lemmas_of
from kg_hashtag.methods.semantic.senses import GlossOverlap
from kg_hashtag.methods.semantic.settings import Stages
from kg_hashtag.numeric.arrays import Ints, Rows, offsets_of
from kg_hashtag.readers import read
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.text.tokens import tokenise
from kg_hashtag.training.usages import synsets_by_key

LABELS = Path(__file__).parent / "labelled" / "hashtag-meanings.tsv"
PREFIXES = {
    "wn": "http://wordnet-rdf.princeton.edu/wn30/",
    "": "https://kg-hashtag.invalid/starter#",
}
DRAWS = ("test", "everyday", "development")
WORDNET_VARIABLE = "KG_HASHTAG_WORDNET"
DEVELOPMENT_SETS = ("semeval2007", "senseval2")
KINDS = {"NOUN": (NOUN, NAME), "VERB": (VERB,), "ADJ": (ADJECTIVE,), "ADV": (ADVERB,)}
BATCH_SIZE, NEW_POSTS = 20_000, 100


class Outcome(NamedTuple):
    """Of one labelled hashtag, as IRIs. A link is its meaning and the equivalents of that."""

    key: str
    fitting: set[str]
    linked: set[str]


def hashtag_outcomes(shared: Path, draw: str) -> Iterator[Outcome]:
    """A hashtag's meaning depends only on its own posts, so no others are loaded."""
    with LABELS.open(encoding="utf-8") as file:
        labels = [row for row in csv.DictReader(file, delimiter="\t") if row["draw"] == draw]
    for corpus, group in groupby(labels, lambda row: row["corpus"]):
        fitting = {row["hashtag"]: set(map(_iri, row["concepts"].split())) for row in group}
        posts = _posts_before_tail(shared, corpus)
        keys = tokenise([post.text for post in posts]).tag_keys()
        with Recommender.temporary() as recommender:
            recommender.add([p for p, own in zip(posts, keys, strict=True) if fitting.keys() & own])
            meanings = _meanings(recommender)
            found, iris = meanings.of_hashtags([*fitting]), meanings.knowledge.table.iris
        for at, key in enumerate(fitting):
            yield Outcome(key, fitting[key], {iris[c] for c in found.concepts[found.owners == at]})


def hashtag_counts(outcomes: Sequence[Outcome]) -> tuple[int, int, int]:
    """Hashtags that have a fitting concept, that are linked, and that are linked to one."""
    return (
        sum(bool(one.fitting) for one in outcomes),
        sum(bool(one.linked) for one in outcomes),
        sum(bool(one.fitting & one.linked) for one in outcomes),
    )


def _iri(short: str) -> str:
    prefix, _, name = short.partition(":")
    return PREFIXES[prefix] + name if prefix in PREFIXES else short


def _posts_before_tail(shared: Path, corpus: str) -> list[Post]:
    [file] = shared.glob(f"*/{corpus}.jsonl.gz")
    posts = [one for one in read(file, ReadOptions(), name=corpus) if isinstance(one, Post)]
    tail = min(3000, len(posts) // 5) if file.parent.name == "corpora" else 0
    return posts[: len(posts) - tail]


def _meanings(recommender: Recommender) -> Meanings:
    recommender.corpus.refresh()
    return recommender.corpus.part(Meanings).refresh()


class Document(NamedTuple):
    """One of Raganato's. Its sentences stand for posts, and together for the archive."""

    name: str
    reading: Reading
    kinds: Ints
    """For each of the reading's lemmas, its given part of speech."""
    places: Ints
    right: list[set[int]]
    archive: Archive


def documents(gold: Path, wordnet: Path) -> Iterator[Document]:
    numbers, iris = wordnet_alone().table.iri_numbers, synsets_by_key(wordnet)
    lines = (line.split() for line in (gold / "ALL.gold.key.txt").read_text().splitlines())
    right = {name: {numbers[iris[key]] for key in keys} for name, *keys in lines}
    for text in ElementTree.parse(gold / "ALL.data.xml").iter("text"):
        sentences = [[word for word in s if word.get("id") or _lemma(word)] for s in text]
        words = [word for sentence in sentences for word in sentence]
        entries: dict[tuple[str, int], int] = {}
        values = [entries.setdefault((_lemma(w), _kind_bits(w)), len(entries)) for w in words]
        rows = Rows(offsets_of(map(len, sentences)), np.array(values))
        reading = Reading(rows, [lemma for lemma, _ in entries], np.ones(len(text), np.bool_))
        yield Document(
            text.attrib["id"],
            reading,
            np.array([bits for _, bits in entries]),
            np.flatnonzero([word.get("id", "") for word in words]),
            [right[word.attrib["id"]] for word in words if word.get("id")],
            _archive_of(reading, [" ".join(w.text or "" for w in s) for s in text]),
        )


def _lemma(word: ElementTree.Element) -> str:
    """Empty for a stop word that is not asked about."""
    [lemma], lexicon = lemmas_of([word.attrib["lemma"]]), wordnet_alone().lexicon
    if not (word.get("id") or is_content(lemma)):
        return ""
    return lemma if lemma in lexicon else lexicon.lemma(lemma)


def _kind_bits(word: ElementTree.Element) -> int:
    return sum(1 << kind for kind in KINDS.get(word.attrib["pos"], ())) or ANY_KIND


def _archive_of(reading: Reading, sentences: list[str]) -> Archive:
    vectors, texts = text_vectors(tokenise(sentences)), list(map(set, reading.texts()))

    def contexts(lemmas: Sequence[str]) -> Sums:
        holders = [[at for at, text in enumerate(texts) if lemma in text] for lemma in lemmas]
        holders = [own[-CONTEXT_POSTS:] for own in holders]
        flat = np.array([at for own in holders for at in own], np.int32)
        return summed(Rows(offsets_of(map(len, holders)), flat), vectors)

    return contexts


def first_senses(document: Document) -> list[int | None]:
    """In WordNet's own order."""
    knowledge, (rows, lemmas, *_) = wordnet_alone(), document.reading
    kinds, named = knowledge.table.kinds, knowledge.lexicon.named
    return [
        next((c for c in named(lemmas[at]) if 1 << int(kinds[c]) & document.kinds[at]), None)
        for at in rows.values[document.places]
    ]


def shipped_senses(document: Document) -> list[int]:
    chooser = Disambiguator(wordnet_alone(), document.reading, document.archive, document.kinds)
    return chooser.senses_at(document.places).concepts.tolist()


def senses_by_sentence(document: Document) -> list[int]:
    """As in an empty data folder."""
    return shipped_senses(document._replace(archive=lambda ls: document.archive(["?"] * len(ls))))


def papers_senses(document: Document) -> list[int]:
    """With no word vectors to widen its bags."""
    lexicon, (rows, lemmas, *_) = wordnet_alone().lexicon, document.reading
    overlap = GlossOverlap(
        lexicon, Cooccurrences().vectors(), Stages(sense_spelling=0.5, sense_prior=0)
    )
    words, owners, kinds = [lemmas[at] for at in rows.values], rows.owners(), lexicon.table.kinds
    chosen = []
    for at in document.places.tolist():
        start, end = rows.offsets[owners[at] : owners[at] + 2]
        bits, senses = document.kinds[rows.values[at]], lexicon.senses(words[at])
        senses = {sense: uses for sense, uses in senses.items() if 1 << int(kinds[sense]) & bits}
        chosen.append(overlap.choose(senses, words[start:at], words[at + 1 : end]))
    return chosen


def share_right(
    cases: Sequence[Document], way: Callable[[Document], Sequence[int | None]]
) -> float:
    pairs = (pair for case in cases for pair in zip(way(case), case.right, strict=True))
    return float(np.mean([sense in right for sense, right in pairs]))


def speed(posts: list[Post]) -> list[list[str]]:
    old, new = posts[:-NEW_POSTS], posts[-NEW_POSTS:]
    with Recommender.temporary() as recommender:
        recommender.add(old)
        index, texts = recommender.corpus.refresh(), [post.text for post in old]
        meanings = recommender.corpus.part(Meanings)

        def follow() -> None:
            tokens = tokenise([post.text for post in new])
            meanings.refresh().of_texts([post.text for post in new])
            meanings.of_hashtags([*{key for keys in tokens.tag_keys() for key in keys}])

        batches = [texts[at : at + BATCH_SIZE] for at in range(0, len(texts), BATCH_SIZE)]
        steps: dict[str, Callable[[], object]] = {
            "Reading the posts as lemmas, once": meanings.refresh,
            f"{len(index.tags):,} hashtags": lambda: meanings.of_hashtags(index.tags.names),
            f"{len(index.words):,} terms": lambda: meanings.of_terms(index.words.names),
            f"{len(texts):,} posts": lambda: [*map(meanings.of_texts, batches)],
        }
        seconds = {name: timed(step).cpu for name, step in steps.items()}
        recommender.add(new)
        recommender.corpus.refresh()
        seconds[f"{NEW_POSTS} new posts and their hashtags"] = timed(follow).cpu
    return [[name, three_figures(cpu)] for name, cpu in seconds.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    shared = parser.parse_args().folder
    keep_to_this_machine()
    rows: list[list[object]] = []
    for draw in DRAWS:
        outcomes = list(hashtag_outcomes(shared, draw))
        fitting, linked, right = hashtag_counts(outcomes)
        rates = f"{right / linked:.0%}", f"{right / fitting:.0%}"
        rows.append([draw, len(outcomes), fitting, linked, right, *rates])
    header = ["Draw", "Hashtags", "Have a concept", "Linked", "Right", "Precision", "Recall"]
    print_table("Hashtags", header, rows)
    if wordnet := os.environ.get(WORDNET_VARIABLE):
        cases = list(documents(shared / "knowledge" / "gold", Path(wordnet)))
        held_out = [case for case in cases if not case.name.startswith(DEVELOPMENT_SETS)]
        ways = {
            "First sense": first_senses,
            "The paper's": papers_senses,
            "Shipped, by the sentence alone": senses_by_sentence,
            "Shipped": shipped_senses,
        }
        rows = [
            [name, *(f"{share_right(some, way):.1%}" for some in (cases, held_out))]
            for name, way in ways.items()
        ]
        print_table("Senses of words", ["Disambiguator", "All", "Not developed on"], rows)
    print_table(
        "congress", ["Meanings of", "CPU seconds"], speed(_posts_before_tail(shared, "congress"))
    )


if __name__ == "__main__":
    main()
