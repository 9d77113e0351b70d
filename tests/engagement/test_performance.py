"""`performance`: what it finds, and what must not fool it."""

import json
import random
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from scipy import stats

from kg_hashtag import Post, Recommender
from kg_hashtag.engagement import standouts
from kg_hashtag.errors import InputError

START = datetime(2022, 1, 1, 12, tzinfo=UTC)


def post(day, likes, text="", author="ann"):
    return Post(f"{text} note {day}", author, START + timedelta(days=day), likes=likes)


def account(days=200, author="ann", scale=1):
    """#Herons goes with more likes, #Taxes with fewer, and #Tea with the usual number."""
    chance, posts = random.Random(author), []
    for day in range(days):
        text, factor = chance.choice([("#Herons", 4), ("#Taxes", 0.25), ("#Tea", 1), ("", 1)])
        likes = int(scale * factor * chance.lognormvariate(3, 0.7))
        posts.append(post(day, likes, f"{text[1:]} {text}", author))
    return posts


def verdicts(recommender, **options):
    return {one.tag: one.verdict for one in recommender.performance(**options).hashtags}


def test_hashtags_are_listed_best_first_with_intervals(recommender):
    recommender.add(account())
    found = recommender.performance()
    assert [(one.tag, one.verdict) for one in found.hashtags] == [
        ("Herons", "better"),
        ("Tea", "unclear"),
        ("Taxes", "worse"),
    ]
    assert all(one.low < one.beats < one.high for one in found.hashtags)
    assert (found.posts, found.tested) == (194, 3)
    assert "association, not cause" in found.note
    assert verdicts(recommender, k=2).keys() == {"Herons", "Taxes"}
    assert recommender.performance(tag="#TEA").hashtags == found.hashtags[1:2]


def test_the_figures_are_those_of_a_plain_calculation(recommender):
    posts = account(120)
    recommender.add(posts)
    posts, standings = posts[:-2], []
    for at, own in enumerate(posts):
        if (reach := min(15, at, len(posts) - 1 - at)) >= 2:
            others = posts[at - reach : at] + posts[at + 1 : at + reach + 1]
            wins = [(own.likes > one.likes) + (own.likes == one.likes) / 2 for one in others]
            standings.append((own.text, sum(wins) / len(wins)))
    least_variance = sum((share - 0.5) ** 2 for _, share in standings) / len(standings)
    found = recommender.performance().hashtags
    level = 0.05 * sum(one.verdict != "unclear" for one in found) / len(found)
    for one in found:
        own = [share for text, share in standings if one.tag in text]
        squares = (len(own) - 1) * stats.tvar(own) + least_variance
        error = max(squares, len(own) * least_variance) ** 0.5 / len(own)
        interval = stats.norm.interval(1 - level, stats.tmean(own), error)
        assert (one.posts, one.low, one.high) == pytest.approx((len(own), *interval))


def test_a_viral_post_counts_as_one_good_post(recommender):
    recommender.add([*account(), post(100.5, 10**12, "#Tea")])
    assert verdicts(recommender)["Tea"] == "unclear"


def test_growth_favours_neither_the_newest_hashtag_nor_the_oldest(recommender):
    recommender.add(post(day, 3 * day, f"#Era{day // 20}") for day in range(100))
    assert [one.beats for one in recommender.performance().hashtags] == [0.5] * 5


def test_a_popular_author_does_not_lift_a_hashtag(recommender):
    famous = [replace(one, text=f"{one.text} #Fame") for one in account(author="bob", scale=900)]
    recommender.add([*account(), *famous])
    assert verdicts(recommender)["Fame"] == "unclear"
    assert "Fame" not in verdicts(recommender, author="@Ann")
    assert "by that author" in recommender.performance(author="nobody").note


def test_nor_does_a_busier_platform_under_the_same_name(recommender, tmp_path):
    for name, offset, scale in (("Here", 0, 1), ("There", 0.5, 900)):
        with Recommender.temporary() as platform:
            platform.add(post(day + offset, scale * (day % 7 + 1), f"#{name}") for day in range(99))
            platform.export(tmp_path / f"{name}.jsonl")
        recommender.load(tmp_path / f"{name}.jsonl")
    assert verdicts(recommender) == {"Here": "unclear", "There": "unclear"}


def test_replies_do_not_make_every_hashtag_look_good(recommender):
    replies = [post(day + 0.5, 0, "@bob thanks") for day in range(200)]
    recommender.add([*account(), *(replace(reply, text=reply.text.strip()) for reply in replies)])
    assert verdicts(recommender) == {"Herons": "better", "Tea": "unclear", "Taxes": "worse"}


def test_posts_too_new_to_have_their_likes_do_not_count(recommender):
    recommender.add(account())
    recommender.add(post(200 + hour / 24, 0, "#Fresh") for hour in range(40))
    assert "Fresh" not in verdicts(recommender)


def test_one_good_day_is_one_piece_of_evidence(recommender):
    recommender.add(account())
    recommender.add(post(100 + minute / 1440, 999, "#Conference") for minute in range(1, 9))
    [found] = recommender.performance(tag="conference").hashtags
    assert found.beats > 0.8 and found.verdict == "unclear"


@pytest.mark.parametrize("share_with_likes", [0, 0.03, 1])
def test_among_many_hashtags_chance_singles_out_none(recommender, share_with_likes):
    chance = random.Random(0)
    recommender.add(
        post(
            at / 3,
            int(chance.paretovariate(0.8)) * (chance.random() < share_with_likes),
            f"#Tag{chance.randrange(150)}",
        )
        for at in range(3_000)
    )
    found = verdicts(recommender, k=200)
    assert len(found) == 150 and set(found.values()) == {"unclear"}


def test_reposts_aliases_and_blocks(recommender):
    recommender.add(replace(one, likes=None, reposts=one.likes) for one in account())
    assert "No post has a date and known likes" in recommender.performance().note
    recommender.alias("tea", "taxes")
    recommender.block("herons")
    assert verdicts(recommender, measure="reposts") == {"Taxes": "worse"}
    with pytest.raises(InputError, match="blocked"):
        recommender.performance(tag="herons")
    with pytest.raises(InputError, match="likes"):
        recommender.performance(measure="text")


def test_with_nothing_to_go_by_the_note_says_why(recommender, tmp_path):
    assert "No post has" in recommender.performance().note
    recommender.add([*account(6), Post("Undated #Herons", "ann", likes=5)])
    assert "Too few posts" in recommender.performance().note
    released = shutil.copytree(Path(__file__).parents[1] / "store/format-1", tmp_path / "old")
    with Recommender(released) as old:
        assert "No post has" in old.performance().note


def test_the_command(cli, recommender):
    assert "No post has" in cli("performance").stderr
    recommender.add(account())
    _, best, usual, worst, *_, note = cli("performance").stdout.splitlines()
    assert best.startswith("#Herons") and best.index("│") < best.index("●")
    assert worst.endswith("worse") and worst.index("●") < worst.index("│")
    assert usual.endswith("unclear") and "association, not cause" in note
    assert json.loads(cli("performance", "-k", 1, "--json").stdout)["tested"] == 3


def mentions(recommender, method="popular", **options):
    found = recommender.suggest("Herons Taxes Tea", "ann", method=method, explain=True, **options)
    assert len(found) >= 3
    return {one.tag: one.reasons[-1] for one in found if "likes" in "".join(one.reasons)}


@pytest.mark.parametrize("method", ["ranker", "popular", "nearest"])
def test_explanations_mention_only_clear_evidence(recommender, method):
    recommender.add(account())
    best = recommender.performance().hashtags[0]
    found = mentions(recommender, method, min_score=0)
    assert found.keys() == {"Herons", "Taxes"} and "fewer likes" in found["Taxes"]
    assert f"may not cause: {best.posts} posts with it beat {best.beats:.0%}" in found["Herons"]
    assert mentions(recommender, method, min_score=0, at=START + timedelta(days=150)) == {}


def test_explanations_follow_new_counts_aliases_and_erasures(recommender):
    recommender.add(replace(one, likes=None) for one in account())
    assert mentions(recommender) == {}
    recommender.add(account())
    recommender.add(post(day, None, "#Spare #Extra #More", "bob") for day in range(3))
    assert mentions(recommender).keys() == {"Herons", "Taxes"}
    recommender.alias("taxes", "herons")
    assert mentions(recommender) == {}
    recommender.unalias("taxes")
    recommender.add([post(0, None, "#Herons", "bob")])
    assert "Herons" in mentions(recommender)
    recommender.forget(author="ann")
    assert not [*recommender.corpus.folder.glob("cache/standouts*")]
    assert mentions(recommender) == {}


def test_the_posts_are_read_again_only_when_enough_has_changed(recommender, monkeypatch):
    looks, find = [], standouts._find
    monkeypatch.setattr(standouts, "_find", lambda corpus: looks.append(1) or find(corpus))
    monkeypatch.setattr(standouts, "EXACT_UP_TO_POSTS", 100)
    recommender.add(account())
    recommender.suggest("Herons", method="popular")
    assert not looks
    before = mentions(recommender)
    recommender.add([post(200, 5), post(201, 5), *(post(day, None, "a") for day in range(50))])
    with Recommender() as another_process:
        assert mentions(recommender) == mentions(another_process) == before
    assert len(looks) == 1
    recommender.add([post(202, 5)])
    assert mentions(recommender) != before and len(looks) == 2
