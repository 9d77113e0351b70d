"""Authors, in a file that names or lists its accounts apart from their posts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from kg_hashtag.readers.columns import is_blank, plain_name, usual_field
from kg_hashtag.readers.privacy import ACCOUNT, ACCOUNT_NAME, MAX_DEPTH, marks_among, of_fields

_LIST_OF_ACCOUNTS = re.compile("(users|accounts|authors|profiles|people|members)$")


def is_list_of(name: str) -> bool:
    """Whether a list, a sheet or a file is named for accounts."""
    return bool(_LIST_OF_ACCOUNTS.search(plain_name(name)))


def author_around(envelope: Mapping[str, Any]) -> str | None:
    """The account that the fields around a list of posts name."""
    author = usual_field(envelope, "author")
    if type(author) is dict:
        author = usual_field(author, "author") or author.get("name")
    return author.strip() or None if type(author) is str else None


def protected_in_table(rows: Iterable[Sequence[Any]]) -> set[str]:
    """The ids and names of the protected accounts in a sheet of accounts."""
    rest = iter(rows)
    headers = (tuple(map(str, cells)) for cells in rest)
    # A title such as "Protected" stands alone.
    header = next((it for it in headers if marks_among(it) and sum(map(bool, it)) > 1), ())
    listed = (dict(zip(header, cells, strict=False)) for cells in rest)
    return set().union(*(_names_of_account(one) for one in listed if of_fields(one)))


def protected_authors(envelope: Mapping[str, Any], depth: int = 0) -> set[str]:
    """Their ids and names, from the fields around a list of posts."""
    names: set[str] = set()
    for key, value in envelope.items():
        if type(value) is dict and depth < MAX_DEPTH:
            names |= protected_authors(value, depth + 1)
        elif type(value) is list and is_list_of(key):
            protected = (one for one in value if type(one) is dict and of_fields(one))
            names.update(*map(_names_of_account, protected))
    return names


def names_of_author(post: Mapping[str, Any]) -> set[str]:
    """The ids and names by which a post may refer to one of the `protected_authors`."""
    fields = (value for key, value in post.items() if _names_author(key))
    return set().union(*map(_names_of_account, fields))


@lru_cache(maxsize=1024)
def _names_author(field: str) -> bool:
    pattern = f"{ACCOUNT}{ACCOUNT_NAME}?|screenname|handle|(posted|created)by"
    return bool(re.fullmatch(pattern, plain_name(field)))


def _names_of_account(account: Any) -> set[str]:
    """Of an account's object, or of a bare id or name."""
    fields = account if type(account) is dict else {"id": account}
    return {
        str(value).strip().removeprefix("@").removesuffix(".0").casefold()
        for key, value in fields.items()
        if not is_blank(value) and re.fullmatch(f"{ACCOUNT}?{ACCOUNT_NAME}", plain_name(key))
    }
