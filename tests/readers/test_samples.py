"""Real exports, from the reference material."""

import gzip
import json
from dataclasses import asdict

from kg_hashtag import Post, Recommender
from kg_hashtag.readers import read


def test_every_sample_gives_its_counts(shared):
    expected = json.loads((shared / "formats" / "expected.json").read_text())
    found = {}
    for name in expected:
        with Recommender.temporary() as recommender:
            report = recommender.load(shared / "formats" / name)
        found[name] = {count: getattr(report, count) for count in expected[name]}
    assert found == expected


def test_posts_have_the_listed_ids_and_spellings(shared):
    checked = 0
    for listing in (shared / "formats").glob("*/*.expected.jsonl"):
        sample = listing.with_name(listing.name.removesuffix(".expected.jsonl"))
        listed = [json.loads(line) for line in listing.read_text().splitlines()]
        tags_of = {one["id"]: one["tags"] for one in listed if one["status"] == "post"}
        if sample.exists() and all(isinstance(id, str) for id in tags_of):
            posts = [post for post in read(sample) if isinstance(post, Post)]
            assert {post.id for post in posts} == set(tags_of), sample
            for post in posts:
                assert post.tags is None or set(post.tags) == set(tags_of[post.id]), post
            checked += 1
    assert checked >= 12


def test_both_files_of_an_old_x_archive_hold_the_same_posts(shared, recommender):
    folder = shared / "formats" / "x-archive-2013"
    assert recommender.load(folder / "tweets.csv").added == 16
    report = recommender.load(folder)
    assert (report.posts, report.added) == (16, 0)


def test_every_case_of_a_format_gives_its_stats(shared):
    cases = json.loads((shared / "cases" / "expected.json").read_text())
    expected = {case.pop("load")[0]: case for case in cases if case.pop("kind") == "format"}
    found = {}
    for name, case in expected.items():
        with Recommender.temporary() as recommender:
            recommender.load(shared / "cases" / name)
            stats = asdict(recommender.stats())
        stats["first_post"] = str(stats["first_post"])[:10]
        found[name] = {figure: stats[figure] for figure in case}
    assert len(found) >= 18
    assert found == expected


def test_ordinary_accounts_keep_their_counts(shared):
    with_likes = 0
    for file in (shared / "people" / "accounts").iterdir():
        written = [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]
        counts = {str(one["id"]): (one.get("likes"), one.get("reposts")) for one in written}
        posts = [post for post in read(file) if isinstance(post, Post)]
        assert all((post.likes, post.reposts) == counts[post.id] for post in posts), file
        with_likes += any(post.likes for post in posts)
    assert with_likes >= 25
