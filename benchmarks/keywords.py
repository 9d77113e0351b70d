"""YAKE and KeyBERT as baselines for an empty folder. They need the `peers` extra.

python -m benchmarks.keywords PEOPLE

PEOPLE holds the accounts, the labelled drafts and `score.py`, which defines the figures. Each
figure is the better of two runs: with keyphrases of one word, and of up to two.
"""

import argparse
import json
import re
import runpy
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean

import numpy as np
from keybert import KeyBERT
from keybert.backend import BaseEmbedder
from yake import KeywordExtractor

from benchmarks.harness import print_table, shares
from kg_hashtag.knowledge.sentences import SentenceModel
from kg_hashtag.numeric.arrays import Floats

MODEL = "Xenova/all-MiniLM-L6-v2"
"""KeyBERT's default model, in ONNX form."""
PHRASES = 15
"""More than are scored, since some close up to the same hashtag or to one already typed."""
MENTION = re.compile(r"@\w+")
FIGURES = ("empty hit@5", "first fits", "three fit")

Keyphrases = list[tuple[str, float]]
"""The best first."""
System = Callable[[list[str], int], list[Keyphrases]]
"""Takes the texts, and the most words that a phrase may have."""


class Embedder(BaseEmbedder):
    def __init__(self) -> None:
        super().__init__(SentenceModel(MODEL))
        self._vectors: dict[str, Floats] = {}

    def embed(self, documents: Iterable[str], verbose: bool = False) -> Floats:
        new = [text for text in documents if text not in self._vectors]
        self._vectors.update(zip(new, self.embedding_model.embed(new), strict=True))
        return np.array([self._vectors[text] for text in documents])


def yake(texts: list[str], most_words: int) -> list[Keyphrases]:
    return list(map(KeywordExtractor(n=most_words, top=PHRASES).extract_keywords, texts))


def keybert() -> System:
    model = KeyBERT(Embedder())
    return lambda texts, most_words: model.extract_keywords(
        texts, keyphrase_ngram_range=(1, most_words), top_n=PHRASES
    )


class Scorer:
    """The empty folder's part of `score.py`, for a system that is no `Recommender`."""

    def __init__(self, people: Path) -> None:
        sys.dont_write_bytecode = True
        self._script = script = runpy.run_path(str(people / "score.py"))
        lines = (people / "drafts.jsonl").read_text("utf-8").splitlines()
        self._labelled = list(map(json.loads, lines))
        english = map(script["read_account"], sorted(people.glob("accounts/*-en.jsonl.gz")))
        queries = ([(draft, truth) for _, draft, truth in rows if truth] for rows in english)
        self.accounts = [own for own in queries if len(own) >= script["FEWEST_QUERIES"]]

    def __call__(self, system: System, most_words: int) -> tuple[float, float, float]:
        texts = [draft for own in self.accounts for draft, _ in own]
        texts += [draft["text"] for draft in self._labelled]
        found = system([MENTION.sub(" ", text) for text in texts], most_words)
        tags = dict(zip(texts, map(self._hashtags, texts, found), strict=True))
        hits = [
            mean(not truth.isdisjoint(tags[draft][:5]) for draft, truth in own)
            for own in self.accounts
        ]
        marks = [
            [self._script["fits"](tag, draft) for tag in tags[draft["text"]][:3]]
            for draft in self._labelled
        ]
        return mean(hits), mean(any(m[:1]) for m in marks), mean(sum(m) / 3 for m in marks)

    def _hashtags(self, text: str, phrases: Keyphrases) -> list[str]:
        """As keys. One that the draft has already could never count, so it takes no place."""
        closed_up = (self._script["key"](re.sub(r"\W", "", phrase)) for phrase, _ in phrases)
        typed = self._script["keys_in"](text)
        return [tag for tag in dict.fromkeys(closed_up) if tag and tag not in typed]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("people", type=Path)
    scorer = Scorer(parser.parse_args().people)
    print_table(
        f"With no posts ({sum(map(len, scorer.accounts)):,} drafts of {len(scorer.accounts)}"
        " English accounts, and the labelled drafts)",
        ["System", *FIGURES],
        (
            [name, *map(shares, map(max, scorer(system, 1), scorer(system, 2)))]
            for name, system in (("YAKE", yake), ("KeyBERT", keybert()))
        ),
    )


if __name__ == "__main__":
    main()
