"""The heaviest requests that a service is likely to get, for `benchmarks.service --beside`."""

import json
import os
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from kg_hashtag import Client, Post
from kg_hashtag.errors import InputError
from kg_hashtag.readers import read
from kg_hashtag.records.limits import MAX_POST_CHARACTERS
from kg_hashtag.text.hashtags import without_hashtags

SECONDS = 4
"""A request that takes less is repeated."""
UNPRUNED = {"hops": 3, "window": "all", "max_terms": "all", "max_tags": "all"}

_numbers = count()


@cache
def newest_posts(file: Path) -> list[Post]:
    return list(deque((record for record in read(file) if isinstance(record, Post)), 20_000))


def _texts(posts: list[Post], number: int) -> list[str]:
    return [without_hashtags(post.text) for post in islice(cycle(posts), number)]


def _dated(posts: list[Post], number: int) -> list[Post]:
    return [replace(post, text=without_hashtags(post.text)) for post in posts[-number:]]


def _new(posts: list[Post], number: int) -> list[Post]:
    return [
        Post(f"{post.text} {next(_numbers)}", post.author, datetime.now(UTC))
        for post in islice(cycle(posts), number)
    ]


def _long_explained(client: Client, posts: list[Post]) -> None:
    # As long as 160 of them can be in one body.
    text = " ".join(_texts(posts, 2_000)).encode("ascii", "ignore").decode().replace("\n", " ")
    client.suggest_many([text[:MAX_POST_CHARACTERS]] * 160, explain=True)


def _load(client: Client, posts: list[Post]) -> None:
    records = ({"text": post.text, "author": post.author} for post in _new(posts, 50_000))
    with TemporaryDirectory() as folder:
        file = Path(folder, f"upload-{next(_numbers)}.jsonl")
        file.write_text("\n".join(map(json.dumps, records)))
        client.load(file)


def _export(client: Client, _: list[Post]) -> None:
    with Path(os.devnull).open("wb") as nowhere:
        client.export(nowhere)


def _old_post_forgotten(client: Client, posts: list[Post]) -> None:
    text = f"Soon forgotten, number {next(_numbers)} #Gone"
    client.add([Post(text, "ann", posts[0].created_at)])
    client.forget(post=text)


REQUESTS: dict[str, Callable[[Client, list[Post]], object]] = {
    "Nothing": lambda *_: time.sleep(2 * SECONDS),
    "The first sync": lambda client, _: client.neighbours("coffee"),
    "1,000 `semantic` drafts": lambda client, posts: client.suggest_many(
        _texts(posts, 1_000), method="semantic"
    ),
    "1,000 dated `paths` drafts": lambda client, posts: client.suggest_many(
        _dated(posts, 1_000), method="paths"
    ),
    "5 dated `paths` drafts": lambda client, posts: client.suggest_many(
        _dated(posts, 5), method="paths"
    ),
    "`paths`, three hops, unpruned": lambda client, posts: client.suggest(
        _texts(posts, 1)[0], method="paths", settings=UNPRUNED
    ),
    "160 long explained drafts": _long_explained,
    "1,000 plain drafts": lambda client, posts: client.suggest_many(_texts(posts, 1_000)),
    "`export`": _export,
    "`add` of 10,000 posts": lambda client, posts: client.add(_new(posts, 10_000)),
    "`load` of 50,000 posts": _load,
    "An old post, then `forget`": _old_post_forgotten,
}


def prepare(file: Path) -> None:
    """In the process that sends them, which must not take a core from the service."""
    os.nice(19)
    newest_posts(file)


def keep_asking(name: str, port: int, file: Path) -> str:
    """What became of the first request."""
    start, outcome = time.perf_counter(), ""
    with Client(f"http://127.0.0.1:{port}", timeout=None) as client:
        while time.perf_counter() < start + SECONDS:
            try:
                REQUESTS[name](client, newest_posts(file))
                outcome = outcome or f"{time.perf_counter() - start:.1f}"
            except InputError:
                outcome = outcome or f"{time.perf_counter() - start:.1f}, refused"
    return outcome
