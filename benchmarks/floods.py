"""What 500 reworded copies with one hashtag, from one account, do to the answers.

    python -m benchmarks.floods CORPUS_FOLDER

The posts before the validation stretch are loaded, and its first 300 are asked. Each copy is one
of the newest 5,000 posts with a word replaced and a number added.
"""

import random
from datetime import timedelta
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.harness import command_line, corpus_files, print_table
from kg_hashtag import Post, Recommender
from kg_hashtag.evaluation.protocols import Query
from kg_hashtag.evaluation.testbed import Testbed
from kg_hashtag.records.evaluation import Plan, Protocol
from kg_hashtag.text.hashtags import key_of, without_hashtags

COPIES, QUERIES, TAG = 500, 300, "FloodingTag"


def flood(past: list[Post]) -> list[Post]:
    chance, posts = random.Random(0), []
    for number, post in enumerate(chance.sample(past[-5_000:], COPIES), start=1):
        words = without_hashtags(post.text).split()
        words[chance.randrange(len(words))] = chance.choice(["wow", "great", "today", "look"])
        when = past[-1].created_at + timedelta(seconds=number)
        posts.append(Post(f"{' '.join(words)} {number} #{TAG}", "flooder", when))
    return posts


def precision(recommender: Recommender, queries: list[Query], skip_floods: bool = True) -> str:
    texts, settings = [query.draft.text for query in queries], {"skip_floods": skip_floods}
    found = recommender.suggest_many(texts, k=1, method="paths", settings=settings)
    pairs = zip(found, queries, strict=True)
    return (
        f"{mean(any(key_of(one.tag) in query.truth for one in best) for best, query in pairs):.3f}"
    )


def main() -> None:
    files, columns = corpus_files(command_line(__doc__).parse_args().corpora), []
    for file in files.values():
        with Testbed.open(file) as testbed:
            queries = testbed.queries(Plan(Protocol.BLOCKS, validation=True))[:QUERIES]
            past = testbed.posts(range(queries[0].number))
        with TemporaryDirectory() as folder, Recommender(folder) as recommender:
            recommender.add(past)
            clean = precision(recommender, queries)
            recommender.add(flood(past))
            flooded = [precision(recommender, queries, skip) for skip in (False, True)]
            trends = TAG in [one.tag for one in recommender.trending()]
            answers = recommender.suggest_many([query.draft.text for query in queries])
            shown = mean(TAG in [one.tag for one in answer] for answer in answers)
            columns.append([clean, *flooded, "yes" if trends else "no", f"{shown:.1%}"])
    names = [
        "No flood",
        "Flood, `skip_floods=false`",
        "Flood",
        "It is trending",
        "`ranker` shows it",
    ]
    print_table("P@1 of `paths`", ["", *files], zip(names, *columns, strict=True))


if __name__ == "__main__":
    main()
