"""Posts with many hashtags cost what their size is, not its square, and are counted rightly."""

import random
import weakref
from collections import Counter

import numpy as np
import pytest
from scipy.stats import entropy

from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.graph.shape import Shape
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.index import pairs
from kg_hashtag.methods.base import Drafts
from kg_hashtag.methods.prepared import Methods
from kg_hashtag.records import bounds


def crowded(recommender, posts, each, vocabulary):
    chance, names = random.Random(1), [f"t{number}" for number in range(vocabulary)]
    lists = [chance.sample(names, each) for _ in range(posts)]
    recommender.add(Post(f"photo day{n} #" + " #".join(tags)) for n, tags in enumerate(lists))
    return lists


def partners(lists, tag):
    counts = Counter(other for tags in lists if tag in tags for other in tags if other != tag)
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def kept_partners(recommender):
    index = recommender.corpus.refresh()
    snapshot = Snapshot(index, len(index), Shape())
    counts = snapshot.tagged_from(np.ones(snapshot.nodes, bool))[0][snapshot.tag_nodes].toarray()
    return {
        key: {snapshot.keys[other]: row[other] for other in row.nonzero()[0]}
        for key, row in zip(snapshot.keys, counts, strict=True)
    }


def test_related_counts_every_pair_and_builds_no_graph(recommender):
    lists = crowded(recommender, 20, 200, 600)
    uses = sum("t7" in tags for tags in lists)
    found = [(one.tag, one.posts, one.score) for one in recommender.related("t7", k=1_000)]
    assert found == [(tag, posts, posts / uses) for tag, posts in partners(lists, "t7")]
    assert recommender.graph_status().state == "missing"


def test_the_graph_keeps_a_hashtags_commonest_partners_with_their_true_counts(recommender):
    lists = crowded(recommender, 10, 100, 300)
    for tag, kept in kept_partners(recommender).items():
        most = Shape().max_tags + 4 * sum(tag in tags for tags in lists)
        assert kept == dict(partners(lists, tag)[:most])


def test_posts_of_five_hashtags_lose_no_pair(recommender):
    lists = crowded(recommender, 150, 5, 60)
    assert kept_partners(recommender) == {
        tag: dict(partners(lists, tag)) for tags in lists for tag in tags
    }


def test_entropies_take_every_pair_however_few_are_held_at_once(recommender, monkeypatch):
    monkeypatch.setattr(pairs, "PAIRS_AT_ONCE", 250)
    lists = crowded(recommender, 10, 100, 300)
    snapshot = Snapshot(recommender.corpus.refresh(), 10, Shape())
    expected = {f"day{n}": entropy([1] * 100) for n in range(10)}
    expected["photo"] = entropy([*Counter(tag for tags in lists for tag in tags).values()])
    assert {term.text: term.entropy for term in snapshot.term_facts} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("method", "settings"),
    [("paths", {"hops": 3, "max_terms": "all", "max_tags": "all"}), ("rules", {"support": 1})],
)
def test_only_a_bounded_caller_is_refused_too_many_pairs(
    recommender, monkeypatch, method, settings
):
    monkeypatch.setattr(bounds, "MOST_PAIRS", 100)
    words, tags = (" ".join(f"{start}{n}" for n in range(40)) for start in ("word", "#tag"))
    recommender.add([Post(f"{words} {tags}")])
    with bounds.bounded():
        assert recommender.suggest("word1", method="paths", settings={"engine": "matrix"})
        with pytest.raises(InputError, match="more than 2,560 pairs"):
            recommender.suggest("word1", method=method, settings=settings)
    assert recommender.suggest("word1", method=method, settings=settings)


def test_many_settings_keep_no_more_snapshots_than_two_do(recommender):
    crowded(recommender, 5, 5, 20)
    made = []
    for posts in range(1, 6):
        settings = {"window": f"{posts}posts"}
        recommender.suggest("photo", method="paths", settings=settings)
        method = recommender.corpus.part(Methods).get("paths", settings)
        draft = Drafts.of([Post("photo")], recommender.corpus.index)
        made.append(weakref.ref(method.model(draft)[0]))
    assert [one() is not None for one in made] == [False, False, False, True, True]
