import math

import numpy as np
import pytest
from scipy import stats

from kg_hashtag import Post
from kg_hashtag.evaluation.metrics import Answer, Run, bootstrap, calibration_error, results_of
from kg_hashtag.evaluation.protocols import Query, is_spelled_out
from kg_hashtag.records.evaluation import Group, Protocol

QUERIES = [
    Query(0, Post(""), {"a": 1000, "b": 0}, is_spelled_out=True),
    Query(1, Post(""), {"c": 9}, is_spelled_out=False),
    Query(2, Post(""), {"d": 10}, is_spelled_out=False),
]
ANSWERS = [Answer(["a", "x"], 0.8), Answer(["x", "y", "z", "v", "w", "c"], 0.3), Answer([])]


@pytest.fixture(scope="module")
def result():
    return results_of([Run("system", ANSWERS)], QUERIES, Protocol.LIVE)[0]


def test_precision_divides_by_the_hashtags_returned(result):
    assert result.p_at_1 == pytest.approx(1 / 3)
    assert result.precision[9] == pytest.approx((1 / 2 + 1 / 6 + 0) / 3)
    assert result.covered_precision[9] == pytest.approx((1 / 2 + 1 / 6) / 2)
    assert result.coverage == pytest.approx(2 / 3)


def test_recall_counts_a_hashtag_never_seen_as_a_miss(result):
    assert result.r_at_5 == pytest.approx((1 / 2 + 0 + 0) / 3)
    assert result.recall[5] == pytest.approx((1 / 2 + 1 + 0) / 3)


def test_f_is_taken_for_each_query_before_the_mean(result):
    assert result.f1[5] == pytest.approx((1 / 2 + 2 * (1 / 6) / (1 / 6 + 1) + 0) / 3)


def test_rank_measures(result):
    assert result.mrr == pytest.approx((1 + 1 / 6 + 0) / 3)
    assert result.ndcg == pytest.approx((1 / (1 + 1 / math.log2(3)) + 1 / math.log2(7)) / 3)


def test_breakdowns(result):
    bands = {band.uses: (band.tags, band.r_at_5) for band in result.by_frequency}
    assert bands == {
        "0": (1, 0),
        "1-9": (1, 0),
        "10-99": (1, 0),
        "100-999": (0, 0),
        "1000+": (1, 1),
    }
    assert result.spelled_out == Group(1, 1, 0.5)
    assert result.not_spelled_out == Group(2, 0, 0)


def test_calibration_is_over_the_queries_that_got_a_suggestion(result):
    assert result.calibration_error == pytest.approx((0.2 + 0.3) / 2)


def test_errors_cancel_within_a_bin_but_not_across_bins():
    scores = np.array([0.25] * 4 + [1.0] * 4)
    assert calibration_error(scores, np.array([1, 0, 0, 0, 1, 1, 1, 1], bool)) == 0
    assert calibration_error(scores, np.array([1, 1, 0, 0, 1, 1, 1, 0], bool)) == 0.25


@pytest.mark.parametrize("first", [Answer(["a"], 7.0), Answer(["a"]), Answer([])])
def test_no_calibration_without_probabilities(first):
    [result] = results_of([Run("system", [first, Answer([]), Answer([])])], QUERIES, Protocol.LIVE)
    assert result.calibration_error is None


def test_the_bootstrap_agrees_with_scipy():
    differences = np.random.default_rng(3).choice([-1.0, 0, 0, 1, 1], 500)
    theirs = stats.bootstrap([differences], np.mean, method="percentile", random_state=1)
    ours = bootstrap(differences)
    assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval, abs=0.008)


def test_intervals_are_paired():
    same, nothing = Run("same", ANSWERS), Run("nothing", [Answer([])] * 3)
    baseline, equal, worse = results_of([Run("base", ANSWERS), same, nothing], QUERIES, "live")
    assert baseline.lead is None
    assert (equal.lead.baseline, equal.lead.p_at_1.low, equal.lead.p_at_1.high) == ("base", 0, 0)
    assert worse.lead.p_at_1.mean == pytest.approx(-1 / 3)


@pytest.mark.parametrize(
    ("key", "expected"),
    [("newyork", True), ("meteo_new", True), ("york", True), ("ork", False), ("newy", False)],
)
def test_a_hashtag_is_spelled_out_by_whole_words(key, expected):
    assert is_spelled_out(key, ["météo", "new", "york"]) is expected
