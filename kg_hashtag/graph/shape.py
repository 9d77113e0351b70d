"""Which posts, nodes and edges make up the graph."""

import re
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta

from kg_hashtag.errors import InputError
from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.records.limits import UNLIMITED
from kg_hashtag.records.moments import DAY, HOUR

Preset = Literal["default", "paper"]
Limit = int | str
"""A whole number, or `all`."""
Filled = TypeVar("Filled", bound=Any)

_UNITS = {
    **dict.fromkeys(["h", "hour"], HOUR),
    **dict.fromkeys(["d", "day"], DAY),
    **dict.fromkeys(["w", "week"], 7 * DAY),
    "month": 30 * DAY,
    **dict.fromkeys(["y", "year"], 365 * DAY),
}
_WINDOW = re.compile(rf"([1-9]\d{{0,8}})? ?(post|{'|'.join(_UNITS)})s?")


@dataclass(frozen=True)
class Shape:
    """The settings of a sync. The defaults are measured by `benchmarks/paths.py`."""

    window: str = "1000posts"
    threshold: float = 0
    min_uses: int = 1
    min_length: int = 1
    max_terms: Limit = 8
    max_tags: Limit = 24
    damp_crowded: bool = True
    skip_floods: bool = True

    def __post_init__(self) -> None:
        if self.window != "all" and not _WINDOW.fullmatch(self.window):
            raise InputError(
                f"{self.window!r} is not a window. Use all, a time such as 4h, 7d or 1month,"
                " or a number of posts such as 5000posts."
            )
        for name in ("max_terms", "max_tags"):
            number = limit_of(getattr(self, name), name)
            object.__setattr__(self, name, "all" if number == UNLIMITED else number)

    def window_start(self, moments: Ints) -> int:
        """The first post in the window, which ends at the newest post and not at the clock."""
        found = _WINDOW.fullmatch(self.window)
        if not found or not len(moments):
            return 0
        number, unit = int(found[1] or 1), found[2]
        if unit == "post":
            return max(0, len(moments) - number)
        oldest = max(int(moments[0]), int(moments[-1]) - number * _UNITS[unit] + 1)
        return int(moments.searchsorted(oldest))


@dataclass(frozen=True)
class NodeSettings:
    """Changes to a shape, as `--set` gives them. None leaves a value as it is.

    They come in three steps, so that a method accepts only those that it reads.
    """

    preset: Preset | None = None
    window: str | None = None
    min_uses: Annotated[int, Meta(ge=1, le=UNLIMITED)] | None = None
    min_length: Annotated[int, Meta(ge=1, le=UNLIMITED)] | None = None
    skip_floods: bool | None = None

    def applied_to(self, shape: Shape) -> Shape:
        start = {None: shape, "default": Shape(), "paper": PAPER_SHAPE}[self.preset]
        return overridden(start, self)


@dataclass(frozen=True)
class WeightSettings(NodeSettings):
    damp_crowded: bool | None = None


@dataclass(frozen=True)
class ShapeSettings(WeightSettings):
    threshold: Annotated[float, Meta(ge=0, le=UNLIMITED)] | None = None
    max_terms: Limit | None = None
    max_tags: Limit | None = None


@dataclass(frozen=True)
class SyncSettings(ShapeSettings):
    post_text: bool | None = None
    """No part of the shape, so that no preset puts the text back."""


def overridden(defaults: Filled, settings: object) -> Filled:
    """A dataclass with those of its fields replaced that `settings` gives a value for."""
    given = {field.name: getattr(settings, field.name, None) for field in fields(defaults)}
    return replace(defaults, **{name: value for name, value in given.items() if value is not None})


def limit_of(value: Limit, name: str = "A limit") -> int:
    if value == "all":
        return UNLIMITED
    if not re.fullmatch("[0-9]{1,9}", str(value)):
        raise InputError(f"{name} must be a whole number or all, not {value!r}.")
    return int(value)


PAPER_SHAPE = Shape(
    window="7d",
    threshold=1,
    min_uses=10,
    min_length=2,
    max_terms="all",
    max_tags="all",
    damp_crowded=False,
    skip_floods=False,
)
