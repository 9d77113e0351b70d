"""Arguments that are declared once, as the fields of a dataclass, and checked by msgspec.

    k: Annotated[int, Option("How many hashtags at most.", least=1, most=1_000)] = 5

From such a line come the library's check, the service's check and OpenAPI schema, and the
command's flag with its help. `over_http` means the lower limits, and that numbers and times may
come as text.
"""

import operator
import os
import sys
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from datetime import datetime
from functools import cache, reduce
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeGuard, TypeVar, Union, cast, get_args, get_origin

import msgspec

from kg_hashtag.errors import InputError

Declared = TypeVar("Declared")

_SCALARS = {str, int, float, bool, datetime, NoneType}
_FINITE = msgspec.Meta(ge=-sys.float_info.max, le=sys.float_info.max)
_REFUSALS = (msgspec.ValidationError, UnicodeError)
_NOUNS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    datetime: "a datetime",
    tuple: "a list",
    Iterable: "a list",
    Mapping: "a mapping of names to text, numbers, true or false",
}


@dataclass(frozen=True)
class Option:
    """What a type does not say about an argument."""

    help: str = ""
    least: int | None = None
    above: int | None = None
    most: int | None = None
    """The largest number, or the greatest length."""
    most_over_http: int | None = None
    """Lower than `most`, where one caller could keep a service's other callers waiting."""
    choices: tuple[str, ...] = ()
    """Listed in help. The verb itself refuses other names."""
    flags: tuple[str, ...] = ()
    """On the command line, if not `--name`."""


class Argument:
    """One field, with its annotation taken apart."""

    def __init__(self, name: str, hint: Any, default: Any = MISSING) -> None:
        self.name, self.default = name, default
        self.hint, self.option = (
            get_args(hint) if get_origin(hint) is Annotated else (hint, Option())
        )
        first = _members(self.hint)[0]
        self.kind, self._inner = get_origin(first) or first, get_args(first)
        """The type without None or parameters, such as `int`, `Iterable` or `Literal`."""
        items = _members(self._inner[0]) if self.kind is Iterable else ()
        self.record: Any = next(filter(is_dataclass, items), None)
        """For a list of records, their class."""

    def taken(self, value: Any) -> Any:
        """A Python caller's value in built-in types. Any iterable is a list, and 1 is true."""
        if self.kind is Iterable and is_listing(value):
            return list(value if self.record else map(plain, value))
        value = plain(value)
        if self.kind is bool and value in (None, 0, 1):
            return self.default if value is None else bool(value)
        return value

    def most(self, over_http: bool) -> int | None:
        return (over_http and self.option.most_over_http) or self.option.most

    def bounded_type(self, over_http: bool) -> Any:
        """As msgspec takes it. The verbs check the fields of records, a column at a time."""
        option, most, members = self.option, self.most(over_http), []
        for member in _members(self.hint):
            if get_origin(member) is Iterable:
                item = Any if self.record and not over_http else get_args(member)[0]
                member = Annotated[list[item], msgspec.Meta(max_length=most)]  # type: ignore[valid-type]
            elif member is str:
                names = {"enum": [*option.choices]} if option.choices else None
                member = Annotated[str, msgspec.Meta(max_length=most, extra_json_schema=names)]
            elif member in (int, float):
                bounds: dict[str, Any] = {"ge": option.least, "gt": option.above, "le": most}
                is_free = member is float and set(bounds.values()) == {None}
                member = Annotated[member, _FINITE if is_free else msgspec.Meta(**bounds)]
            if get_origin(member) is not os.PathLike:  # `plain` has made it text.
                members.append(member)
        about = msgspec.Meta(description=option.help or None)
        return Annotated[reduce(operator.or_, members), about]

    def checked(self, value: Any, over_http: bool = False) -> Any:
        try:
            return _convert(value, self.bounded_type(over_http), over_http)
        except _REFUSALS as error:
            raise self._refusal(value, str(error), over_http) from None

    def _refusal(self, value: object, cause: str, over_http: bool) -> InputError:
        if self.kind is Literal:
            names = ", ".join(self._inner)
            return InputError(f"There is no {self.name} {value!r:.80}. Choose from: {names}.")
        words = [self.name, "must be", _NOUNS.get(self.kind, "of another type")]
        if self.option.least is not None:
            words.append(f"from {self.option.least}")
        if self.option.above is not None:
            words.append(f"above {self.option.above}, up")
        if most := self.most(over_http):
            unit = {str: " characters", Iterable: " items"}.get(self.kind, "")
            words.append(f"of up to {most:,}{unit}" if unit else f"to {most:,}")
        if "[" in cause:  # The fault is in one of its items.
            words.append(f"({cause.replace('$', self.name)})")
        return InputError(" ".join(words) + ".")


@cache
def arguments_of(kind: Any) -> dict[str, Argument]:
    return {one.name: Argument(one.name, one.type, one.default) for one in fields(kind)}


@cache
def struct_of(kind: Any, over_http: bool) -> type[msgspec.Struct]:
    """The same fields with their bounds, in the form that msgspec checks fastest and describes."""
    declared: list[Any] = [
        (name, one.bounded_type(over_http), *([] if one.default is MISSING else [one.default]))
        for name, one in arguments_of(kind).items()
    ]
    name = f"{kind.__name__}Request"
    return msgspec.defstruct(name, declared, kw_only=True, forbid_unknown_fields=True)


def values_of(record: Any, kind: Any = None) -> dict[str, Any]:
    """The fields of a record, or those that it has from the base class `kind`."""
    return {name: getattr(record, name) for name in arguments_of(kind or record.__class__)}


def check(record: object) -> None:
    """Put each field in built-in types, and refuse a wrong type or a value out of bounds."""
    kind: Any = type(record)
    given = {}
    for name, argument in arguments_of(kind).items():
        if (value := getattr(record, name)) is not argument.default:
            given[name] = argument.taken(value)
            object.__setattr__(record, name, given[name])  # It may be frozen.
    _converted(kind, given, over_http=False)


def checked(name: str, value: Declared, hint: Any) -> Declared:
    """`check` for one argument of a verb that has no request."""
    return cast(Declared, Argument(name, hint).checked(plain(value)))


def parsed(kind: type[Declared], given: Mapping[str, Any]) -> Declared:
    """From a JSON body or a query string. Null means the default."""
    arguments = arguments_of(cast(Hashable, kind))
    # A verb without arguments ignores its query, which may be there only to defeat a cache.
    if arguments and (unknown := given.keys() - arguments.keys()):
        raise InputError(f"There is no argument {min(unknown)!r:.80}. Use: {', '.join(arguments)}.")
    values: dict[str, Any] = {}
    for name, argument in arguments.items():
        if (value := given.get(name)) is None:
            if argument.default is MISSING:
                raise InputError(f"The argument {name!r} is missing.")
        elif argument.kind is datetime and isinstance(value, str):
            values[name] = time_of(value)
        elif argument.record and isinstance(value, list):
            values[name] = [
                parsed(argument.record, one) if isinstance(one, dict) else one for one in value
            ]
        else:
            values[name] = value
    struct = _converted(kind, values, over_http=True)
    return kind(**{name: getattr(struct, name) for name in values})


def time_of(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        raise InputError(
            f"{text!r:.80} is not a time. Write 2026-03-14 or 2026-03-14T09:30."
        ) from None


def plain(value: Any) -> Any:
    """In built-in types, whether it came as a path, any mapping, or from NumPy or pandas."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {plain(name): plain(item) for name, item in value.items()}
    if isinstance(value, datetime):  # pandas' NaT is one too, and stands for no time.
        return None if value != value else datetime.combine(value.date(), value.timetz())
    return value.tolist() if type(value).__module__ == "numpy" else value


def is_listing(value: object) -> TypeGuard[Iterable[Any]]:
    return (
        isinstance(value, Iterable) and not isinstance(value, str | bytes) and not is_frame(value)
    )


def is_frame(value: object) -> bool:
    """Such as pandas' or Polars'. A loop over one gives its columns, which nobody means."""
    return hasattr(type(value), "columns")


def _converted(kind: Any, values: dict[str, Any], over_http: bool) -> msgspec.Struct:
    try:
        return _convert(values, struct_of(kind, over_http), over_http)
    except _REFUSALS:
        for name, value in values.items():  # The one at fault refuses in its own words.
            arguments_of(kind)[name].checked(value, over_http)
        raise


def _convert(value: object, hint: Any, over_http: bool) -> Any:
    if over_http:
        return msgspec.convert(value, hint, strict=False)
    return msgspec.convert(value, hint, builtin_types=[datetime])


def _members(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
