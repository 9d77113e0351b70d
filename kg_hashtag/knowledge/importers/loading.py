"""Any file of knowledge becomes what the store keeps, and a report."""

from collections import Counter
from pathlib import Path

from kg_hashtag.disk.opening import Content, file_at, opened
from kg_hashtag.errors import InputError
from kg_hashtag.knowledge.importers import entities, prose
from kg_hashtag.knowledge.importers.alignment import align
from kg_hashtag.knowledge.importers.iris import is_starters, local_name
from kg_hashtag.knowledge.importers.ontology import Collector
from kg_hashtag.knowledge.importers.statements import statements_in
from kg_hashtag.knowledge.importers.wordnet import parse_wordnet
from kg_hashtag.knowledge.parsed import report_on
from kg_hashtag.knowledge.sources import WORDNET, Knowledge, built_in
from kg_hashtag.records.knowledge import Ontology
from kg_hashtag.store.versions import encodable

EXAMPLES = 10


def import_file(path: Path, name: str, known: Knowledge) -> tuple[Ontology, bytes]:
    """`known` is what the file is aligned to and read with."""
    if path.is_dir():
        content = parse_wordnet(path).packed()
        return report_on(content, WORDNET, "wordnet", str(path)), content
    with opened(file_at(path, path.name)) as source:
        return (_vectors if prose.is_prose(source) else _ontology)(source, path, name, known)


def _vectors(source: Content, path: Path, name: str, known: Knowledge) -> tuple[Ontology, bytes]:
    vectors = prose.vectors_from(source, known.lexicon)
    if not vectors.words:
        raise InputError(f"No two words meet twice in {source.name}. Give a longer text.")
    return Ontology(name, "vectors", str(path), words=len(vectors.words)), vectors.packed()


def _ontology(source: Content, path: Path, name: str, known: Knowledge) -> tuple[Ontology, bytes]:
    collector = Collector(known.table)
    collector.take(statements_in(source), source.name)
    parsed = collector.parsed()
    if not (parsed.concepts or parsed.part_properties or parsed.whole_properties):
        raise InputError(
            f"{source.name} has no classes, SKOS concepts or relations."
            " Text for word vectors needs a name that ends in .txt."
        )
    for iri in (concept.iri for concept in parsed.concepts if not concept.label):
        if is_starters(iri) and iri not in built_in().table.iri_numbers:
            raise InputError(
                f"{source.name} refers to {iri}, which the starter vocabulary does not have."
                " `kg-hashtag ontology show WORD --json` gives the IRIs of a word."
            )
    unaligned = align(parsed, known)
    entities.describe(parsed, unaligned, known.lexicon)
    content = parsed.packed()
    report = report_on(content, name, "ontology", str(path))
    report.aligned = report.concepts - len(unaligned)
    step = max(1, len(unaligned) // EXAMPLES)
    report.unaligned_examples = [encodable(one.label) for one in unaligned[::step][:EXAMPLES]]
    left_out: Counter[str] = Counter()
    for predicate, count in sorted(collector.left_out.items()):
        left_out[encodable(local_name(predicate))] += count
    report.left_out = dict(left_out.most_common(EXAMPLES))
    report.relations_over_limit = collector.facts.over_limit
    report.imports_not_followed = sorted(map(encodable, collector.imports))
    return report, content
