"""Learn the company that senses keep: `python -m kg_hashtag.training.usages CORPORA --output FILE`.

CORPORA is nltk's folder, with `semcor` and `wordnet`. A sense's *usage* is the mean vector of the
words around it in SemCor, less the mean around all senses, and shrunk if its uses are few. Learn
them again whenever the word vectors change.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated
from xml.etree import ElementTree

import numpy as np
import typer

from kg_hashtag.knowledge.disambiguation import WINDOW, contexts_at
from kg_hashtag.knowledge.sense_vectors import lemma_vectors
from kg_hashtag.knowledge.words import is_content, lemmas_of
from kg_hashtag.numeric.arrays import Rows, offsets_of
from kg_hashtag.numeric.byte_vectors import DIMENSIONS, UNIT

LEAST_USES, SHRINKING_USES = 2, 5
STRENGTH = 3.5
"""Beside 1 for all else that is known of a sense."""


def main(
    corpora: Annotated[Path, typer.Argument(help="nltk's corpora folder.")],
    output: Annotated[Path, typer.Option(help="Where to write the usages.")],
) -> None:
    """Learn from SemCor which words stand around each sense."""
    sentences = list(_sentences(corpora / "semcor", synsets_by_key(corpora / "wordnet")))
    words, iris = zip(*(pair for sentence in sentences for pair in sentence), strict=True)
    distinct, numbers = np.unique(words, return_inverse=True)
    texts = Rows(offsets_of(map(len, sentences)), numbers)
    places = np.flatnonzero(iris)
    vectors = lemma_vectors(lemmas_of(distinct.tolist()))
    contexts = contexts_at(texts, vectors, places, WINDOW) / np.float32(UNIT)

    senses, owners, uses = np.unique(np.take(iris, places), return_inverse=True, return_counts=True)
    sums = np.zeros((len(senses), DIMENSIONS), np.float32)
    np.add.at(sums, owners, contexts - contexts.mean(axis=0))
    usages, is_kept = STRENGTH * UNIT * sums / (uses[:, None] + SHRINKING_USES), uses >= LEAST_USES
    np.savez_compressed(
        output,
        iris=np.frombuffer("\n".join(senses[is_kept]).encode(), np.uint8),
        usages=np.rint(usages[is_kept]).clip(-127, 127).astype(np.int8),
    )
    typer.echo(f"{is_kept.sum():,} senses: {output}")


def synsets_by_key(wordnet: Path) -> dict[str, str]:
    """The IRI of each sense key of WordNet 3.0."""
    iris = {}
    for line in (wordnet / "index.sense").read_text(encoding="utf-8").splitlines():
        key, offset, *_ = line.split()
        part = "nvars"[int(key.partition("%")[2][0]) - 1]
        iris[key] = f"http://wordnet-rdf.princeton.edu/wn30/{offset}-{part}"
    return iris


def _sentences(semcor: Path, iris: dict[str, str]) -> Iterator[list[tuple[str, str]]]:
    """Content words, each with the IRI of its sense or "". SemCor tags any name as a `person`."""
    for file in sorted(semcor.glob("*/tagfiles/*.xml")):
        for sentence in ElementTree.parse(file).iter("s"):
            words = []
            for word in sentence.iter("wf"):
                lemma = (not word.get("pn") and word.get("lemma")) or word.text or ""
                iri = iris.get(f"{lemma}%{word.get('lexsn', '').partition(';')[0]}", "")
                if iri or is_content(lemma.lower()):
                    words.append((lemma.replace("_", " "), iri))
            yield words


if __name__ == "__main__":
    typer.run(main)
