"""Methods that are ready to answer, kept so that what they have built is built once."""

from collections.abc import Hashable
from functools import lru_cache
from pathlib import Path
from typing import Any

from kg_hashtag.disk.paths import user_path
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
        corpus.on_close.callback(self._prepared.cache_clear)  # Now, not when garbage is collected.

    def get(self, name: str | None = None, settings: Values | None = None) -> Method:
        name, values = name or DEFAULT_METHOD, settings or {}
        files = [
            _version_of(str(value))
            for setting, value in values.items()
            if setting.replace("-", "_") in method_class(name).file_settings and value
        ]
        return self._prepared(name, tuple(values.items()), *files)

    def _prepare(self, name: str, settings: tuple[tuple[str, Any], ...], *_: Hashable) -> Method:
        kind = method_class(name)
        return kind(self._corpus, parse_settings(kind.Settings, dict(settings), name))


def _version_of(file: str) -> Hashable:
    """Changes whenever the file does, or a file in the folder. The method names any fault."""
    try:
        path = user_path(file)
        stats = map(Path.stat, sorted(path.rglob("*")) if path.is_dir() else [path])
        return tuple((one.st_ino, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for one in stats)
    except (OSError, RuntimeError, ValueError):
        return None
