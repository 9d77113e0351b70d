"""Compiles ontologies/starter/*.ttl into the archive that is shipped, and names their faults.

Run it as `python -m kg_hashtag.knowledge.importers.starter`.
"""

import sys
from importlib import resources
from pathlib import Path

from kg_hashtag.disk.opening import file_at, opened
from kg_hashtag.errors import InputError
from kg_hashtag.knowledge.importers.ontology import Collector
from kg_hashtag.knowledge.importers.statements import statements_in
from kg_hashtag.knowledge.parsed import Parsed, report_on
from kg_hashtag.knowledge.sources import STARTER, STARTER_FILE, wordnet_alone
from kg_hashtag.knowledge.table import STARTER_RANK

FOLDER = Path(str(resources.files("kg_hashtag.ontologies")))


def parse_starter(folder: Path = FOLDER / STARTER) -> Parsed:
    """As any import is read, but with no alignment: only stated matches count."""
    collector = Collector(wordnet_alone().table, STARTER_RANK)
    for path in sorted(folder.glob("*.ttl")):
        with opened(file_at(path, path.name)) as source:
            collector.take(statements_in(source), source.name)
    return collector.parsed()


def undefined(parsed: Parsed) -> list[str]:
    """The IRIs that it refers to, and that neither it nor WordNet defines."""
    synsets = wordnet_alone().table.iri_numbers
    return [one.iri for one in parsed.concepts if not one.label and one.iri not in synsets]


def main() -> str | None:
    try:
        parsed = parse_starter()
    except InputError as error:
        return str(error)
    content = parsed.packed()
    (FOLDER / STARTER_FILE).write_bytes(content)
    report = report_on(content, STARTER, "ontology")
    print(f"Wrote {STARTER_FILE}: {report.concepts:,} concepts, {report.hashtags:,} hashtags.")
    return "\n".join(f"Not defined: {iri}" for iri in undefined(parsed)) or None


if __name__ == "__main__":
    sys.exit(main())
