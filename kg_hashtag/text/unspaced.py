"""Whole words in Japanese and Chinese, where the scanner's tokens are only pairs of characters.

With no dictionary, the only sure bounds are changes of script. So a word here is a whole run of
katakana, or a short run of Han characters. That misses many words, and cuts few in two.
"""

import re

import regex

_HAN_OR_KANA = re.compile("[\u3040-\u9fff]")
_WORD = regex.compile(
    r"(?<![\p{Katakana}ー])\p{Katakana}[\p{Katakana}ー]{2,}"
    # Hiragana other than a particle or a form of "to do" or "to be" may be the word's own ending.
    r"|(?<![\p{Han}\d])\p{Han}{2,5}(?![\p{Han}\p{Hiragana}--[のはがをにでともへやしすだなか]])",
    regex.VERSION1,
)


def unspaced_words(text: str) -> list[str]:
    """Each once, in reading order."""
    # The first test spares most texts the slower second.
    return list(dict.fromkeys(_WORD.findall(text))) if _HAN_OR_KANA.search(text) else []
