"""Whether a job's loops run as machine code or as plain Python, so that no small job waits.

Importing numba takes longer than a few drafts take in Python, and compiling takes longer than a
few thousand posts do. So a process begins in Python, and turns to machine code once that pays.
If none is on disk yet, another process compiles it meanwhile.
"""

import logging
import math
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from pathlib import Path

LOADING_SECONDS = 0.5
"""To import numba and read machine code from disk."""
NOTICEABLE_SECONDS = 1.5
LONGEST_IN_PYTHON = 10.0
"""A longer job waits for the compiler, and says so."""


class Mode(Enum):
    PYTHON = auto()
    MACHINE_CODE_IF_READY = auto()
    MACHINE_CODE = auto()


PYTHON = Mode.PYTHON


class NotCompiledError(Exception):
    """Stops numba from compiling while a small job would wait."""


class _Present(threading.local):
    mode = Mode.MACHINE_CODE
    seconds = -1.0
    """Outside any job, loops are machine code."""


present = _Present()
# A frozen program has no interpreter to compile in.
_always_compiles = bool(os.environ.get("KG_HASHTAG_ALWAYS_COMPILE")) or hasattr(sys, "frozen")
_python_seconds = 0.0
_compiler: "subprocess.Popen[bytes] | None" = None


class Job:
    """A block of work that would take about so many seconds in Python.

    One inside another is part of that, unless it is the longer.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def __enter__(self) -> None:
        self._outer = present.mode, present.seconds
        if self._seconds > present.seconds:
            present.mode, present.seconds = _mode_for(self._seconds), self._seconds

    def __exit__(self, *_: object) -> None:
        present.mode, present.seconds = self._outer


def joiner() -> Callable[[], None]:
    """Another thread calls this to take part in the present job."""
    mode, seconds = present.mode, present.seconds
    return lambda: vars(present).update(mode=mode, seconds=seconds)


def _mode_for(seconds: float) -> Mode:
    global _python_seconds
    if seconds > LONGEST_IN_PYTHON or _always_compiles:
        return Mode.MACHINE_CODE
    if _compiler:
        if _compiler.poll() is not None:
            return Mode.MACHINE_CODE
        if seconds > NOTICEABLE_SECONDS:
            _say_why()
        return PYTHON
    _python_seconds += seconds
    is_worth_loading = _python_seconds > LOADING_SECONDS or "numba" in sys.modules
    return Mode.MACHINE_CODE_IF_READY if is_worth_loading else PYTHON


def expect_many_jobs() -> None:
    """For a service, which gains nothing by putting off the machine code."""
    global _python_seconds
    _python_seconds = math.inf


def always_compile() -> None:
    """From now on, no job runs in Python."""
    global _always_compiles
    _always_compiles = True


def before_compiling() -> None:
    if present.mode is Mode.MACHINE_CODE_IF_READY:
        raise NotCompiledError
    if not _always_compiles:
        _say_why()


@cache
def _say_why() -> None:
    logging.getLogger(__name__).warning("Compiling for this machine. This happens once.")


def compile_in_background() -> None:
    """The present job goes on in Python. The compiler outlives a short command, and then ends."""
    global _compiler
    present.mode = PYTHON
    _compiler = _compiler or subprocess.Popen(
        [sys.executable, "-m", "kg_hashtag.precompile"],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
