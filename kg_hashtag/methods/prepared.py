"""Methods that are ready to answer, kept so that what they have built is built once."""

from functools import lru_cache
from typing import Any

from kg_hashtag.index.corpus import Corpus
from kg_hashtag.methods.base import Method
from kg_hashtag.methods.table import DEFAULT_METHOD, method_class
from kg_hashtag.records.settings import Values, parse_settings

MOST_KEPT = 8


class Methods:
    """A part of a corpus: `corpus.part(Methods).get("paths", {"hops": 3})`."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._prepared = lru_cache(MOST_KEPT)(self._prepare)

    def get(self, name: str | None = None, settings: Values | None = None) -> Method:
        return self._prepared(name or DEFAULT_METHOD, tuple((settings or {}).items()))

    def _prepare(self, name: str, settings: tuple[tuple[str, Any], ...]) -> Method:
        kind = method_class(name)
        return kind(self._corpus, parse_settings(kind.Settings, dict(settings), name))
