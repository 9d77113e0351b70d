"""Paths into a record, such as `caption.text`, or `data.*.post` for any element of a list."""

from collections.abc import Iterator, Sequence
from typing import Any

from kg_hashtag.readers.columns import is_blank

ANY = "*"


def values_at(value: Any, steps: Sequence[str]) -> Iterator[Any]:
    """Whatever stands at the end of a path, nulls included."""
    for at, step in enumerate(steps):
        if step == ANY and isinstance(value, list | dict):
            for inner in value.values() if isinstance(value, dict) else value:
                yield from values_at(inner, steps[at + 1 :])
            return
        if not isinstance(value, dict) or step not in value:
            return
        value = value[step]
    yield value


def first_at(value: Any, steps: Sequence[str]) -> Any:
    """The first of them that is not blank, or None."""
    return next((found for found in values_at(value, steps) if not is_blank(found)), None)


def has(value: Any, steps: Sequence[str]) -> bool:
    return any(True for _ in values_at(value, steps))
