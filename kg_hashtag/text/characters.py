"""What each Unicode character means to the scanner."""

import numpy as np
import regex

from kg_hashtag.numeric.arrays import Ints
from kg_hashtag.numeric.compiling import compiled

UNKNOWN, OTHER, SPACE, EMOJI, FLAG_HALF, JOINER, UNSPACED, DIGIT, LETTER, MARK = range(10)
"""From JOINER up a character can stand in a hashtag, and from DIGIT up in a spaced word."""

_RULES = [
    # Variation selectors and the keycap are marks to Unicode, but they belong to emoji.
    (OTHER, r"[\ufe0e\ufe0f\u20e3\u00a9\u00ae\u2122]"),
    (SPACE, r"\s"),
    (MARK, r"\p{M}"),
    (DIGIT, r"\p{Nd}"),
    (UNSPACED, r"(?=\p{L})[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Line_Break=SA}]"),
    (LETTER, r"\p{L}"),
    # The punctuation that X allows inside a hashtag.
    (JOINER, r"[_\u200c\u200d\ua67e\u05be\u05f3\u05f4\uff5e\u301c\u309b\u309c\u30a0\u30fb]"),
    (JOINER, r"[\u3003\u0f0b\u0f0c\u00b7]"),
    (FLAG_HALF, r"\p{Regional_Indicator}"),
    (EMOJI, r"\p{Extended_Pictographic}"),
]
_PATTERNS = [(kind, regex.compile(pattern)) for kind, pattern in _RULES]

# Filled as characters are met: classifying all of Unicode would add a second to every start.
_classes = np.zeros(0x110000, dtype=np.uint8)


def classify(points: Ints) -> Ints:
    """The class of each code point."""
    classes = _look_up(_classes, points)
    if classes.all():
        return classes
    for point in set(points[classes == UNKNOWN].tolist()):
        matching = (kind for kind, pattern in _PATTERNS if pattern.match(chr(point)))
        _classes[point] = next(matching, OTHER)
    return _look_up(_classes, points)


@compiled
def _look_up(table: Ints, points: Ints) -> Ints:
    """Several times faster than NumPy's indexing, which first widens the points to 64 bits."""
    found = np.empty(len(points), np.uint8)
    for at in range(len(points)):
        found[at] = table[np.uint32(points[at])]
    return found
