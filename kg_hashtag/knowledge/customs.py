"""How often people at large use each hashtag. `training/customs.py` counts them."""

from functools import cache
from typing import NamedTuple

from kg_hashtag.disk.arrays import shipped_arrays
from kg_hashtag.numeric.arrays import Ints

FILE = "hashtag-uses.bin"
EVERYDAY, LABELLED = range(2)


class Customs(NamedTuple):
    """A hash table of hashtags, by the key of their bare letters."""

    slots: Ints
    keys: Ints
    uses: Ints
    """A column for EVERYDAY posts, and one for the LABELLED drafts."""


@cache
def customs() -> Customs:
    return Customs(**shipped_arrays(FILE))
