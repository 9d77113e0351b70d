"""The decorators that turn loops over arrays into machine code, with numba."""

import logging
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent.parent
_SHARED = (
    "numeric/*.py",
    "records/limits.py",
    "records/moments.py",
    "text/*.py",
    "index/*.py",
    "knowledge/embeddings.py",
    "knowledge/language.py",
    "knowledge/table.py",
    "knowledge/topic_*.py",
)
"""Compiled code anywhere may use the functions and constants of these, and of its own package."""


def compiled(function: Function) -> Function:
    """Compile on first call, and keep the machine code on disk for later processes."""
    # numba notices a change only to the function's own file, and would go on running old copies
    # of what it calls. It files its cache under this name.
    own = Path(function.__code__.co_filename).parent.relative_to(_PACKAGE) / "**/*.py"
    function.__qualname__ += f"_{shared_checksum() + _checksum(str(own)):x}"
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(Function, numba.njit(**options)(function))


def compiled_in_place(function: Function) -> Function:
    """For a part of compiled code that makes no arrays, and so need not count references."""
    return register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function)


def compiled_part(function: Function) -> Function:
    """For a part of compiled code that makes arrays. It needs no way in from Python."""
    return register_jitable(error_model="numpy")(function)


def inlined(function: Function) -> Function:
    """Pasted into its compiled callers, which lets it hand a slice to one compiled in place."""
    return cast(Function, numba.njit(inline="always")(function))


def shared_checksum() -> int:
    """Changes with the code that lays out the arrays which compiled code reads."""
    return sum(map(_checksum, _SHARED))


@cache
def _checksum(pattern: str) -> int:
    return sum(crc32(file.read_bytes()) for file in _PACKAGE.glob(pattern))


class _FirstUseNotice(event.Listener):
    """Tell a person at a terminal why the first answer is slow."""

    is_given = False

    def on_start(self, started: Any) -> None:
        is_ours = started.data["dispatcher"].py_func.__module__.startswith(f"{_PACKAGE.name}.")
        if is_ours and not self.is_given and sys.stderr and sys.stderr.isatty():
            self.is_given = True
            logging.getLogger(__name__).warning("Compiling for this machine. This happens once.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _FirstUseNotice())  # type: ignore[no-untyped-call]
