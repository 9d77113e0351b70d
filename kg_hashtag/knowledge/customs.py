"""How often people at large use each hashtag. `training/customs.py` counts them."""

from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.numeric.hashing import numbering

FILE = "hashtag-uses.npz"
EVERYDAY, LABELLED = range(2)


class Customs(NamedTuple):
    """A hash table of hashtags, by the key of their bare letters."""

    slots: Ints
    keys: Ints
    uses: Ints
    """A column for EVERYDAY posts, and one for the LABELLED drafts."""


@cache
def customs() -> Customs:
    with (
        (resources.files("kg_hashtag.ontologies") / FILE).open("rb") as file,
        np.load(file) as saved,
    ):
        return Customs(*numbering(saved["keys"])[:2], saved["uses"])
