"""Load time, memory, disk and latency on a corpus and on one that is many times as large.

python -m benchmarks.scale CORPUS [--factor 10 | --posts 10000000]

Everything is made in the system's temporary folder, or TMPDIR, and deleted at the end.

The large corpus is the real one, preceded by copies of it in earlier eras. Each copy renames
enough of its rarest words and hashtags for both vocabularies to keep growing as they do in the
real corpus (Heaps' law). Common words stay, so their lists grow in step, which is the hard case.
"""

import math
import random
import re
import shutil
import string
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from benchmarks.harness import (
    command_line,
    corpus_files,
    in_own_process,
    median_cpu_seconds,
    peak_megabytes,
    print_table,
    three_figures,
    timed,
)
from kg_hashtag.numeric.jobs import always_compile
from kg_hashtag.records.posts import Post

DRAFTS, BATCH_SIZE = 900, 300
DISK_PER_POST = 2_000
"""Bytes, at the worst moment, for the file, the store with its log, and the index."""
# Links are matched only so that they are passed over.
_TOKEN = re.compile(r"https?://\S+|#?\w+")


class Vocabulary:
    """The words, or the hashtags, of a corpus."""

    def __init__(self, tokens: Sequence[str]) -> None:
        counts = Counter(tokens)
        self._rarest_first = sorted(counts, key=counts.__getitem__)
        # Heaps' law: n tokens hold about n ** exponent distinct ones.
        self._exponent = math.log2(len(counts) / len(set(tokens[: len(tokens) // 2]) or counts))

    def renamed_in(self, copy: int) -> set[str]:
        """The tokens that are new in this copy, counted from 1."""
        share = (copy + 1) ** self._exponent - copy**self._exponent
        return set(self._rarest_first[: round(share * len(self._rarest_first))])


def enlarged(posts: Sequence[Post], factor: int) -> Iterator[Post]:
    """Oldest first."""
    by_post = [tuple(map(sys.intern, _TOKEN.findall(post.text.lower()))) for post in posts]
    tokens = [token for some in by_post for token in some]
    vocabularies = [
        Vocabulary([token for token in tokens if token[0] == "#"]),
        Vocabulary([token for token in tokens if token[0] != "#" and "/" not in token]),
    ]
    del tokens
    times = [post.created_at for post in posts if post.created_at]
    era = max(times) - min(times) + timedelta(days=1) if times else timedelta()
    for copy in range(factor - 1, 0, -1):
        renamed = set().union(*(vocabulary.renamed_in(copy) for vocabulary in vocabularies))
        yield from _copy(zip(posts, by_post, strict=True), copy, renamed, era * copy)
    yield from posts


def _copy(
    posts: Iterable[tuple[Post, Sequence[str]]], copy: int, renamed: set[str], shift: timedelta
) -> Iterator[Post]:
    # Swapping letters changes every part of a word, so that its stem is new too.
    letters = "".join(random.Random(copy).sample(string.ascii_lowercase, 26))
    swap = str.maketrans(string.ascii_letters, letters + letters.upper())

    def rename(token: re.Match[str]) -> str:
        return token[0].translate(swap) if token[0].lower() in renamed else token[0]

    for number, (post, tokens) in enumerate(posts):
        when = post.created_at and post.created_at - shift
        text = post.text if renamed.isdisjoint(tokens) else _TOKEN.sub(rename, post.text)
        yield Post(text, post.author, when, f"copy-{copy}-{number}")


def generate(source: Path, factor: int, target: Path) -> list[Post]:
    """Write all that precedes the test tail, enlarged, and return the tail's drafts."""
    from kg_hashtag.evaluation.testbed import System, Testbed
    from kg_hashtag.records.evaluation import Plan

    always_compile()
    with Testbed.open(source) as testbed:
        testbed.evaluate([System()], Plan(queries=5))  # Fills numba's cache.
        queries = testbed.queries(Plan())
        posts = [replace(post, tags=None) for post in testbed.posts(range(queries[0].number))]
    if (needed := factor * len(posts) * DISK_PER_POST) > shutil.disk_usage(target.parent).free:
        raise OSError(f"This needs {needed / 1e9:.0f} GB. Set TMPDIR to a folder that has them.")
    with target.open("wb") as file:
        file.writelines(msgspec.json.encode(post) + b"\n" for post in enlarged(posts, factor))
    return [query.draft for query in queries[:DRAFTS]]


def measure(file: Path, drafts: list[Post]) -> dict[str, float]:
    from kg_hashtag import Recommender

    always_compile()
    with TemporaryDirectory() as home:
        recommender = Recommender(home)
        load = timed(lambda: (recommender.load(file), recommender.suggest_many(drafts[:1])))
        size = min(BATCH_SIZE, len(drafts))
        batches = [drafts[at : at + size] for at in range(0, len(drafts) - size + 1, size)]
        singles = [[draft] for draft in drafts]
        index = recommender.corpus.index
        figures = {
            "Posts": len(index),
            "Distinct tokens": len(index.words),
            "Distinct hashtags": len(index.tags),
            "File to first suggestion, s": load.wall,
            "Its CPU time, s": load.cpu,
            "One draft, CPU ms": 1000 * median_cpu_seconds(recommender.suggest_many, singles),
            "In a batch, CPU ms a post": 1000
            * median_cpu_seconds(recommender.suggest_many, batches)
            / size,
            "Peak memory, MB": peak_megabytes(),
        }
        recommender.close()
        sizes = {path.name: path.stat().st_size for path in Path(home).rglob("*") if path.is_file()}
    posts = figures["Posts"]
    return figures | {
        "Data folder, MB": sum(sizes.values()) / 1e6,
        "Peak memory, bytes a post": figures["Peak memory, MB"] * 1e6 / posts,
        "Data folder, bytes a post": sum(sizes.values()) / posts,
        "Of those, the store": sizes["store.sqlite"] / posts,
    }


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--factor", type=int, default=10)
    parser.add_argument("--posts", type=int, help="choose the factor that gives at least so many")
    arguments = parser.parse_args()
    corpus, source = next(iter(corpus_files(arguments.corpora).items()))

    def column(factor: int) -> dict[str, float]:
        with TemporaryDirectory() as folder:
            file = Path(folder, "posts.jsonl")
            return in_own_process(measure, file, in_own_process(generate, source, factor, file))

    small = column(1)
    factor = math.ceil(arguments.posts / small["Posts"]) if arguments.posts else arguments.factor
    large = column(factor)
    print_table(
        f"`{corpus}` and {factor} times as many posts, on one core",
        ["", "1x", f"{factor}x", "Ratio"],
        (
            [name, *map(three_figures, (small[name], large[name], large[name] / small[name]))]
            for name in small
        ),
    )


if __name__ == "__main__":
    main()
