"""Turning `--set NAME=VALUE` and its equivalents into a typed settings class."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeVar

import msgspec

from kg_hashtag.errors import InputError
from kg_hashtag.records.arguments import checked

Values = Mapping[str, str | int | float | bool | None]
Settings = TypeVar("Settings")


def parse_settings(kind: type[Settings], values: Values | None, owner: str) -> Settings:
    """Fill a dataclass from values that may be strings, within its `msgspec.Meta` bounds."""
    dataclass: Any = kind
    names = [field.name for field in fields(dataclass)]
    values = checked("settings", values, Values | None)
    given = {name.replace("-", "_"): value for name, value in (values or {}).items()}
    if unknown := given.keys() - names:
        choice = f"Its settings: {', '.join(names)}." if names else "It has none."
        raise InputError(f"{owner} has no setting {min(unknown)!r}. {choice}")
    try:
        return msgspec.convert(given, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"Bad setting for {owner}: {str(error).replace('$.', '')}.") from error
