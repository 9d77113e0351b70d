import random
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.evaluation.testbed import System, Testbed
from kg_hashtag.records.evaluation import Plan, Protocol, Window
from kg_hashtag.records.moments import DAY

DRAWN = [Protocol.RANDOM, Protocol.WINDOW, Protocol.LEAVE_ONE_OUT]


@pytest.fixture(scope="module")
def testbed(topical_posts):
    with Testbed.open(topical_posts) as opened:
        yield opened


def only_round(posts, plan):
    with Testbed.open(posts) as testbed:
        [asked] = testbed.rounds(plan)
        return asked.queries.tolist(), asked.horizons.tolist()


def numbers(testbed, plan):
    return {query.number for query in testbed.queries(plan)}


def test_live_asks_the_last_fifth_and_validation_the_fifth_before(topical_posts):
    assert only_round(topical_posts, Plan()) == (list(range(320, 400)),) * 2
    assert only_round(topical_posts, Plan(validation=True)) == (list(range(240, 320)),) * 2


def test_a_block_learns_from_the_posts_before_it(topical_posts):
    _, horizons = only_round(topical_posts, Plan(Protocol.BLOCKS))
    assert horizons == [start for start in range(320, 400, 8) for _ in range(8)]


def test_a_sample_keeps_each_query_s_horizon(topical_posts):
    queries, horizons = only_round(topical_posts, Plan(Protocol.BLOCKS, queries=15))
    assert len(set(queries)) == 15
    assert horizons == [query // 8 * 8 for query in queries]


def test_posts_of_one_day_never_learn_from_each_other(topical_posts):
    # Four posts a day, with days that straddle the starts of the blocks.
    posts = [replace(post, created_at=post.created_at.replace(hour=0)) for post in topical_posts]
    queries, live = only_round(posts[:395], Plan())
    assert live == [query // 4 * 4 for query in queries]
    _, blocks = only_round(posts[:390], Plan(Protocol.BLOCKS))
    assert blocks[-7:] == [380] * 7  # The last block starts at post 383.


@pytest.mark.parametrize("when", [None, datetime(2024, 5, 1, tzinfo=UTC)])
def test_without_times_the_file_s_order_is_time(topical_posts, when):
    posts = [replace(post, created_at=when) for post in topical_posts]
    with Testbed.open(posts) as testbed:
        queries = testbed.queries(Plan())
        assert [query.draft.text for query in queries] == [
            post.text.split(" #")[0] for post in posts[320:]
        ]
        assert testbed.rounds(Plan())[0].horizons.tolist() == list(range(320, 400))
        assert testbed.evaluate([System()])[0].p_at_1 > 0.9
        with pytest.raises(InputError, match="needs posts with times"):
            testbed.rounds(Plan(Protocol.WINDOW))


def test_a_post_from_the_future_is_left_out(topical_posts):
    future = Post("Some day #later", created_at=datetime(2999, 1, 1, tzinfo=UTC))
    assert only_round([*topical_posts, future], Plan()) == only_round(topical_posts, Plan())


def test_a_query_has_no_links_or_hashtags(topical_posts):
    last = replace(topical_posts[-1], text="Off to #NewYork today https://example.org #Travel")
    with Testbed.open([*topical_posts[:-1], last]) as testbed:
        plain = testbed.queries(Plan(author=False))[-1]
        worded = testbed.queries(Plan(keep_words=True))[-1]
    assert (plain.draft.text, plain.draft.author) == ("Off to today", None)
    assert (worded.draft.text, worded.draft.author) == ("Off to New York today", last.author)
    assert plain.truth == {"newyork": 0, "travel": 0}
    assert (plain.is_spelled_out, worded.is_spelled_out) == (False, True)


@pytest.mark.parametrize("protocol", Protocol)
def test_uses_are_counted_in_the_posts_that_a_query_may_see(testbed, protocol):
    plan = Plan(protocol, queries=1)
    [asked], [query] = testbed.rounds(plan), testbed.queries(plan)
    seen = testbed.known_posts(asked, plan)[: asked.horizons[0]]
    [(tag, uses)] = query.truth.items()
    assert uses == sum(tag in post.tags for post in seen) > 0


@pytest.mark.parametrize("protocol", Protocol)
def test_no_query_can_find_its_own_post(topical_posts, protocol):
    """Each hashtag is used once, beside a word of its own, so any hit is a leak."""
    generator = random.Random(2)
    posts = [
        replace(post, text=f"word{number} again{number} #tag{generator.random() * 1e9:.0f}")
        for number, post in enumerate(topical_posts[:100])
    ]
    with Testbed.open(posts) as testbed:
        results = testbed.evaluate([System(), System("nearest")], Plan(protocol))
    assert [(result.queries, result.recall[-1]) for result in results] == [(20, 0)] * 2


@pytest.mark.parametrize("protocol", Protocol)
def test_what_can_be_learned_is_learned(testbed, protocol):
    plan = Plan(protocol, queries=40, window=Window.MONTH)
    popular, nearest = testbed.evaluate([System("popular"), System("nearest")], plan)
    assert popular.p_at_1 < 0.5
    assert nearest.p_at_1 > 0.9
    assert nearest.lead.p_at_1.low > 0.3


def test_shuffled_hashtags_score_no_better_than_popular(topical_posts):
    texts, tags = zip(*(post.text.split(" #") for post in topical_posts), strict=True)
    shuffled = random.Random(4).sample(tags, len(tags))
    posts = [
        replace(post, text=f"{text} #{tag}")
        for post, text, tag in zip(topical_posts, texts, shuffled, strict=True)
    ]
    with Testbed.open(posts) as testbed:
        _, default = testbed.evaluate([System("popular"), System()])
    assert default.lead.p_at_1.low <= 0
    assert default.p_at_1 < 0.45


@pytest.mark.parametrize("protocol", [Protocol.LIVE, Protocol.BLOCKS, *DRAWN])
def test_validation_does_not_depend_on_the_test_tail(testbed, topical_posts, protocol):
    tail = [replace(post, text="bread guitar wheel seed #other") for post in topical_posts[320:]]
    plan = Plan(protocol, validation=True, queries=30)
    with Testbed.open([*topical_posts[:320], *tail]) as changed:
        [before], [after] = (one.evaluate([System()], plan) for one in (testbed, changed))
    assert replace(before, cpu_seconds=0) == replace(after, cpu_seconds=0)


@pytest.mark.parametrize("protocol", DRAWN)
def test_drawn_validation_sees_no_test_query(testbed, protocol):
    tested = numbers(testbed, Plan(protocol)) | numbers(testbed, Plan(Protocol.LIVE))
    for asked in testbed.rounds(Plan(protocol, validation=True)):
        assert tested.isdisjoint([*asked.queries, *asked.known])


def test_a_seed_fixes_the_draw(testbed):
    first, again, other = (numbers(testbed, Plan(Protocol.RANDOM, seed=seed)) for seed in (1, 1, 2))
    assert len(first) == 80
    assert first == again != other


def test_a_window_learns_only_from_itself(testbed):
    plan = Plan(Protocol.WINDOW, window=Window.DAY)
    days = testbed.corpus.index.post_moment.values // DAY
    for asked in testbed.rounds(plan):
        assert len(set(days[np.concatenate([asked.queries, asked.known])])) == 1
        assert len(asked.queries) + len(asked.known) == 4
    assert numbers(testbed, plan) == numbers(testbed, Plan(Protocol.RANDOM))


def test_leave_one_out_keeps_nearly_every_other_post(testbed):
    rounds = testbed.rounds(Plan(Protocol.LEAVE_ONE_OUT, keep_duplicates=True))
    assert [(len(asked.queries), len(asked.known)) for asked in rounds] == [(20, 380)] * 4


@pytest.mark.parametrize("protocol", [Protocol.RANDOM, Protocol.LEAVE_ONE_OUT])
def test_a_query_s_copies_are_hidden_unless_asked_for(topical_posts, protocol):
    posts = [
        replace(
            post, text=f"{'Word' if at % 2 else 'word'}{at // 2} https://a.org/{at} #t{at // 2}"
        )
        for at, post in enumerate(topical_posts[:100])
    ]
    with Testbed.open(posts) as testbed:
        [hidden] = testbed.evaluate([System("nearest")], Plan(protocol))
        [kept] = testbed.evaluate([System("nearest")], Plan(protocol, keep_duplicates=True))
    assert hidden.recall[-1] == 0
    assert kept.p_at_1 > 0.5


def test_spam_spoils_what_is_learned_but_not_the_truth(testbed):
    plan = Plan(Protocol.BLOCKS, spam=0.5)
    [asked] = testbed.rounds(plan)
    assert 160 < sum(len(post.tags) > 1 for post in testbed.known_posts(asked, plan)) < 240
    assert testbed.queries(plan) == testbed.queries(Plan(Protocol.BLOCKS))
    [clean], [spoiled] = (
        testbed.evaluate([System("popular")], replace(plan, spam=share)) for share in (0, 1)
    )
    assert clean.calibration_error != spoiled.calibration_error


@pytest.mark.parametrize("protocol", Protocol)
def test_the_smallest_corpus(topical_posts, protocol):
    with Testbed.open(topical_posts[:5]) as testbed:
        for validation in (False, True):
            plan = Plan(protocol, validation, window=Window.HOUR)
            assert testbed.evaluate([System()], plan)[0].queries == 1
