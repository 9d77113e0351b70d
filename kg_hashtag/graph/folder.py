"""What a data folder remembers of its graph, whichever engine holds it."""

import io
import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from filelock import FileLock

from kg_hashtag.disk.arrays import checksum, remove
from kg_hashtag.errors import GraphError, InputError
from kg_hashtag.graph.shape import Shape

RECORD_NAMES = ("graph.json", "graph.spare.json")
"""Nothing could rebuild the record, so it is kept twice."""
LOCK_NAME = "graph.lock"


@dataclass(frozen=True)
class FolderRecord:
    """Kept outside the graph, so that a lost graph is rebuilt with the same settings."""

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    shape: Shape = field(default_factory=Shape)
    copies: tuple[str, ...] = ()
    """Each Neo4j dataset that was synced from this folder."""
    post_text: bool = True

    @classmethod
    def read(cls, folder: Path) -> "FolderRecord":
        files = [file for name in RECORD_NAMES if (file := folder / name).exists()]
        for file in files:
            with suppress(msgspec.DecodeError, UnicodeError, InputError):
                content = file.read_bytes()
                if content.startswith(b'{"id":'):  # The first release wrote no checksum.
                    return msgspec.json.decode(content, type=cls)
                checked = msgspec.json.decode(content, type=_Checked)
                if checked.checksum == checksum(io.BytesIO(checked.record)):
                    return msgspec.json.decode(checked.record, type=cls)
        if files:
            logging.getLogger(__name__).warning(
                "%s is damaged. Give the graph's settings again with `graph sync --set`.", files[0]
            )
        return cls()

    def write(self, folder: Path) -> None:
        record = msgspec.json.encode(self)
        checked = _Checked(checksum(io.BytesIO(record)), msgspec.Raw(record))
        for name in RECORD_NAMES:
            unfinished = folder / f"{name}.unfinished"
            unfinished.touch(mode=0o600)
            unfinished.write_bytes(msgspec.json.encode(checked))
            unfinished.replace(folder / name)


class _Checked(msgspec.Struct):
    checksum: str
    record: msgspec.Raw


def ledger_path(folder: Path, engine: str) -> Path:
    return folder / f"graph.{engine}.ledger"


def remove_ledgers(folder: Path) -> None:
    """Also a half-written one. The next sync then trusts nothing but the graph itself."""
    for engine in ("embedded", "neo4j"):
        remove(path := ledger_path(folder, engine))
        remove(path.with_suffix(".unfinished"))


def was_ever_synced(folder: Path) -> bool:
    return any((folder / name).exists() for name in (LOCK_NAME, *RECORD_NAMES))


@contextmanager
def sync_lock(folder: Path) -> Iterator[None]:
    """Waits for any other sync from this folder. A killed process lets go of it."""
    try:
        with FileLock(folder / LOCK_NAME, mode=0o600):
            yield
    except OSError as error:
        raise GraphError(f"Cannot sync the graph in {folder}: {error.strerror}.") from error
