import os
from pathlib import Path

import numpy as np
import pytest

from kg_hashtag.knowledge.parsed import Parsed, ParsedConcept, Sense
from kg_hashtag.knowledge.sources import Knowledge
from kg_hashtag.knowledge.table import IS_A, PART_OF
from kg_hashtag.knowledge.vectors import Vectors, WordVectors
from kg_hashtag.numeric.arrays import Rows, offsets_of

TOY_CONCEPTS = ["entity", "animal", "artifact", "dog", "cat", "puppy", "car", "wheel"]
TOY_PARENTS = {
    "animal": "entity",
    "artifact": "entity",
    "dog": "animal",
    "cat": "animal",
    "puppy": "dog",
    "car": "artifact",
    "wheel": "artifact",
}
TOY_FIRST_ORDER = {
    "dog": {"bark": 4, "pet": 3, "cat": 1},
    "cat": {"pet": 3, "purr": 2, "dog": 1},
    "puppy": {"bark": 2, "pet": 2},
    "car": {"road": 6},
}
TOY_SECOND_ORDER = {
    "dog": {"wolf": 2, "fox": 1},
    "cat": {"fox": 2, "lion": 1},
    "puppy": {"wolf": 1},
    "car": {"truck": 3},
}


class Toy:
    """Eight synsets and four words' vectors, small enough to work every formula out on paper."""

    def __init__(self):
        number = TOY_CONCEPTS.index
        concepts = [
            ParsedConcept(f"toy:{name}", name, senses=[Sense(name, 1)]) for name in TOY_CONCEPTS
        ]
        concepts[number("dog")].senses.append(Sense("hound", 1))
        links = [(number(child), IS_A, number(parent)) for child, parent in TOY_PARENTS.items()]
        links.append((number("wheel"), PART_OF, number("car")))
        self.knowledge = Knowledge(Parsed(concepts, links).packed())

        tables = (TOY_FIRST_ORDER, TOY_SECOND_ORDER)
        words = sorted({w for table in tables for word, row in table.items() for w in (word, *row)})
        orders = []
        for table in tables:
            rows = [table.get(word, {}) for word in words]
            neighbours = np.array([words.index(word) for row in rows for word in row])
            counts = np.array([count for row in rows for count in row.values()])
            orders.append(Vectors.of(Rows(offsets_of(map(len, rows)), neighbours), counts))
        self.vectors = WordVectors(words, tuple(orders))

    def node(self, word):
        return word, self.knowledge.lexicon.first_sense(word)

    def weights(self, **by_word):
        return {self.node(word): weight for word, weight in by_word.items()}


@pytest.fixture(scope="session")
def toy():
    return Toy()


@pytest.fixture(scope="session")
def wordnet_folder():
    folder = os.environ.get("KG_HASHTAG_WORDNET")
    if not folder:
        pytest.skip("KG_HASHTAG_WORDNET does not name nltk's corpora/wordnet folder")
    return Path(folder)


@pytest.fixture
def _without_the_starter(recommender):
    """It grows, and may come to know any word that a test imports."""
    recommender.remove_ontology("starter")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
