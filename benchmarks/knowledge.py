"""The knowledge against gold data: similarity, senses, hashtag splitting, and importing.

python -m benchmarks.knowledge KNOWLEDGE_FOLDER

The folder holds gold/, ontowordnet/, dbpedia/ and wikipedia/. Senses are scored only if
KG_HASHTAG_WORDNET names a WordNet 3.0 folder, whose index gives the gold keys their synsets.
"""

import argparse
import csv
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from scipy.stats import spearmanr

from benchmarks.harness import print_table, shares, three_figures
from kg_hashtag import Recommender
from kg_hashtag.knowledge.measures import closeness
from kg_hashtag.knowledge.projection import project
from kg_hashtag.knowledge.sources import (
    WORDNET,
    Knowledge,
    built_in,
    family_of,
    knowledge_of,
)
from kg_hashtag.knowledge.splitting import Splitter
from kg_hashtag.knowledge.table import ADJECTIVE, ADVERB, NAME, NOUN, VERB
from kg_hashtag.knowledge.vectors import WordVectors
from kg_hashtag.knowledge.words import is_content, lemmas_of
from kg_hashtag.methods.semantic.senses import Disambiguator
from kg_hashtag.methods.semantic.settings import Stages
from kg_hashtag.text.folding import fold
from kg_hashtag.text.hashtags import parts_of

WORDNET_VARIABLE = "KG_HASHTAG_WORDNET"
DEVELOPMENT_SET = "semeval2007"
"""The customary one of the five to tune on."""
DISAMBIGUATORS = {
    "First sense": None,
    "The paper's": Stages(sense_spelling=0.5, sense_prior=0),
    "Shipped": Stages(),
}
_KINDS = {"NOUN": (NOUN, NAME), "VERB": (VERB,), "ADJ": (ADJECTIVE,), "ADV": (ADVERB,)}


def correlations(pairs_file: Path) -> tuple[float, float, float]:
    """Spearman's for Wu-Palmer, Lin with Seco's IC, and Lin with counts; best pair of senses."""
    knowledge, rows = built_in(), []
    for line in pairs_file.read_text(encoding="utf-8").splitlines():
        *words, judged = line.split()
        left, right = (
            np.array([*_senses(knowledge, lemma, "NOUN")], np.int32) for lemma in lemmas_of(words)
        )
        counted = closeness(knowledge.taxonomy.ancestry, left, right)
        seco = closeness(knowledge.taxonomy.intrinsic_ancestry, left, right)
        best = (matrix.max(initial=0) for matrix in (counted.wu_palmer, seco.lin, counted.lin))
        rows.append((float(judged), *best))
    return tuple(spearmanr(rows).statistic[0, 1:].tolist())


def _senses(knowledge: Knowledge, lemma: str, part_of_speech: str) -> dict[int, int]:
    kinds, lexicon = knowledge.table.kinds, knowledge.lexicon
    senses = lexicon.contenders(lemma) or lexicon.contenders(lexicon.lemma(lemma))
    return {sense: uses for sense, uses in senses.items() if kinds[sense] in _KINDS[part_of_speech]}


class Instance(NamedTuple):
    name: str
    senses: dict[int, int]
    first: int | None
    """In WordNet's own order."""
    before: list[str]
    after: list[str]
    right: set[int]


def instances(gold: Path, wordnet: Path) -> Iterator[Instance]:
    """Raganato's, each with its given lemma and part of speech."""
    knowledge, synset_of = built_in(), {}
    for line in (wordnet / "index.sense").read_text(encoding="utf-8").splitlines():
        key, offset, *_ = line.split()
        part = "nvars"[int(key.partition("%")[2][0]) - 1]
        synset_of[key] = f"http://wordnet-rdf.princeton.edu/wn30/{offset}-{part}"
    keys = (line.split() for line in (gold / "ALL.gold.key.txt").read_text().splitlines())
    numbers = knowledge.table.iri_numbers
    right = {name: {numbers[synset_of[key]] for key in found} for name, *found in keys}
    for sentence in ElementTree.parse(gold / "ALL.data.xml").iter("sentence"):
        lemmas = lemmas_of([word.attrib["lemma"] for word in sentence])
        for at, word in enumerate(sentence):
            if name := word.get("id"):
                before, after = (
                    [lemma for lemma in side if lemma and is_content(lemma)]
                    for side in (lemmas[:at], lemmas[at + 1 :])
                )
                senses = _senses(knowledge, lemmas[at], word.attrib["pos"])
                listed = (*knowledge.lexicon.named(lemmas[at]), *senses)
                first = next((sense for sense in listed if sense in senses), None)
                yield Instance(name, senses, first, before, after, right[name])


def disambiguation(
    cases: list[Instance], vectors: WordVectors, stages: Stages | None
) -> list[float]:
    """The share right; the same without the development set; the share not given a first sense."""
    if stages:
        chooser = Disambiguator(built_in().lexicon, vectors, stages)
        chosen = [chooser.choose(case.senses, case.before, case.after) for case in cases]
    else:
        chosen = [case.first for case in cases]
    is_right = np.array([sense in case.right for sense, case in zip(chosen, cases, strict=True)])
    left = [case.first not in (s, None) for s, case in zip(chosen, cases, strict=True)]
    is_held_out = [not case.name.startswith(DEVELOPMENT_SET) for case in cases]
    return [is_right.mean(), is_right[is_held_out].mean(), float(np.mean(left))]


def splitting(hashset: Path) -> dict[str, float]:
    """The share split exactly right. HashSet's hashtags are all in lower case."""
    with hashset.open(encoding="utf-8", newline="") as file:
        rows = [(r["Hashtag"], fold(r["Final Segmentation"]).split()) for r in csv.DictReader(file)]
    ways = {
        "Never split": lambda tag: [fold(tag)],
        "At digits": lambda tag: [fold(part) for part in parts_of(tag)],
        "Shipped": Splitter(built_in().table).split,
    }
    return {
        name: float(np.mean([split(tag) == gold for tag, gold in rows]))
        for name, split in ways.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    gold, started = folder / "gold", time.process_time()
    built_in()
    print(f"The built-in WordNet opens in {(time.process_time() - started) * 1000:.0f} ms.\n")
    names = ("noun_rg.txt", "noun_simlex.txt")
    rows = [[name, *map(shares, correlations(gold / name))] for name in names]
    print_table("Spearman", ["Pairs", "Wu-Palmer", "Lin, Seco", "Lin, counts"], rows)
    rows = [[name, shares(got)] for name, got in splitting(gold / "hashset_manual.csv").items()]
    print_table("HashSet", ["Splitter", "Exactly right"], rows)

    with Recommender.temporary() as recommender:
        rows = []
        parts = ("wikipedia", "ontowordnet", "dbpedia")
        for file in [f for part in parts for f in sorted((folder / part).iterdir(), reverse=True)]:
            started = time.process_time()
            report = recommender.load_ontology(file)
            seconds = three_figures(time.process_time() - started)
            rows.append([file.name, report.concepts, report.aligned, report.words, seconds])
        print_table("Importing", ["File", "Concepts", "Aligned", "Words", "CPU seconds"], rows)
        graph = project(recommender.corpus.store, [], {})
        own = {iri for iri, _, source in graph.concepts if source == "ontowordnet"}
        aligned = {
            a for a, kind, b in graph.relations if kind == "SYNONYM" and family_of(b) == WORDNET
        }
        print(f"OntoWordNet classes aligned: {len(own & aligned)} of {len(own)}.\n")
        vectors = max(knowledge_of(recommender.corpus.store).vectors, key=lambda v: len(v.words))
    if wordnet := os.environ.get(WORDNET_VARIABLE):
        cases = list(instances(gold, Path(wordnet)))
        rows = [
            [name, *(f"{share:.1%}" for share in disambiguation(cases, vectors, stages))]
            for name, stages in DISAMBIGUATORS.items()
        ]
        header = ["Disambiguator", "All", "Without SemEval-2007", "Leaves the first sense"]
        print_table(f"Senses, {len(cases):,} of them", header, rows)


if __name__ == "__main__":
    main()
