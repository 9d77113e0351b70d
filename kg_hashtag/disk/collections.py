"""The collections of a data folder. Each is a data folder of its own within it.

collections/c-NAME/               the collection
collections/c-NAME/token.sha256   the hash of its token, if it has one
collections/c-NAME.lock           see `holds`
"""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from kg_hashtag.disk import holds
from kg_hashtag.disk.holds import Hold
from kg_hashtag.disk.home import REPLICA_FOLDER
from kg_hashtag.errors import BusyError, InputError, StoreError
from kg_hashtag.records.collections import TOKEN_PREFIX, Collection, checked_name, is_name

FOLDER_NAME, TOKEN_FILE = "collections", "token.sha256"
PATIENCE_SECONDS = 60
_PREFIX = "c-"
"""So that no name is one of Windows' devices, such as `con`, or a folder of the user's own."""
_REMOVED = ".removed-"


class Collections:
    def __init__(self, home: Path) -> None:
        self._all = home / FOLDER_NAME

    def folder(self, name: str) -> Path:
        return self._all / f"{_PREFIX}{checked_name(name)}"

    def exists(self, name: str) -> bool:
        return os.path.lexists(self.folder(name))

    def names(self) -> list[str]:
        with self._translated(), suppress(FileNotFoundError, NotADirectoryError):
            ours = (entry.name for entry in self._all.iterdir() if entry.name.startswith(_PREFIX))
            return sorted(filter(is_name, (entry.removeprefix(_PREFIX) for entry in ours)))
        return []

    def listed(self) -> list[Collection]:
        self.finish_removals()
        return [Collection(name, self.has_token(name)) for name in self.names()]

    def hold(self, name: str, patience: float = PATIENCE_SECONDS) -> Hold | None:
        """Keep it from being removed until the hold is closed. None if there is no such one."""
        with self._translated(name):
            while True:
                has_lock = self._lock(name).exists()  # First, since a removal deletes it last.
                if not self.exists(name):
                    return None
                with suppress(FileNotFoundError):
                    if not has_lock:  # As after a restore.
                        holds.make_lock(self._lock(name))
                    hold = self._checked_hold(name, patience)
                    if self.exists(name):
                        return hold
                    hold.close()

    def make(self, name: str) -> Hold:
        """As `hold`, making the collection if need be."""
        self.refuse_in_replica(name)
        with self._translated(name):
            for folder in (self._all.parent, self._all):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            while True:
                with suppress(FileNotFoundError):
                    holds.make_lock(self._lock(name))
                    hold = self._checked_hold(name, PATIENCE_SECONDS)
                    break
            try:
                self.folder(name).mkdir(mode=0o700, exist_ok=True)
                _flush(self._all)
            except OSError:
                hold.close()
                raise
            return hold

    def refuse_in_replica(self, name: str) -> None:
        """It would pass for the writer's collection, and be empty or go its own way."""
        is_replica = os.environ.get("NEO4J_URI") and (self._all.parent / REPLICA_FOLDER).exists()
        if is_replica and not self.exists(name):
            raise InputError(
                "This is a replica, and collections are not replicated. Ask where the posts are."
            )

    def remove(self, name: str) -> bool:
        """All or nothing. Tells whether there was such a collection."""
        if hold := self.hold(name):
            hold.close()  # Now it has a lock, and is known to be no link.
        was_there = False
        with self._translated(name), suppress(FileNotFoundError, NotADirectoryError):
            try:
                with holds.alone(self._lock(name)):
                    if was_there := self.exists(name):
                        self.folder(name).rename(self._all / f"{_REMOVED}{secrets.token_hex(8)}")
                        _flush(self._all)
            except TimeoutError:
                raise BusyError(
                    f"The collection {name!r} is still in use, so nothing was removed."
                    " Close the program that has it open, or let it finish, and try again."
                ) from None
        if remains := self.finish_removals():
            raise StoreError(f"The collection is gone, but {remains[0]} remains. Delete it.")
        return was_there

    def finish_removals(self) -> list[Path]:
        """Delete what a removal has set aside, even if it was then killed. Gives what remains."""
        for folder in (aside := list(self._all.glob(f"{_REMOVED}*"))):
            shutil.rmtree(folder, ignore_errors=True)
        return [folder for folder in aside if folder.exists()]

    def issue_token(self, name: str) -> str:
        """It is random and long, so a plain hash keeps it as safe as a slow one would."""
        token, file = TOKEN_PREFIX + secrets.token_urlsafe(32), self._token_file(name)
        with closing(self.make(name)), self._translated(name):
            unfinished = file.with_suffix(f".{secrets.token_hex(8)}.unfinished")
            try:
                unfinished.touch(0o600)
                with unfinished.open("wb") as stream:
                    stream.write(_hashed(token))
                    stream.flush()
                    os.fsync(stream.fileno())
                unfinished.replace(file)
            finally:
                unfinished.unlink(missing_ok=True)
            _flush(file.parent)
        return token

    def revoke_token(self, name: str) -> bool:
        """Tells whether there was one."""
        with self._translated(name), suppress(FileNotFoundError, NotADirectoryError):
            self._token_file(name).unlink()
            _flush(self.folder(name))
            return True
        return False

    def has_token(self, name: str) -> bool:
        return os.path.lexists(self._token_file(name))

    def admits(self, name: str, token: str) -> bool:
        try:
            return secrets.compare_digest(_hashed(token), self._token_file(name).read_bytes())
        except OSError:
            return False

    def _checked_hold(self, name: str, patience: float) -> Hold:
        if (folder := self.folder(name)).is_symlink():
            raise StoreError(
                f"{folder} is a link. Put the folder itself there, or remove the link."
            )
        return Hold(self._lock(name), patience)

    def _lock(self, name: str) -> Path:
        return self.folder(name).with_suffix(".lock")

    def _token_file(self, name: str) -> Path:
        return self.folder(name) / TOKEN_FILE

    @contextmanager
    def _translated(self, name: str | None = None) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise BusyError(f"The collection {name!r} is being removed. Try again.") from None
        except OSError as error:
            place = self.folder(name) if name else self._all
            raise StoreError(f"Cannot use {place}: {error.strerror}.") from error


def _hashed(token: str) -> bytes:
    return hashlib.sha256(token.encode()).hexdigest().encode()


def _flush(folder: Path) -> None:
    """So that a power cut brings back no collection or token. Windows cannot open a folder."""
    if os.name != "nt":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
