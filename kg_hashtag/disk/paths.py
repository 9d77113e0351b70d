"""A path as a user gives it."""

import os
from pathlib import Path

from kg_hashtag.errors import InputError


def user_path(given: str | os.PathLike[str]) -> Path:
    """With `~` for the home folder. What no file can be named is an InputError."""
    try:
        if b"\0" not in os.fsencode(given):
            return Path(given).expanduser()
    except RuntimeError:  # There is no such user, as in "~notes.csv".
        return Path(given)
    except UnicodeEncodeError:
        pass
    raise InputError(f"{os.fspath(given)!a} holds a character that no file's name may have.")
