"""Single accounts, off-topic drafts and an empty folder, with each account kept out of training.

python -m benchmarks.people CORPORA --people PEOPLE --everyday EVERYDAY --models FOLDER

PEOPLE holds the accounts, the labelled drafts and `score.py`, which defines the figures. A model
for each fold is trained into FOLDER, unless it is there already.
"""

import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any
from unittest.mock import patch
from zlib import crc32

import numpy as np

from benchmarks.harness import command_line, corpus_files, print_table, shares
from kg_hashtag import Recommender, Suggestion
from kg_hashtag.index.topics import Topics, built_in_topics
from kg_hashtag.knowledge.sources import wordnet_alone
from kg_hashtag.knowledge.topic_building import build_topic_graph
from kg_hashtag.knowledge.topic_graph import SENSE
from kg_hashtag.methods.ranker import method
from kg_hashtag.methods.ranker.candidates import VOTE_SOURCES
from kg_hashtag.methods.ranker.features import GROUPS
from kg_hashtag.methods.ranker.pipeline import EFFORTS
from kg_hashtag.methods.ranker.steps import bits_of
from kg_hashtag.training.archives import posts_in, trainable_posts
from kg_hashtag.training.learning import train
from kg_hashtag.training.mixture import mixture_for

FOLDS = 3
CORPUS_SCALE = 0.6
RELATED_ACCOUNTS = [
    [f"instagram-{number:02}" for number in range(6, 15)],
    ["mastodon-01", "mastodon-02", "bluesky-01"],
    ["bluesky-02", "bluesky-03"],
]
"""They share an owner or a subject, and so a fold."""
SOURCES = ("starter vocabulary", "WordNet", "word vectors", "graph paths")
BANDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1)


def fold_of(account: Path) -> int:
    name = "-".join(account.name.split("-")[:2])
    related = (at for at, names in enumerate(RELATED_ACCOUNTS) if name in names)
    return next(related, crc32(name.encode())) % FOLDS


def train_folds(
    corpora: list[Path], accounts: list[Path], everyday: Path, models: list[Path]
) -> None:
    mixture = mixture_for("normal", posts_in(everyday))
    mixture.scale = CORPUS_SCALE
    of_corpora = (mixture.of_corpus(trainable_posts(file)) for file in corpora)
    common = [*chain(*of_corpora), *mixture.of_newcomers()]
    posts = {account: posts_in(account) for account in accounts}
    for fold, model in enumerate(models):
        others = [own for account, own in posts.items() if fold_of(account) != fold]
        train([*common, *mixture.of_accounts(others)], mixture.replay.encoder, "normal").save(model)


@contextmanager
def without(source: str | None) -> Iterator[None]:
    """Switch a source off. The models stay as they were trained, with all of them."""
    topics, effort = built_in_topics(), EFFORTS["normal"]
    graph = topics.graph
    if source == "starter vocabulary":
        topics = Topics.of(build_topic_graph(wordnet_alone()))
    elif source == "WordNet":
        labels = graph.labels.copy()
        labels["weight"][labels["kind"] == SENSE] = 0
        topics = topics._replace(graph=graph._replace(labels=labels))
    elif source == "word vectors":
        topics = topics._replace(graph=graph._replace(topic_vectors=graph.topic_vectors * 0))
        effort = effort._replace(
            vote_sources=~bits_of(VOTE_SOURCES, ["meaning"]), groups=~bits_of(GROUPS, ["meaning"])
        )
    elif source == "graph paths":
        effort = effort._replace(vote_sources=~bits_of(VOTE_SOURCES, ["paths"]))
    with patch.object(method, "topics_of", lambda _: topics), patch.dict(EFFORTS, normal=effort):
        yield


class Scorer:
    """`score.py`, asking for each account the model that never saw it."""

    def __init__(self, people: Path, models: list[Path]) -> None:
        self._score = runpy.run_path(str(people / "score.py"))["score"]
        script = self._score.__globals__
        model_for: dict[str, Path] = {}
        truths: dict[tuple[str, str], set[str]] = {}
        for account in (people / "accounts").iterdir():
            for post, draft, truth in script["read_account"](account):
                model_for[post.author] = model_for[draft] = models[fold_of(account)]
                truths.setdefault((post.author, draft), truth)
        self.outcomes: list[tuple[Suggestion, bool]] = []
        """Of the accounts' own drafts: each suggestion, and whether its author used it."""
        outcomes = self.outcomes

        class KeptOut(Recommender):
            def suggest(self, text: str, author: str | None = None, **options: Any) -> Any:
                model = model_for.get(author or text, models[0])
                found = super().suggest(text, author, **options, settings={"model": str(model)})
                if options.get("min_score") == 0:
                    outcomes.extend(
                        (one, script["key"](one.tag) in truths[author, text]) for one in found
                    )
                return found

        script["Recommender"] = KeptOut

    def __call__(self) -> dict[str, float]:
        return {name: value for name, value in self._score().items() if name != "accounts"}


def calibration(outcomes: list[tuple[Suggestion, bool]]) -> Iterator[list[str]]:
    for name, is_new in (("Own", False), ("New", True)):
        pairs = np.array(
            [(one.score, used) for one, used in outcomes if (one.kind == "new") == is_new]
        )
        bands = (pairs[np.digitize(pairs[:, 0], BANDS) == band] for band in range(1, len(BANDS)))
        yield [
            name,
            *(
                f"{shares(*band.mean(axis=0))} ({len(band):,})" if len(band) else ""
                for band in bands
            ),
        ]


def main() -> None:
    parser = command_line(__doc__)
    for name in ("people", "everyday", "models"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    arguments = parser.parse_args()
    models = [arguments.models / f"fold-{fold}.npz" for fold in range(FOLDS)]
    if not all(map(Path.exists, models)):
        corpora = list(corpus_files(arguments.corpora).values())
        train_folds(
            corpora, sorted((arguments.people / "accounts").iterdir()), arguments.everyday, models
        )
    scorer = Scorer(arguments.people, models)
    figures = {"All": scorer()}
    print_table(
        "Mean score/share used (suggestions), by score",
        ["Hashtags", *(f"From {low}" for low in BANDS[:-1])],
        calibration(scorer.outcomes),
    )
    for source in SOURCES:
        with without(source):
            figures[f"No {source}"] = scorer()
    print_table(
        "With accounts kept out of training",
        ["Figure", *figures],
        ([name, *(shares(column[name]) for column in figures.values())] for name in figures["All"]),
    )


if __name__ == "__main__":
    main()
