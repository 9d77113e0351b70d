"""The requests that concern a data folder's collections, and not the posts of one.

They are not among `VERBS`, so that nothing which offers those within a collection offers these.
"""

from typing import Annotated

from kg_hashtag.records import collections
from kg_hashtag.records.arguments import Option
from kg_hashtag.verbs.request import Arguments, Lookup, Request


class Managing(Arguments):
    """Over HTTP it is at the service's root alone, where no collection's token is taken."""


class _Named(Managing):
    name: Annotated[str, Option("A collection's name.")]


class Collections(Lookup[list[collections.Collection]], Managing):
    """List the collections."""


class RemoveCollection(Request[bool], _Named):
    """Erase a collection for good, with its token. Tells whether there was one."""


class IssueToken(Request[str], _Named):
    """Give a collection a new token, in place of any other. Only its hash is kept."""


class RevokeToken(Request[bool], _Named):
    """Take a collection's token away. Tells whether it had one."""


MANAGING = (Collections, RemoveCollection, IssueToken, RevokeToken)
