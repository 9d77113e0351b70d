"""Compile the default method and keep its machine code: `python -m kg_hashtag.precompile`.

A new install starts this by itself, in the background. Run it when building a container image.
"""

from datetime import UTC, datetime

from filelock import FileLock
from platformdirs import user_cache_path

from kg_hashtag import Post, Recommender
from kg_hashtag.numeric.jobs import always_compile


def main() -> None:
    always_compile()
    lock = FileLock(user_cache_path("kg-hashtag", ensure_exists=True) / "compiling.lock")
    with lock, Recommender.temporary() as recommender:
        for year in (2021, 2020):  # An older post has loops of its own.
            recommender.add([Post("My cat sleeps #cats", "a", datetime(year, 1, 1, tzinfo=UTC))])
            recommender.suggest("My kitten sleeps", "a", explain=True)
        recommender.complete("c", "My kitten sleeps")
        recommender.forget(author="a")
        recommender.suggest("My kitten sleeps")


if __name__ == "__main__":
    main()
