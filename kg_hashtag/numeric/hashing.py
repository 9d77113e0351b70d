"""64-bit keys for text, and the hash table that numbers them, for use in compiled loops."""

import numpy as np

from kg_hashtag.numeric.arrays import Ints, Key, Rows
from kg_hashtag.numeric.compiling import compiled, compiled_form_of, compiled_in_place

FIRST_STATE = 0x4BF29CE484222325
EMPTY = -1
_FNV_PRIME = 0x100000001B3
_SPREAD = 0x1E3779B97F4A7C15  # multiplying by it scatters neighbouring keys over the slots


def _wrapped(number: int) -> int:
    """As 64 bits with a sign would hold it."""
    return (number + 2**63) % 2**64 - 2**63


@compiled_form_of(_wrapped)
def _as_it_is(number: int) -> int:
    return number


@compiled_in_place
def hash_on(state: int, points: Ints, start: int, end: int) -> int:
    """Continue an FNV-1a hash, so that two words in turn hash like the two joined."""
    for at in range(start, end):
        state = with_letter(state, points[at])
    return state


@compiled_in_place
def with_letter(state: int, point: int) -> int:
    return _wrapped((int(state) ^ int(point)) * _FNV_PRIME)


@compiled_in_place
def joined_key(first: int, second: int) -> int:
    return _wrapped(int(first ^ (first >> 29)) * _FNV_PRIME + int(second))


@compiled
def letter_keys(letters: Rows) -> Ints:
    """The key of each row of code points."""
    keys = np.empty(len(letters.offsets) - 1, np.int64)
    for row in range(len(keys)):
        keys[row] = hash_on(
            FIRST_STATE, letters.values, letters.offsets[row], letters.offsets[row + 1]
        )
    return keys


@compiled_in_place
def spread(key: Key) -> int:
    """32 bits that differ widely even for neighbouring keys."""
    return int(key) * _SPREAD >> 32 & 0xFFFFFFFF


@compiled
def empty_slots(keys: int) -> Ints:
    """An open-addressed table that this many keys fill by half at most."""
    size = 1
    while size <= 2 * keys:
        size *= 2
    return np.full(size, EMPTY, np.int32)


@compiled_in_place
def slot_of(slots: Ints, keys: Ints, key: Key) -> int:
    """The slot that holds the key's position in `keys`, or the empty one that would."""
    mask = len(slots) - 1
    slot = (int(key) * _SPREAD >> 32) & mask
    while slots[slot] != EMPTY and keys[slots[slot]] != key:
        slot = (slot + 1) & mask
    return slot


@compiled
def number_keys(slots: Ints, keys: Ints, count: int, wanted: Ints) -> tuple[Ints, int]:
    """Each wanted key's position among the first `count` keys, adding those that are new."""
    numbers = np.empty(len(wanted), np.int32)
    for at in range(len(wanted)):
        slot = slot_of(slots, keys, wanted[at])
        if slots[slot] == EMPTY:
            slots[slot], keys[count] = count, wanted[at]
            count += 1
        numbers[at] = slots[slot]
    return numbers, count


@compiled
def numbering(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """A hash table of the keys, the distinct keys in order of first sight, and each key's place."""
    slots, distinct = empty_slots(len(keys)), np.empty(len(keys), np.int64)
    numbers, count = number_keys(slots, distinct, 0, keys)
    return slots, distinct[:count], numbers


@compiled
def positions(slots: Ints, distinct: Ints, wanted: Ints) -> Ints:
    """Where each wanted key is in a `numbering`, or EMPTY."""
    found = np.full(len(wanted), EMPTY, np.int32)
    for at in range(len(wanted)):
        found[at] = slots[slot_of(slots, distinct, wanted[at])]
    return found


@compiled
def places_by_key(keys: Ints) -> tuple[Ints, Ints, Rows]:
    """As `numbering`, with a row for each distinct key: the places where it stands."""
    slots, distinct, numbers = numbering(keys)
    # A counting sort, which fills each row from its end.
    offsets = np.bincount(numbers, minlength=len(distinct) + 1).cumsum()
    places = np.empty(len(keys), np.int32)
    for place, number in enumerate(numbers):
        offsets[number] -= 1
        places[offsets[number]] = place
    return slots, distinct, Rows(offsets, places)
