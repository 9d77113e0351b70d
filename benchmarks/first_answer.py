"""From a file of posts to a suggestion, on a new install and later, through each interface.

python -m benchmarks.first_answer CORPUS
"""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from xopen import xopen

from benchmarks.harness import command_line, keep_to_this_machine, print_table, three_figures, timed
from benchmarks.service import COMMAND, serving
from kg_hashtag import Client

SIZES = (300, 2_000)
RUNS = 3
DRAFT = "Our founders pitch to investors tonight"
PROGRAM = """
import sys
from kg_hashtag import Recommender
with Recommender(sys.argv[1]) as recommender:
    recommender.load(sys.argv[2])
    assert recommender.suggest(sys.argv[3])
"""

Way = Callable[[str, Path], None]


def by_library(home: str, file: Path) -> None:
    subprocess.run([sys.executable, "-c", PROGRAM, home, file, DRAFT], check=True)


def over_http(home: str, file: Path) -> None:
    with serving(home) as (port, _), Client(f"http://127.0.0.1:{port}") as client:
        client.load(file)
        assert client.suggest(DRAFT)


def by_commands(home: str, file: Path) -> None:
    for arguments in (["load", file], ["suggest", DRAFT]):
        subprocess.run([*COMMAND, f"--home={home}", *arguments], check=True, capture_output=True)


WAYS = {
    "Library": by_library,
    "HTTP, with starting the service": over_http,
    "Commands": by_commands,
}


def seconds(way: Way, file: Path, caches: str) -> float:
    use_caches(caches)
    with TemporaryDirectory() as home:
        return timed(partial(way, home, file)).wall


def seconds_on_new_install(way: Way, file: Path) -> float:
    with TemporaryDirectory(ignore_cleanup_errors=True) as caches:
        taken = seconds(way, file, caches)
        # The compiler that it left running would slow the next run.
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                is_compiler = "kg_hashtag.precompile" in process.cmdline()
                if is_compiler and process.environ().get("NUMBA_CACHE_DIR") == caches:
                    process.kill()
    return taken


def use_caches(folder: str) -> None:
    os.environ.update(NUMBA_CACHE_DIR=folder, XDG_CACHE_HOME=folder)


def main() -> None:
    [corpus] = command_line(__doc__).parse_args().corpora
    keep_to_this_machine()
    os.environ.pop("KG_HASHTAG_ALWAYS_COMPILE", None)
    rows = []
    with TemporaryDirectory() as filled:
        use_caches(filled)
        compiling = timed(
            partial(subprocess.check_call, [sys.executable, "-m", "kg_hashtag.precompile"])
        )
        for size in SIZES:
            with xopen(corpus, "rb") as lines:
                (file := Path(filled, "posts.jsonl")).write_bytes(b"".join(islice(lines, size)))
            for name, way in WAYS.items():
                first = statistics.median(seconds_on_new_install(way, file) for _ in range(RUNS))
                later = statistics.median(seconds(way, file, filled) for _ in range(RUNS))
                rows.append([f"{size:,}", name, *map(three_figures, (first, later, first / later))])
    print_table(
        f"Compiling takes {compiling.wall:.0f} s",
        ["Posts", "Way", "New install, s", "Later, s", "Ratio"],
        rows,
    )


if __name__ == "__main__":
    main()
