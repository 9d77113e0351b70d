"""Words as the lexicon writes them, their 64-bit keys, and the words that carry no subject."""

from collections.abc import Sequence
from importlib import resources

from kg_hashtag.numeric.arrays import Ints, code_points
from kg_hashtag.numeric.hashing import letter_keys
from kg_hashtag.text.folding import bare_letters
from kg_hashtag.text.tokens import tokenise

JOINER = "_"
"""Between the words of a lemma such as `ice_cream`. No word holds one."""


def _stop_words(name: str) -> frozenset[str]:
    text = (resources.files("kg_hashtag.ontologies") / name).read_text(encoding="utf-8")
    lines = (line for line in text.splitlines() if not line.startswith("#"))
    return frozenset(word for line in lines for word in line.split())


ENGLISH_STOP_WORDS = _stop_words("stop-words-english.txt")
OTHER_STOP_WORDS = _stop_words("stop-words-other.txt")
STOP_WORDS = ENGLISH_STOP_WORDS | OTHER_STOP_WORDS | {"a", "i"}


def is_noise(word: str) -> bool:
    return word.isdigit() or (len(word) == 1 and word.isascii())


def is_content(word: str) -> bool:
    """Whether an English word can stand for a concept."""
    return word not in ENGLISH_STOP_WORDS and not is_noise(word)


def lemmas_of(labels: Sequence[str]) -> list[str]:
    """Each label as it would be found in a post: "On-off switch" is `on_off_switch`."""
    return [JOINER.join(words) for words in tokenise(labels).words()]


def spaced(lemma: str) -> str:
    return lemma.replace(JOINER, " ")


def closed_up(folded: str) -> str:
    """The letters that a lemma and a hashtag can share: "crème brûlée" and `#CremeBrulee`."""
    return bare_letters(folded.replace(JOINER, ""))


def keys_of(words: Sequence[str]) -> Ints:
    """Keys that are the same in every process, whatever has been loaded."""
    return letter_keys(code_points(words))
