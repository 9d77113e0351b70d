"""Running one of our own commands in another process, where it cannot hold up the service."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def place_options(home: Path, collection: str | None) -> list[str]:
    return [f"--home={home}", *([f"--collection={collection}"] if collection else [])]


def start(*arguments: str) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "kg_hashtag", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def errors_of(
    child: "subprocess.Popen[str]", must_end: Callable[[], bool], look_seconds: float
) -> str | None:
    """Its standard error once it has ended. None, with it still running, once `must_end`."""
    while not must_end():
        with suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=look_seconds)[1].strip()
    return None
