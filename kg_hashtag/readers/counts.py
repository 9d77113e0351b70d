"""Likes and reposts, as programs and people write them."""

import re

_MOST = 2**31 - 1
_MULTIPLES = {
    name: multiple
    for multiple, names in {
        10**3: "k tsd mil bin rb тыс 千 천",
        10**4: "w 万 萬 만",
        10**6: "m mn mio mi mln jt млн",
        10**8: "亿 億 억",
    }.items()
    for name in names.split()
}
_WRITTEN = re.compile(r"(?:~|[^\W\d]+[.:]? )?(\d[\d.,'’\s]*(?:e\+?\d\d?)?)([^\W\d]*)\.?\+?[^\d%]*")
_IN_THOUSANDS = re.compile(r"[.,](?=\d\d\d(?!\d)|\d\d,\d\d)|['’\s]")
_IN_OBJECT = ("count", "total_count", "totalItems", "total", "value", "summary")


def count_of(cell: object) -> int | None:
    """None for a blank, and for whatever else is no count, such as the -1 of hidden likes."""
    if cell is None:
        return None
    if type(cell) is str:
        if len(cell) < 10 and cell.isdecimal():
            return int(cell)
        cell = _number(cell.strip().lower())
    elif type(cell) is dict:
        inner = (cell[key] for key in _IN_OBJECT if key in cell)
        return count_of(next(inner, None))
    elif type(cell) is list and cell and all(type(one) is dict and "count" in one for one in cell):
        cell = sum(count_of(one) or 0 for one in cell)  # One for each kind of reaction.
    if type(cell) is float and cell.is_integer():
        cell = int(cell)
    return cell if type(cell) is int and 0 <= cell <= _MOST else None


def _number(text: str) -> float | None:
    """A count is whole, so the point in "1.234" parts thousands. The one in "1.2K" does not."""
    if len(text) > 40 or not (written := _WRITTEN.fullmatch(text)):
        return None
    digits, multiple = written[1].strip(), _MULTIPLES.get(written[2], 1)
    if multiple == 1 and "e" not in digits:
        digits = _IN_THOUSANDS.sub("", digits)
    try:
        return round(float(digits.replace(",", ".")) * multiple, 3)
    except ValueError:
        return None
