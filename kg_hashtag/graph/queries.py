"""The packaged Cypher files, and Cypher as text."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import resources

from kg_hashtag.errors import InputError

_FILES = resources.files("kg_hashtag.cypher")
_COMMENT = r"//[^\n]*|/\*.*?\*/"
_QUOTED = r"'(?:\\.|[^'\\])*'" r'|"(?:\\.|[^"\\])*"' r"|`[^`]*`"
_PIECE = re.compile(rf"(?P<comment>{_COMMENT})|{_QUOTED}|\$(?P<parameter>\w+)|\w+|\S", re.DOTALL)


@cache
def query_text(name: str, engine: str, **blanks: object) -> str:
    """The engine's own file if its dialect needs one, else the shared file.

    Cypher takes no parameter for a label or a path's length, so files have `<blanks>` for them.
    """
    own = _FILES / engine / f"{name}.cypher"
    text = (own if own.is_file() else _FILES / f"{name}.cypher").read_text(encoding="utf-8")
    return re.sub(r"<(\w+)>", lambda blank: str(blanks[blank[1]]), text)


def assignments(names: Iterable[str], value: str) -> str:
    """For a blank after SET. The value of each property is `value` with its name for `{}`."""
    return ", ".join(f"node.{name} = {value.format(name)}" for name in sorted(names))


def properties(names: Iterable[str], value: str) -> str:
    """The same for a blank between braces."""
    return ", ".join(f"{name}: {value.format(name)}" for name in names)


def cookbook() -> dict[str, str]:
    """Example queries by name. Each opens with a comment that says what it asks."""
    files = sorted((_FILES / "cookbook").iterdir(), key=str)
    return {file.name.removesuffix(".cypher"): file.read_text(encoding="utf-8") for file in files}


def recipe(name: str) -> str:
    recipes = cookbook()
    if name not in recipes:
        raise InputError(f"The cookbook has no {name!r}. Choose from: {', '.join(recipes)}.")
    return recipes[name]


def split_statements(script: str) -> tuple[list[str], str]:
    """The statements that a semicolon ends, and the unfinished one after them, if any."""
    statements, start, is_blank = [], 0, True
    for piece in _PIECE.finditer(script):
        if piece[0] == ";":
            if not is_blank:
                statements.append(script[start : piece.start()].strip())
            start, is_blank = piece.end(), True
        elif not piece["comment"]:
            is_blank = False
    return statements, "" if is_blank else script[start:].strip()


def statements_of(script: str) -> list[str]:
    statements, last = split_statements(script)
    return [*statements, last] if last else statements


@lru_cache
def parameter_names(query: str) -> frozenset[str]:
    return frozenset(piece["parameter"] for piece in _PIECE.finditer(query) if piece["parameter"])


def words_of(query: str) -> list[str]:
    """Its keywords, names, signs and quoted texts, in capitals and without comments."""
    return [piece[0].upper() for piece in _PIECE.finditer(query) if not piece["comment"]]
