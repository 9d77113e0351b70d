"""Hashtags that differ only in an ending, and so should not take two places in a list."""

from functools import lru_cache

ENDINGS = [
    # One ending, the other, and the shortest stem that they may follow: `car` is not `care`.
    ("", "s", 3),
    ("", "es", 3),
    ("y", "ies", 3),
    ("", "ing", 4),
    ("e", "ing", 3),
    *(("", plural, 5) for plural in ("e", "n", "en", "er", "ar")),
]


@lru_cache(50_000)
def variants_of(key: str) -> tuple[str, ...]:
    """`cats` for `cat`, `tegning` for `tegninger`. Most are no words, which does no harm."""
    return tuple(
        key.removesuffix(ending) + other
        for one, two, shortest in ENDINGS
        for ending, other in ((one, two), (two, one))
        if key.endswith(ending) and len(key) - len(ending) >= shortest
    )
