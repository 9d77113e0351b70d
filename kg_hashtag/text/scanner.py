"""Find the words, hashtags, mentions, emoji and links in many texts, in one compiled pass."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kg_hashtag.numeric.arrays import Ints, Rows, code_points
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.numeric.jobs import Job
from kg_hashtag.records.limits import MAX_TAG_CHARACTERS
from kg_hashtag.text import characters
from kg_hashtag.text.characters import DIGIT, FLAG_HALF, JOINER, LETTER, MARK, SPACE, UNSPACED

WORD, HASHTAG, MENTION, EMOJI, HOST, LINK = range(6)
"""Kinds of token. A link gives two: the whole LINK, and its HOST."""

BLANK, HASH, WIDE_HASH, AT, AMPERSAND, SEMICOLON, COLON, SLASH, DOT, HYPHEN, UNDERSCORE, W = map(
    ord, " #＃@&;:/.-_w"
)
CAPITAL_A, CAPITAL_Z = map(ord, "AZ")
ZERO_WIDTH_NON_JOINER = 0x200C
LONGEST_HOST = 100
LONGEST_ENTITY = 10
SECONDS_PER_CHARACTER = 1e-6
"""In plain Python."""


class Spans(NamedTuple):
    """The tokens of many texts. Text `i` has those from `offsets[i]` to `offsets[i + 1]`."""

    offsets: Ints
    kinds: Ints
    starts: Ints
    """Positions in the texts joined end to end."""
    ends: Ints


def scan(texts: Sequence[str]) -> tuple[Rows, Spans]:
    """The code points of the texts, and their tokens."""
    points = code_points(texts)
    with Job(len(points.values) * SECONDS_PER_CHARACTER):
        classes = characters.classify(points.values)
        return points, Spans(*_scan(points.offsets, points.values, classes))


@compiled
def _scan(bounds: Ints, points: Ints, classes: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    offsets = np.zeros(len(bounds), np.int64)
    kinds = np.empty(len(points), np.int8)
    starts = np.empty(len(points), np.int32)
    ends = np.empty(len(points), np.int32)
    count = 0
    for text in range(len(bounds) - 1):
        first, limit = bounds[text], bounds[text + 1]
        at, hashtag_end = first, -1
        while at < limit:
            point, kind, end, resume = points[at], WORD, at, at + 1
            glued = at > first and classes[at - 1] >= JOINER
            if classes[at] == LETTER or classes[at] == DIGIT:
                end = _word_end(points, classes, at, limit)
                # Only a word that runs into one of these signs can open a link.
                if end < limit and points[end] in (COLON, DOT, HYPHEN):
                    host, host_end = _host(points, classes, at, limit)
                    if host_end > host:
                        kinds[count], starts[count], ends[count] = HOST, host, host_end
                        count += 1
                        kind, end = LINK, _link_end(classes, host_end, limit)
                resume = end
            elif classes[at] == UNSPACED:
                # With no spaces to go by, each two neighbouring characters stand for a word.
                resume = _character_end(classes, at, limit)
                if resume < limit and classes[resume] == UNSPACED:
                    end = _character_end(classes, resume, limit)
                elif not _follows_unspaced(classes, at, first):
                    end = resume
            elif point in (HASH, WIDE_HASH):
                escaped = at > first and points[at - 1] == AMPERSAND
                if at == hashtag_end or not (glued or escaped):
                    kind, end = HASHTAG, _hashtag_end(points, classes, at, limit)
                    hashtag_end = end
            elif point == AT and not glued:
                kind, end = MENTION, _mention_end(points, classes, at, limit)
                if end > at:
                    resume = _handle_end(points, classes, end, limit)
            elif point == AMPERSAND:
                resume = _entity_end(points, classes, at, limit)
            elif classes[at] == characters.EMOJI:
                kind, end = EMOJI, at + 1
            elif classes[at] == FLAG_HALF and at + 1 < limit and classes[at + 1] == FLAG_HALF:
                kind, end = EMOJI, at + 2
            if end > at:
                kinds[count], starts[count], ends[count] = kind, at, end
                count += 1
            at = resume if kind == WORD else max(resume, end)
        offsets[text + 1] = count
    return offsets, kinds[:count], starts[:count], ends[:count]


@compiled_in_place
def _word_end(points: Ints, classes: Ints, at: int, limit: int) -> int:
    while at < limit and (classes[at] >= DIGIT or points[at] == ZERO_WIDTH_NON_JOINER):
        at += 1
    return at


@compiled_in_place
def _character_end(classes: Ints, at: int, limit: int) -> int:
    at += 1
    while at < limit and classes[at] == MARK:
        at += 1
    return at


@compiled_in_place
def _follows_unspaced(classes: Ints, at: int, first: int) -> bool:
    while at > first and classes[at - 1] == MARK:
        at -= 1
    return at > first and classes[at - 1] == UNSPACED


@compiled_in_place
def _hashtag_end(points: Ints, classes: Ints, sign: int, limit: int) -> int:
    """Where the hashtag that opens at `sign` ends; `sign` itself if there is none."""
    end, has_letter = sign + 1, False
    while end < limit and classes[end] >= JOINER:
        has_letter |= classes[end] != JOINER and classes[end] != DIGIT
        end += 1
    fits = end - sign - 1 <= MAX_TAG_CHARACTERS
    return end if has_letter and fits and not _ends_scheme(points, end, limit) else sign


@compiled_in_place
def _mention_end(points: Ints, classes: Ints, sign: int, limit: int) -> int:
    end = sign + 1
    while end < limit and (classes[end] >= DIGIT or points[end] == UNDERSCORE):
        end += 1
    return end if end > sign + 1 else sign


@compiled_in_place
def _handle_end(points: Ints, classes: Ints, at: int, limit: int) -> int:
    """Past what follows a mention's name in `@name@server.org` or `@first-last.bsky.social`.

    A hyphen alone joins nothing (`@CNN-hosted`), nor does a dot before a capital (`@ann.Thanks`).
    """
    end, has_server = at, False
    while at + 1 < limit and points[at] in (AT, DOT, HYPHEN) and classes[at + 1] >= DIGIT:
        if points[at] == DOT and CAPITAL_A <= points[at + 1] <= CAPITAL_Z:
            break
        has_server |= points[at] != HYPHEN
        at = _mention_end(points, classes, at, limit)
        if has_server and not _ends_scheme(points, at, limit):
            end = at
    return end


@compiled_in_place
def _entity_end(points: Ints, classes: Ints, sign: int, limit: int) -> int:
    """Past an HTML entity such as `&amp;` or `&#x27;`, else just past the ampersand."""
    for at in range(sign + 1, min(limit, sign + LONGEST_ENTITY)):
        if points[at] == SEMICOLON and at > sign + 2:
            return at + 1
        if classes[at] < DIGIT and points[at] != HASH:
            break
    return sign + 1


@compiled_in_place
def _ends_scheme(points: Ints, at: int, limit: int) -> bool:
    return at + 2 < limit and points[at] == COLON and points[at + 1] == SLASH == points[at + 2]


@compiled_in_place
def _host(points: Ints, classes: Ints, at: int, limit: int) -> tuple[int, int]:
    """The host of a link at `at`, empty if none: `https://host`, `www.host` or `host.org/`."""
    scheme_end = _word_end(points, classes, at, limit)
    certain = _ends_scheme(points, scheme_end, limit)
    start = scheme_end + 3 if certain else at
    if start + 4 < limit and points[start + 3] == DOT:
        lower = 0x20
        if points[start] | lower == points[start + 1] | lower == points[start + 2] | lower == W:
            start, certain = start + 4, True
    end, last_dot = start, -1
    while end < min(limit, start + LONGEST_HOST):
        if points[end] == DOT:
            last_dot = end
        elif classes[end] < DIGIT and points[end] != HYPHEN:
            break
        end += 1
    has_suffix = 0 <= last_dot < end - 2 and classes[last_dot + 1] == LETTER
    if certain or (has_suffix and end < limit and points[end] == SLASH):
        return start, end
    return at, at


@compiled_in_place
def _link_end(classes: Ints, at: int, limit: int) -> int:
    while at < limit and classes[at] not in (SPACE, UNSPACED, characters.EMOJI):
        at += 1
    return at
