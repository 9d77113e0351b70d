"""Where in a JSON file the posts are, going by samples of each list and object in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from kg_hashtag.readers import accounts, privacy
from kg_hashtag.readers.columns import find_columns, is_description, plain_name
from kg_hashtag.readers.fields import Fields, with_checked_date
from kg_hashtag.readers.json_values import ITEM, MAX_PATH, SAMPLES, Path
from kg_hashtag.readers.layouts import IN_JSON, USUAL, Layout
from kg_hashtag.readers.paths import ANY
from kg_hashtag.readers.problems import NoPostsError, shown
from kg_hashtag.readers.rows import text_in

MOST_CHOICES = 8

_POSTS = re.compile("(post|tweet|toot)s?|statuses")
_RECORDS = re.compile("(ordered)?items|entries|records|results|data|feed|timeline|node|notes")
_BESIDE_THE_POSTS = re.compile(
    "comment|repl(y|ies)|quote|draft|deleted|trash|^(dis)?like[ds]|saved"
)
_HASHTAG = re.compile(r"(?<!\w)[#＃]\w")


@dataclass
class Place:
    """The top level, a list's items, or an object inside one of those."""

    path: Path
    samples: list[Any]
    named: dict[str, str]
    """The fields that the user named, by paths from the record or from the top."""

    @cached_property
    def objects(self) -> list[dict[str, Any]]:
        return [one for one in self.samples if isinstance(one, dict)]

    @cached_property
    def keys(self) -> list[str]:
        return [step for step in self.path if step != ITEM]

    @property
    def is_list(self) -> bool:
        return self.path[-1:] in ((), (ITEM,))

    @property
    def prefix(self) -> str:
        return "".join(f"{key}." for key in self.keys)

    @cached_property
    def named_here(self) -> dict[str, str]:
        start = "".join(rf"(?:{re.escape(key)}|\*)\." for key in self.keys)
        return {part: re.sub(f"^{start}", "", path) for part, path in self.named.items()}

    @cached_property
    def path_as_named(self) -> Path:
        """With `ANY` for each step that the user gave as `*`."""
        text = self.named.get("text", "")
        given = iter(text.split(".") if text != self.named_here.get("text", "") else ())
        return tuple(ANY if step != ITEM and next(given, "") == ANY else step for step in self.path)

    @cached_property
    def header(self) -> tuple[str, ...]:
        return tuple({key: None for one in self.objects for key in one})

    @cached_property
    def rows(self) -> list[list[Any]]:
        return [[one.get(key) for key in self.header] for one in self.objects]

    def fields(self, layout: Layout = USUAL) -> Fields:
        return Fields(
            self.header, with_checked_date(layout, self.header, self.rows), self.named_here
        )

    @cached_property
    def usual(self) -> Fields:
        return Fields(self.header, USUAL, self.named_here)

    @cached_property
    def texts(self) -> list[str]:
        """Of the samples. Bare strings are texts only at the top."""
        if not self.keys and self.samples and all(isinstance(one, str) for one in self.samples):
            return self.samples
        if (at := self.usual.columns.text) is None:
            return []
        is_field = at < len(self.header)
        if is_field and self.is_described and self.keys and accounts.is_list_of(self.keys[-1]):
            return []
        cells = (self.usual.parts(row)[0] for row in self.rows)
        texts = [text_in(cell) for cell in cells if is_field or cell]
        return [text for text in texts if text is not None]

    @property
    def is_described(self) -> bool:
        """Whether all that speaks for it is a description, which an account has too."""
        at = self.usual.columns.text
        return at is not None and not self.named.get("text") and is_description(self.header[at])

    def holds(self, other: "Place") -> bool:
        return other.path[: len(self.path)] == self.path


def places_in(values: list[Any], named: dict[str, str]) -> list[Place]:
    """Outermost first."""
    places = []
    level: dict[Path, list[Any]] = {(): values}
    for _ in range(MAX_PATH):
        below: dict[Path, list[Any]] = {}
        for path, samples in level.items():
            places.append(Place(path, samples[:SAMPLES], named))
            for sample in samples[:SAMPLES]:
                if isinstance(sample, list):
                    below.setdefault((*path, ITEM), []).extend(sample)
                elif isinstance(sample, dict):
                    for kind in (list, dict):  # Thousands of either may be listed by their ids.
                        keys = (key for key, value in sample.items() if isinstance(value, kind))
                        for key in islice(keys, SAMPLES):
                            below.setdefault((*path, key), []).append(sample[key])
        level = below
    return places


def known_layout(places: list[Place], format: str | None) -> tuple[Layout, list[Place]] | None:
    """The first that fits, with the places that have it."""
    layouts = [layout for layout in IN_JSON if format in (None, layout.format)]
    # A lone object, such as a pinned post, comes after every list.
    for place in sorted(places, key=lambda it: not it.is_list and len(it.samples) == 1):
        keys = set(place.header)
        layout = next((one for one in layouts if one.fits_objects(place.objects, keys)), None)
        if layout and (place.is_list or not _is_inside_a_post(place, places)):
            alike = (it for it in places if layout.fits_objects(it.objects, set(it.header)))
            return layout, [place, *_beside(place, alike)]
    return None


def likeliest(places: list[Place], name: str) -> list[Place]:
    """The place of the posts in JSON of no known layout, and then other lists that have texts."""
    with_text = [place for place in places if place.texts]
    if not with_text:
        widest = max((it for it in places if it.is_list), key=lambda it: len(it.header))
        lack = widest.usual.complaint() or "has no text in its text field."
        raise NoPostsError(f"{name} {lack}", widest.usual.offered(widest.prefix))
    merits = [_merit(place, places) for place in with_text]
    most = max(merits)
    best, *equals = (it for it, merit in zip(with_text, merits, strict=True) if merit == most)
    is_private = any(map(privacy.of_part, best.keys))
    equals = [one for one in equals if one.path_as_named != best.path_as_named and not is_private]
    if equals or not _is_plausible(best):
        raise _undecided(name, [best, *equals] if equals else with_text)
    if best.header and (complaint := best.usual.complaint()):
        raise NoPostsError(f"{name} {complaint}", best.usual.offered(best.prefix))
    others = (one for one in with_text if one.path_as_named != best.path_as_named)
    return [best, *_beside(best, others)]


def is_empty_page(places: list[Place]) -> bool:
    """Such as `[]` or `{"feed": []}`, or X's page with only a `result_count` of 0."""
    top, *inner = places
    lists = (place for place in inner if place.is_list and place.keys != ["@context"])
    if any(place.objects for place in lists) or any(_is_post(place, places) for place in places):
        return False
    return not _HASHTAG.search(str(top.samples)) and any(
        (place.is_list and not place.samples and (not place.keys or _naming(place)))
        or any(one.get("result_count") == 0 for one in place.objects)
        for place in inner
    )


def author_around(place: Place, places: list[Place]) -> str | None:
    """The path of the field that names the author of a whole list."""
    for outer in reversed(places):
        if outer is not place and outer.holds(place) and outer.objects:
            at = find_columns(outer.header).author
            if at is not None and accounts.author_around(outer.objects[0]):
                return outer.prefix + outer.header[at]
    return None


def _merit(place: Place, places: list[Place]) -> tuple[int, ...]:
    """What speaks for its holding the posts, the weightiest first."""
    columns = place.usual.columns
    return (
        not any(map(privacy.of_part, place.keys)),
        not place.keys and _is_post(place, places),
        not any(_BESIDE_THE_POSTS.search(plain_name(key)) for key in place.keys),
        not _is_envelope(place, places),
        place.is_list or len(place.samples) > 1,
        place.is_list and _naming(place),
        (columns.date is not None) + (columns.author is not None),
        -len(place.path),
    )


def _naming(place: Place) -> int:
    """How clearly its name says that it holds the posts."""
    name = plain_name(place.keys[-1]) if place.keys else ""
    return 2 if _POSTS.fullmatch(name) else 1 if _RECORDS.fullmatch(name) else 0


def _is_plausible(place: Place) -> bool:
    """Deep in a scraped record, a bare "text" is as likely to be that of a menu."""
    columns = place.usual.columns
    has_more = columns.date is not None or columns.author is not None or _naming(place)
    is_chosen = "text" in place.named or len(place.keys) < 2
    return bool(is_chosen or has_more or any(map(_HASHTAG.search, place.texts)))


def _is_post(place: Place, places: list[Place]) -> bool:
    """Whether it has a text of its own, and does not just wrap something that has one."""
    at = place.usual.columns.text
    wraps = at is not None and (
        at >= len(place.header) or any(type(row[at]) is dict for row in place.rows)
    )
    return bool(place.texts) and not wraps and not _is_envelope(place, places)


def _is_envelope(place: Place, places: list[Place]) -> bool:
    """An account with its description and its posts; or an API's reply with a "message"."""
    is_alone = not place.path and len(place.samples) == 1
    if place.is_described:
        inner = (it for it in places if len(it.path) == len(place.path) + 2 and place.holds(it))
        return is_alone or any(it.is_list and it.texts and _naming(it) == 2 for it in inner)
    return is_alone and "text" not in place.header and place.usual.columns.author is None


def _is_inside_a_post(place: Place, places: list[Place]) -> bool:
    return any(it is not place and it.holds(place) and _is_post(it, places) for it in places)


def _beside(place: Place, others: Iterable[Place]) -> list[Place]:
    return [it for it in others if it.is_list and not (it.holds(place) or place.holds(it))]


def _undecided(name: str, places: list[Place]) -> NoPostsError:
    def path(place: Place) -> str:
        return place.usual.report(name, "", place.prefix).fields["text"]

    choices = {path(one): f"(such as {shown(one.texts[0])})" for one in places[:MOST_CHOICES]}
    steps = [path(place).split(".") for place in places]
    if len(places) > 1 and len(set(map(len, steps))) == 1 and len({one[-1] for one in steps}) == 1:
        shared = (step[0] if len(set(step)) == 1 else ANY for step in zip(*steps, strict=True))
        choices[".".join(shared)] = "for all"
    listed = " or ".join(f"{column!r} {about}" for column, about in choices.items())
    message = f"{name} does not show which texts are its posts. Give --text-column {listed}."
    return NoPostsError(message, choices)
