"""Where each part of a post is, in the records that have one header or one set of keys."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from kg_hashtag.readers import paths, privacy
from kg_hashtag.readers.columns import candidates, find_columns, is_blank, position_of, usual_field
from kg_hashtag.readers.dates import is_date, is_undated
from kg_hashtag.readers.layouts import USUAL, Layout
from kg_hashtag.readers.problems import Audience, shown
from kg_hashtag.records.posts import LayoutReport

Cells = Sequence[Any]
Getter = Callable[[Cells], Any]

_METRICS = ("public_metrics", "metrics", "stats", "statistics", "engagement", "counts", "insights")

MOST_OFFERED = 200


class Fields:
    """`named` is what the user said, which comes before the layout and the usual names."""

    def __init__(self, header: tuple[str, ...], layout: Layout, named: dict[str, str]) -> None:
        self.header, self.layout, self._named = header, layout, named
        self._getters: dict[str, Getter | None] = {}
        self._derived: list[Getter] = []
        self._names = list(header)
        # What a layout gives, but these records lack, is left to the usual names.
        wanted = {
            part: path or None
            for part, path in layout.fields.items()
            if part not in named and (not path or self._reaches(path))
        }
        for part, path in named.items():
            self._reaches(path)
            wanted[part] = path
        self.columns = find_columns(tuple(self._names), tuple(wanted.items()))
        for part in ("likes", "reposts"):
            if getattr(self.columns, part) is None and part not in wanted:
                self._look_among_metrics(part)
        self.marks = privacy.marks_among(header)

    def parts(self, cells: Cells) -> list[Any]:
        """A record's cell for each of `Columns`."""
        if self._derived:
            cells = [*cells[: len(self.header)], *(get(cells) for get in self._derived)]
        return [None if at is None else cells[at] for at in self.columns]

    def part(self, cells: Cells, name: str) -> Any:
        return self.parts(cells)[self.columns._fields.index(name)]

    def get(self, cells: Cells, path: str) -> Any:
        getter = self._getter(path)
        return getter and getter(cells)

    def audience(self, cells: Cells) -> Audience:
        """By the record's own marks, and the inner ones that its layout names."""
        inner = (
            privacy.of_fields({path.rpartition(".")[2]: self.get(cells, path)})
            for path in self.layout.audience.split("|")
        )
        return max(privacy.of_cells(cells, self.marks), *inner)

    def complaint(self) -> str | None:
        """What to tell the user, if the text's column or one that they named is missing."""
        for part in ["text", *self._named]:
            if getattr(self.columns, part) is None:
                name = self._named.get(part)
                wanted = "with a usual name for the text" if name is None else shown(name)
                names = ", ".join([shown(name) for name in self.header if name][:12]) or "none"
                return f"has no column {wanted}. Give --{part}-column; the names found are {names}."
        return None

    def report(self, file: str, kind: str, inside: str = "") -> LayoutReport:
        """`inside` is the path to the records, as it would be given in an option."""
        positions = self.columns._asdict().items()
        used = {part: self._present(at) for part, at in positions if at is not None}
        name = f"{kind} with {USUAL.name}" if self.layout.name == USUAL.name else self.layout.name
        fields = {part: inside + path for part, path in used.items()}
        return LayoutReport(file, name, fields, columns=self.offered(inside))

    def offered(self, inside: str = "") -> list[str]:
        """The names that an option may give."""
        return [inside + name for name in dict.fromkeys(self.header) if name][:MOST_OFFERED]

    def _present(self, at: int) -> str:
        """A column's heading, or those of its paths that these records have."""
        name = self._names[at]
        return name if at < len(self.header) else "|".join(filter(self._way, name.split("|")))

    def _reaches(self, path: str) -> bool:
        """Makes a path that is no heading into a further column."""
        if position_of(self.header, path) is not None:
            return True
        if getter := self._getter(path):
            self._derived.append(getter)
            self._names.append(path)
        return getter is not None

    def _look_among_metrics(self, part: str) -> None:
        for name in _METRICS:
            if name in self.header:
                self.columns = self.columns._replace(**{part: len(self._names)})
                self._derived.append(partial(_part_inside, self.header.index(name), part))
                self._names.append(name)
                return

    def _getter(self, path: str) -> Getter | None:
        if path not in self._getters:
            ways = list(filter(None, map(self._way, path.split("|"))))
            self._getters[path] = partial(_first_filled, ways) if ways else None
        return self._getters[path]

    def _way(self, path: str) -> tuple[int, list[str]] | None:
        """A column, and the steps from its cell. A table made from JSON has paths as headings."""
        for first, *steps in ([path], path.split(".")):
            if first and (at := position_of(self.header, first)) is not None:
                return at, steps
        return None


def with_checked_date(layout: Layout, header: tuple[str, ...], samples: Sequence[Cells]) -> Layout:
    """A name can mislead: "Date" may be a report's period, and "Data" a date or just data."""
    likely, data = candidates(header, "date"), position_of(header, "data")
    possible = likely if data is None else [*likely, data]
    if data is not None and set(likely) <= set(candidates(header, "clock")):
        possible = [data, *likely]
    if "date" in layout.fields or possible == likely[:1]:
        return layout
    for at in possible:
        filled = [cells[at] for cells in samples if at < len(cells) and not is_undated(cells[at])]
        if any(map(is_date, filled)) or not (filled or at == data):
            is_usual = [at] == likely[:1]
            return (
                layout
                if is_usual
                else replace(layout, fields={**layout.fields, "date": header[at]})
            )
    return layout


def _first_filled(ways: list[tuple[int, list[str]]], cells: Cells) -> Any:
    for at, steps in ways:
        if steps:
            if (value := paths.first_at(cells[at], steps)) is not None:
                return value
        elif not is_blank(cells[at]):
            return cells[at]
    return None


def _part_inside(at: int, part: str, cells: Cells) -> Any:
    return usual_field(cells[at], part) if type(cells[at]) is dict else None
