"""Counting one hashtag as another. The posts keep what was typed, so an alias can be undone."""

from kg_hashtag.errors import InputError
from kg_hashtag.store.database import Store
from kg_hashtag.store.versions import checked_key


def given_aliases(store: Store) -> dict[str, str]:
    """As they were set: a target may itself be an alias."""
    with store.reading() as sql:
        return dict(sql.execute("SELECT key, target FROM aliases ORDER BY key"))


def resolved_aliases(store: Store) -> dict[str, str]:
    """For each aliased key, the key it counts as: the end of its chain of aliases."""
    with store.reading() as sql:
        return dict(
            sql.execute(
                "WITH RECURSIVE resolved (key, target) AS ("
                " SELECT key, target FROM aliases WHERE target NOT IN (SELECT key FROM aliases)"
                " UNION ALL SELECT aliases.key, resolved.target"
                " FROM resolved JOIN aliases ON aliases.target = resolved.key"
                ") SELECT key, target FROM resolved ORDER BY key"
            )
        )


def alias(store: Store, tag: str, target: str) -> None:
    key, target_key = checked_key(tag), checked_key(target)
    if "*" in key + target_key:
        raise InputError("An alias joins two hashtags, and takes no pattern. Name each in full.")
    if key == target_key:
        raise InputError(f"{tag!r} and {target!r} are one hashtag already.")
    with store.writing() as write:
        given = given_aliases(store)
        step = target_key
        while step in given:
            if given[step] == key:
                raise InputError(f"{target_key!r} counts as {key!r}. Unalias {step!r} first.")
            step = given[step]
        if given.get(key) != target_key:
            write.sql.execute("REPLACE INTO aliases VALUES (?, ?)", [key, target_key])
            write.changed_aliases = True


def unalias(store: Store, tag: str) -> None:
    key = checked_key(tag)
    with store.writing() as write:
        if not write.sql.execute("DELETE FROM aliases WHERE key = ?", [key]).rowcount:
            raise InputError(f"{key!r} is not an alias. See `kg-hashtag aliases`.")
        write.changed_aliases = True
