"""Where the data lives, and keeping it from other users and from outliving its time."""

import os
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kg_hashtag.disk.paths import user_path

HOME_VARIABLE = "KG_HASHTAG_HOME"
REPLICA_FOLDER = "replica"

_OTHERS = stat.S_IRWXG | stat.S_IRWXO
_OUR_FILES = (
    *("cache", "neo4j", "index.bin", "index.lock", "index.unfinished"),
    *("graph.json", "graph.json.unfinished", "graph.spare.json"),
    *("graph.lbug", "graph.lock", "graph.unfinished"),
    *("graph.embedded.ledger", "graph.neo4j.ledger", REPLICA_FOLDER, "replica.lock"),
    *("store.lock", "store.sqlite", "store.sqlite-shm", "store.sqlite-wal"),
)
"""By name, since a data folder may hold the user's own files too."""
_CLEANER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


def data_folder(given: str | os.PathLike[str] | None = None) -> Path:
    from platformdirs import user_data_dir  # Here, so that `--help` starts sooner.

    chosen = given or os.environ.get(HOME_VARIABLE) or user_data_dir("kg-hashtag")
    return user_path(chosen)


def make_private(folder: Path) -> None:
    """New files are made private. This closes those that were restored, or made by release 0.1."""
    for name in _OUR_FILES:
        with suppress(OSError):  # It is not there, or it is not ours to change.
            if (mode := (folder / name).stat().st_mode) & _OTHERS:
                (folder / name).chmod(stat.S_IMODE(mode) & ~_OTHERS)


@contextmanager
def scratch_folder(prefix: str = "kg-hashtag-", inside: Path | None = None) -> Iterator[Path]:
    """For files that must have a name. It is removed however this process ends.

    A second process waits for the end of a pipe from this one, which even a kill closes.
    """
    with (
        TemporaryDirectory(prefix=prefix, dir=inside) as folder,
        subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _CLEANER, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Out of the reach of Ctrl+C and of a closing terminal.
        ) as cleaner,
    ):
        try:
            yield Path(folder)
        finally:
            cleaner.kill()  # A forked child may hold the pipe open, and must not be waited for.
