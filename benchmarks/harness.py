"""What the benchmarks share: their command line, a core and a process each, and Markdown."""

import argparse
import multiprocessing
import os
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Item = TypeVar("Item")


class Timing(NamedTuple):
    """In seconds. The two differ when something else is using the machine."""

    wall: float
    cpu: float


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", nargs="+", type=Path, help="files of posts, or their folder")
    return parser


def corpus_files(paths: Iterable[Path]) -> dict[str, Path]:
    """By name, largest first."""
    files = [file for path in paths for file in (path.iterdir() if path.is_dir() else [path])]
    files.sort(key=lambda file: -file.stat().st_size)
    return {file.name.partition(".")[0]: file for file in files}


def keep_to_this_machine() -> None:
    """A benchmark's posts must never reach a real graph database, and it needs no token."""
    for name in [name for name in os.environ if name.startswith(("NEO4J_", "KG_HASHTAG_TOKEN"))]:
        del os.environ[name]


def median_cpu_seconds(work: Callable[[Item], object], items: Iterable[Item]) -> float:
    return statistics.median(timed(partial(work, item)).cpu for item in items)


def timed(work: Callable[[], object]) -> Timing:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return Timing(time.perf_counter() - wall, time.process_time() - cpu)


def peak_megabytes() -> float:
    """Of this process. It starts from its parent's peak, so parents leave heavy work to others."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def in_own_process(work: Callable[..., Item], *arguments: Any) -> Item:
    """Call a function in a fresh interpreter that is held to one core."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, initializer=_hold_to_one_core) as pool:
        return pool.submit(work, *arguments).result()


@contextmanager
def on_all_cores() -> Iterator[None]:
    """Lift the hold of `in_own_process` for a while."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, os.sched_getaffinity(os.getppid()))
    yield
    _hold_to_one_core()


def _hold_to_one_core() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    # Omikuji's logs and progress bars would bury the tables. Exceptions still reach the parent.
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)


def three_figures(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def shares(*values: float) -> str:
    """As `.428/.588`."""
    return "/".join(f"{value:.3f}".replace("0.", ".", 1) for value in values)


def with_mean(figures: Sequence[Sequence[float]]) -> list[str]:
    """A cell for each corpus, and one for their mean."""
    means = [statistics.fmean(column) for column in zip(*figures, strict=True)]
    return [shares(*values) for values in (*figures, means)]
