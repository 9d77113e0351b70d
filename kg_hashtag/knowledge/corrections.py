"""What `ontology link` and `unlink` have said, in terms of one table's concepts."""

from collections.abc import Sequence

from kg_hashtag.knowledge.table import Table
from kg_hashtag.store.links import EVERY_CONCEPT, Correction


class Corrections:
    """One that names a concept of a removed ontology rests until that is loaded again."""

    def __init__(self, table: Table, said: Sequence[Correction]) -> None:
        self.linked: dict[str, dict[int, str]] = {}
        """By a hashtag's key, its concepts, each with the spelling that was given."""
        self._unlinked: dict[str, set[int]] = {}
        self._settled: set[str] = set()
        for key, iri, spelling, denotes in said:
            if iri == EVERY_CONCEPT:
                self._settled.add(key)
            elif iri in table.iri_numbers:
                concept = table.representatives.item(table.iri_numbers[iri])
                if denotes:
                    self.linked.setdefault(key, {})[concept] = spelling
                    self._settled.add(key)
                else:
                    self._unlinked.setdefault(key, set()).add(concept)
        self.keys = self._settled | self._unlinked.keys()

    def denies(self, key: str, concept: int) -> bool:
        """A hashtag that has been linked means only what it is linked to."""
        if key in self._settled:
            return concept not in self.linked.get(key, ())
        return concept in self._unlinked.get(key, ())
