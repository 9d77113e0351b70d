"""Many texts as numbered tokens, so that Python handles each distinct spelling only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kg_hashtag.numeric.arrays import Flags, Ints, Rows, code_points
from kg_hashtag.numeric.compiling import compiled
from kg_hashtag.numeric.hashing import EMPTY, FIRST_STATE, empty_slots, hash_on, joined_key, slot_of
from kg_hashtag.numeric.jobs import Job
from kg_hashtag.text.folding import bare_letters, fold
from kg_hashtag.text.scanner import (
    BLANK,
    HASHTAG,
    HYPHEN,
    LINK,
    SECONDS_PER_CHARACTER,
    WORD,
    Spans,
    scan,
)


@dataclass(frozen=True)
class Tokens:
    """The tokens of a batch of texts, in reading order."""

    rows: Rows
    """For each text, positions in the lists below."""
    spellings: list[str]
    """As typed. A hashtag has no `#`; a mention keeps its `@`."""
    kinds: Ints
    continues: Flags
    """For each value of `rows`: whether only one space or hyphen parts it from the last."""

    @cached_property
    def folded(self) -> list[str]:
        return list(map(fold, self.spellings))

    @cached_property
    def letters(self) -> Rows:
        return code_points(list(map(bare_letters, self.folded)))

    def of_kind(self, kind: int) -> Rows:
        return self.rows.where(self.kinds[self.rows.values] == kind)

    def words(self) -> list[list[str]]:
        """Each text's folded words: no hashtags, mentions, emoji or links."""
        return self.of_kind(WORD).named(self.folded)

    def tag_keys(self) -> list[list[str]]:
        if HASHTAG not in self.kinds.tolist():  # as in most drafts
            return [[] for _ in range(len(self.rows.offsets) - 1)]
        return self.of_kind(HASHTAG).named(self.folded)


def tokenise(texts: Sequence[str]) -> Tokens:
    joined = "".join(texts)
    with Job(len(joined) * 2 * SECONDS_PER_CHARACTER):
        points, spans = scan(texts)
        offsets, numbers, continues, kinds, starts, ends = _number(points.values, spans)
    bounds = zip(starts.tolist(), ends.tolist(), strict=True)
    spellings = [joined[start:end] for start, end in bounds]
    return Tokens(Rows(offsets, numbers), spellings, kinds, continues)


def words(text: str) -> list[str]:
    return tokenise([text]).words()[0]


@compiled
def inline_hashtags(rows: Rows, kinds: Ints) -> Ints:
    """For each text, how many of its hashtags a word follows."""
    counts = np.zeros(len(rows.offsets) - 1, np.uint8)
    for text in range(len(counts)):
        hashtags = 0
        for token in rows.values[rows.offsets[text] : rows.offsets[text + 1]]:
            hashtags += kinds[token] == HASHTAG
            if kinds[token] == WORD:
                counts[text] = min(hashtags, 255)
    return counts


@compiled
def _number(points: Ints, spans: Spans) -> tuple[Ints, Ints, Flags, Ints, Ints, Ints]:
    """Give equal tokens equal numbers, and say where each number is first spelled."""
    offsets = np.zeros_like(spans.offsets)
    numbers = np.empty_like(spans.starts)
    continues = np.zeros(len(numbers), np.bool_)
    kinds = np.empty_like(spans.kinds)
    starts, ends = np.empty_like(spans.starts), np.empty_like(spans.ends)
    slots, keys = empty_slots(len(numbers)), np.empty(len(numbers), np.int64)
    count = distinct = 0
    for text in range(len(offsets) - 1):
        for token in range(spans.offsets[text], spans.offsets[text + 1]):
            kind = spans.kinds[token]
            if kind == LINK:
                continue
            start, end = spans.starts[token] + (kind == HASHTAG), spans.ends[token]
            key = joined_key(hash_on(FIRST_STATE, points, start, end), kind)
            slot = slot_of(slots, keys, key)
            if slots[slot] == EMPTY:
                slots[slot], keys[distinct] = distinct, key
                kinds[distinct], starts[distinct], ends[distinct] = kind, start, end
                distinct += 1
            numbers[count] = slots[slot]
            if token > spans.offsets[text] and spans.ends[token - 1] == start - 1:
                continues[count] = points[start - 1] in (BLANK, HYPHEN)
            count += 1
        offsets[text + 1] = count
    return (
        offsets,
        numbers[:count],
        continues[:count],
        kinds[:distinct],
        starts[:distinct],
        ends[:distinct],
    )
