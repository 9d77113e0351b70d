"""The knowledge against gold data: similarity, hashtag splitting, and importing.

python -m benchmarks.knowledge KNOWLEDGE_FOLDER

The folder holds gold/, ontowordnet/, dbpedia/ and wikipedia/.
"""

import argparse
import csv
import time
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from benchmarks.harness import print_table, shares, three_figures
from kg_hashtag import Recommender
from kg_hashtag.knowledge.measures import closeness
from kg_hashtag.knowledge.sources import (
    Knowledge,
    built_in,
)
from kg_hashtag.knowledge.splitting import Splitter
from kg_hashtag.knowledge.table import NAME, NOUN
from kg_hashtag.knowledge.words import lemmas_of
from kg_hashtag.text.folding import fold
from kg_hashtag.text.hashtags import parts_of


def correlations(pairs_file: Path) -> tuple[float, float, float]:
    """Spearman's for Wu-Palmer, Lin with Seco's IC, and Lin with counts; best pair of senses."""
    knowledge, rows = built_in(), []
    for line in pairs_file.read_text(encoding="utf-8").splitlines():
        *words, judged = line.split()
        left, right = (np.array(_nouns(knowledge, lemma), np.int32) for lemma in lemmas_of(words))
        counted = closeness(knowledge.taxonomy.ancestry, left, right)
        seco = closeness(knowledge.taxonomy.intrinsic_ancestry, left, right)
        best = (matrix.max(initial=0) for matrix in (counted.wu_palmer, seco.lin, counted.lin))
        rows.append((float(judged), *best))
    return tuple(spearmanr(rows).statistic[0, 1:].tolist())


def _nouns(knowledge: Knowledge, lemma: str) -> list[int]:
    kinds, lexicon = knowledge.table.kinds, knowledge.lexicon
    senses = lexicon.contenders(lemma) or lexicon.contenders(lexicon.lemma(lemma))
    return [sense for sense in senses if kinds[sense] in (NOUN, NAME)]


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
        match = "MATCH (own:Concept {source: 'ontowordnet'})"
        own = recommender.cypher(f"{match} RETURN own.iri")
        aligned = recommender.cypher(
            match + "-[:SYNONYM]->(:Concept {source: 'wordnet'}) RETURN DISTINCT own.iri"
        )
        print(f"OntoWordNet classes aligned: {len(aligned)} of {len(own)}.\n")


if __name__ == "__main__":
    main()
