"""The decorators that turn loops over arrays into machine code, with numba.

The same loops run as plain Python in a small job (see `jobs.py`). There a value keeps the width
of the array that it came from, so write `int(x)` before arithmetic that could outgrow that.
"""

import threading
from collections.abc import Callable
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast
from zlib import crc32

from kg_hashtag.numeric import jobs

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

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
_IN_PLACE = {"_nrt": False, "forceinline": True}

_unregistered: list[tuple[Callable[..., Any], Callable[..., Any], dict[str, bool]]] = []
_registering = threading.Lock()


def compiled(function: Function) -> Function:
    """For a loop that Python calls. It compiles on first use."""
    return cast(Function, _Kernel(function))


def inlined(function: Function) -> Function:
    """Pasted into its compiled callers, which lets it hand a slice to one compiled in place."""
    return cast(Function, _Kernel(function, inline="always"))


def compiled_in_place(function: Function) -> Function:
    """For a part of compiled code that makes no arrays, and so need not count references."""
    _unregistered.append((function, function, _IN_PLACE))
    return function


def compiled_step(function: Function) -> Function:
    """The same for a long part. It stays a call, since LLVM is slow on very large functions."""
    _unregistered.append((function, function, {"_nrt": False}))
    return function


def compiled_part(function: Function) -> Function:
    """For a part of compiled code that makes arrays. It needs no way in from Python."""
    _unregistered.append((function, function, {}))
    return function


def compiled_form_of(plain: Callable[..., Any]) -> Callable[[Function], Function]:
    """For an operation that is quick in Python only as a NumPy call, and compiled as a loop."""

    def register(loop: Function) -> Function:
        _unregistered.append((plain, loop, _IN_PLACE))
        return loop

    return register


def compiled_hint(function: Function) -> Function:
    """For a part that only speeds compiled code up. Plain Python skips it."""

    def nothing(*_: object) -> None:
        pass

    _unregistered.append((nothing, function, _IN_PLACE))
    return cast(Function, nothing)


def prefetch(array: Any, row: Any) -> None:
    """Ask the processor to start fetching this row, which need not exist."""


def by_reference(arrays: Value) -> Value:
    """A named tuple that compiled code hands on as one address. The tuple must outlive that.

    By value, each of its arrays is seven arguments of every call, which is slow to compile.
    """
    return arrays


class _Kernel:
    """Runs as plain Python or as machine code, as the present job has it."""

    def __init__(self, function: Callable[..., Any], **options: str) -> None:
        update_wrapper(self, function)
        # Under these two names numba looks for what to inline.
        self.py_func, self.targetoptions = function, options

    def __call__(self, *arguments: Any) -> Any:
        if jobs.present.mode is not jobs.PYTHON:
            try:
                return self._machine_code(*arguments)
            except jobs.NotCompiledError:
                jobs.compile_in_background()
        return self.py_func(*arguments)

    @property
    def _numba_type_(self) -> Any:
        """By which other compiled code can call it."""
        return self._machine_code._numba_type_

    @cached_property
    def _machine_code(self) -> Any:
        # numba notices a change only to the function's own file, and would go on running old
        # copies of what it calls. It files its cache under this name.
        own = Path(self.py_func.__code__.co_filename).parent.relative_to(_PACKAGE) / "**/*.py"
        name = f"{self.py_func.__name__}_{shared_checksum() + _checksum(str(own)):x}"
        self.py_func.__qualname__ = name
        with _registering:
            numba = _numba()
            while _unregistered:
                numba.register_part(*_unregistered.pop())
        return numba.entry_point(self.py_func, self.targetoptions)


@cache
def _numba() -> ModuleType:
    from kg_hashtag.numeric import machine_code

    machine_code.register_address_of(by_reference)
    machine_code.register_prefetch(prefetch)
    machine_code.before_compiling(jobs.before_compiling)
    return machine_code


def shared_checksum() -> int:
    """Changes with the code that lays out the arrays which compiled code reads."""
    return sum(map(_checksum, _SHARED))


@cache
def _checksum(pattern: str) -> int:
    return sum(crc32(file.read_bytes()) for file in _PACKAGE.glob(pattern))
