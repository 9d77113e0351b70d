"""The paper's worked numbers, and agreement between every way of computing the path sums."""

import math
import random
from collections import Counter, defaultdict
from itertools import permutations

import pytest

from kg_hashtag.errors import InputError
from kg_hashtag.graph import Graph

PLAIN = {"beta": 0.8, "smoothing": 0, "pivot_count": "all"}
WEIGHTS = {"a b": 4, "a c": 2, "a #x": 2, "b #x": 1, "b #y": 3, "c #y": 2, "#x #y": 1}


@pytest.fixture
def oracle(engine, recommender, hourly):
    # Only tagged posts count, so each pair of terms gets a hashtag too rare to become a node.
    pairs = [pair for pair, count in WEIGHTS.items() for _ in range(count)]
    texts = [pair if "#" in pair else f"{pair} #rare{n}" for n, pair in enumerate(pairs)]
    recommender.add(hourly(*texts))
    recommender.sync_graph({"window": "all", "min_uses": 2})
    return recommender


def test_the_worked_path_sums(oracle, scores):
    expected = {
        ("a", 1): {"x": 0.25},
        ("a", 2): {"x": 0.3, "y": 0.3},
        ("a", 3): {"x": 0.3267, "y": 0.32},
        ("b", 1): {"x": 0.125, "y": 0.375},
        ("b", 2): {"x": 0.275, "y": 0.4},
        ("b", 3): {"x": 0.275, "y": 0.448},
        ("a b b unknown", 2): {"x": 0.575, "y": 0.7},
    }
    for way in ("cypher", "matrix"):
        for (text, hops), sums in expected.items():
            found = scores(oracle, text, hops=hops, engine=way, **PLAIN)
            assert found == pytest.approx(sums, abs=1e-4), (way, text, hops)


def test_the_threshold_prunes_before_normalising(oracle, scores):
    oracle.sync_graph({"threshold": 1})
    for way in ("cypher", "matrix"):
        found = scores(oracle, "a", engine=way, **PLAIN)
        assert found == pytest.approx({"x": 0.25, "y": 0.2714}, abs=1e-4)


def test_entropy_smoothing_and_no_decay(oracle, scores):
    [row] = oracle.cypher("MATCH (t:Term {dataset: $dataset, text: 'b'}) RETURN t.entropy AS e")
    assert row["e"] == pytest.approx(0.5623, abs=1e-4)
    for way in ("cypher", "matrix"):
        smoothed = scores(oracle, "b", engine=way, **PLAIN | {"smoothing": 0.1})
        assert smoothed == pytest.approx({"x": 0.9 * 0.275 + 0.025, "y": 0.9 * 0.4 + 0.075})
        for hops in (2, 3):
            assert scores(oracle, "a", engine=way, hops=hops, **PLAIN | {"beta": 0}) == {"x": 0.25}


def test_pivots_are_the_rarest_or_the_most_decided_terms(oracle, scores):
    one = PLAIN | {"pivot_count": 1}
    for way in ("cypher", "matrix"):
        # a and b are in 8 posts each and c in 4; a and c have one hashtag each, and b has two.
        assert scores(oracle, "a b c", engine=way, **one) == scores(oracle, "c", **PLAIN)
        by_entropy = scores(oracle, "b a", engine=way, pivots="entropy", **one)
        assert by_entropy == scores(oracle, "a", **PLAIN)
    assert scores(oracle, "b c", pivots="entropy", **one) == scores(oracle, "c", **PLAIN)


def test_cut_off_top_k_and_typed_hashtags(oracle):
    def tags(text, **options):
        return [one.tag for one in oracle.suggest(text, method="paths", settings=PLAIN, **options)]

    assert tags("a b") == ["y", "x"]
    assert tags("a b", k=1) == tags("a b", min_score=0.6) == ["y"]
    assert tags("a") == ["x", "y"]  # a tie
    assert tags("a b #Y") == ["x"]
    assert tags("#x") == tags("unknown") == []


def test_reasons_are_the_heaviest_paths(oracle):
    for way in ("cypher", "matrix"):
        settings = PLAIN | {"engine": way, "hops": 3}
        [best] = oracle.suggest("a", k=1, method="paths", settings=settings, explain=True)
        assert best.reasons == (
            "The path “a” → #x adds 0.25.",
            "The path “a” → “b” → #x adds 0.05.",
            "The path “a” → “b” → #y → #x adds 0.016.",
        )


def random_texts(seed):
    chance = random.Random(seed)
    # Terms and hashtags share names, which must not make them one node.
    names = [f"n{number}" for number in range(12)]
    return [
        " ".join(
            chance.sample(names, chance.randint(1, 4))
            + [f"#{name}" for name in chance.sample(names[:8], chance.choice([1, 1, 2, 3, 7]))]
        )
        for _ in range(60)
    ]


def steps_by_hand(texts, threshold, max_terms, max_tags):
    counts = defaultdict(Counter)
    for text in texts:
        for one, other in permutations(text.split(), 2):
            counts[one][other] += min(1, 5 / text.count("#")) if "#" in one + other else 1
    steps = {}
    for node, row in counts.items():
        heaviest = sorted((n for n in row if row[n] > threshold), key=lambda n: (-row[n], n))
        kept = [n for n in heaviest if "#" not in n][:max_terms]
        kept += [n for n in heaviest if "#" in n][:max_tags]
        steps[node] = {n: row[n] / sum(row[m] for m in kept) for n in kept}
    return steps


def sums_by_hand(steps, words, hops, beta):
    sums = Counter()

    def walk(path, weight):
        if path[-1].startswith("#"):
            sums[path[-1][1:]] += weight
        for node, step in steps.get(path[-1], {}).items():
            if node not in path and len(path) <= hops:
                walk([*path, node], weight * step * beta ** (len(path) - 1))

    for word in words:
        walk([word], 1)
    return dict(sums)


@pytest.mark.parametrize(("seed", "pruning"), [(1, (0, 99, 99)), (2, (2, 99, 99)), (3, (0, 3, 2))])
def test_every_way_agrees_on_random_cyclic_graphs(
    engine, recommender, hourly, scores, seed, pruning
):
    texts = random_texts(seed)
    recommender.add(hourly(*texts))
    recommender.sync_graph(dict(zip(("threshold", "max_terms", "max_tags"), pruning, strict=True)))
    steps, words = steps_by_hand(texts, *pruning), ["n0", "n3", "n10"]
    for hops in (1, 2, 3):
        expected = pytest.approx(sums_by_hand(steps, words, hops, 0.8), abs=1e-9, rel=0)
        for way in ("cypher", "matrix"):
            assert scores(recommender, " ".join(words), hops=hops, engine=way, **PLAIN) == expected
        # At three hops the method uses a faster query, so try the variable-length one here.
        database = recommender.corpus.part(Graph).engine
        [row] = database.ask("paths", {"hops": hops}, terms=words, beta=0.8)
        assert dict(zip(row["keys"], row["scores"], strict=True)) == expected

    def explained(way):
        settings = {"engine": way, "hops": 3, "pivots": "entropy", "pivot_count": 2}
        return recommender.suggest(" ".join(words), method="paths", settings=settings, explain=True)

    assert explained("cypher") == explained("matrix") != []


def test_a_window_ends_at_the_newest_post(recommender, hourly, scores):
    recommender.add(hourly("rain #old", "rain #mid", "sun #other", "rain #new"))
    for window, tags in [("1h", {"new"}), ("3h", {"new", "mid"}), ("2posts", {"new"})]:
        assert scores(recommender, "rain", window=window, smoothing=0).keys() == tags
    assert scores(recommender, "rain", window="1h").keys() == {"new", "mid", "old"}
    recommender.sync_graph({"window": "1h"})
    recommender.add(hourly("rain #newest", start=4))
    assert scores(recommender, "rain", smoothing=0).keys() == {"newest"}


def test_a_draft_in_the_past_sees_no_later_post(engine, recommender, hourly, scores):
    posts = hourly("rain #early", "rain #late")
    recommender.add(posts)
    assert scores(recommender, "rain").keys() == {"early", "late"}
    assert scores(recommender, "rain", at=posts[1].created_at).keys() == {"early"}
    with pytest.raises(InputError, match="engine=cypher answers from all posts"):
        scores(recommender, "rain", at=posts[1].created_at, engine="cypher")
    assert scores(recommender, "rain", at=posts[0].created_at) == {}


def test_a_crowded_post_does_not_swamp_the_counts(recommender, hourly, scores):
    crowd = " ".join(f"#spam{number}" for number in range(30))
    recommender.add(hourly("rain #weather", f"rain {crowd}", f"rain again {crowd}"))
    found = scores(recommender, "rain", hops=1)
    assert found["weather"] == pytest.approx(3 * found["spam0"])


def test_the_papers_preset_drops_what_is_short_or_rare(recommender, hourly, scores):
    recommender.add(hourly(*["x rain #weather #w"] * 10, *["rain hail #rare"] * 9))
    assert scores(recommender, "rain", preset="paper") == {"weather": 1}
    assert scores(recommender, "x hail", preset="paper") == {}
    assert scores(recommender, "x hail").keys() == {"weather", "w", "rare"}


def test_the_category_filter(recommender, hourly, scores, tmp_path):
    file = tmp_path / "categories.csv"
    file.write_text(
        "\ufeffTitle\r\nCategory;Hashtag;\r\nSports;#Football;x\r\n\r\nMusic;jazz", "utf-8"
    )
    recommender.add(hourly("goal live #football", "goal #football", "sax live #jazz", "live #now"))
    assert scores(recommender, "goal live").keys() == {"football", "jazz", "now"}
    assert scores(recommender, "goal live", categories=str(file)).keys() == {"football", "now"}
    assert scores(recommender, "sax live", categories=str(file)).keys() == {"jazz", "now"}


def test_the_community_boost(recommender, hourly, scores, tmp_path):
    file = tmp_path / "follows.csv"
    file.write_text("@Ann,bob\nann,nobody\n")
    recommender.add(hourly(("rain #wet", "bob"), ("rain #grey", "cy"), ("hello @Cy #hi", "ann")))
    plain = scores(recommender, "rain", author="ann")
    followed = scores(recommender, "rain", author="ann", follows=str(file))
    assert followed == pytest.approx(plain | {"wet": 1.5 * plain["wet"]})
    file.write_text("ann,cy\n", "utf-16")
    edited = scores(recommender, "rain", author="ann", follows=str(file))
    assert edited == pytest.approx(plain | {"grey": 2 * plain["grey"]})
    file.unlink()
    with pytest.raises(InputError, match="Cannot read"):
        scores(recommender, "rain", author="ann", follows=str(file))
    mentioned = scores(recommender, "rain", author="ann", community=2)
    assert mentioned == pytest.approx(plain | {"grey": 3 * plain["grey"]})
    assert scores(recommender, "rain", community=2) == plain


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hops": 4}, "hops"),
        ({"beta": math.nan}, "beta"),
        ({"window": "fortnight"}, "not a window"),
        ({"max_tags": -1}, "max_tags must be"),
        ({"pivot_count": "many"}, "pivot_count must be"),
        ({"follows": "absent.csv"}, "Cannot read absent.csv"),
        ({"categories": __file__}, "expected two columns"),
    ],
)
def test_bad_settings_are_named(recommender, hourly, scores, settings, message):
    recommender.add(hourly("rain #wet"))
    with pytest.raises(InputError, match=message):
        scores(recommender, "rain", **settings)
