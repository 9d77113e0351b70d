import json
from base64 import b64decode
from dataclasses import replace

import msgspec
import pytest
from selectolax.lexbor import LexborHTMLParser

from kg_hashtag.evaluation.testbed import System, Testbed
from kg_hashtag.records.evaluation import Interval, Plan, Protocol, Verdict, Window
from kg_hashtag.research.experiments import graph_paper
from kg_hashtag.research.experiments.study import (
    Study,
    Trial,
    above,
    below,
    joint_verdict,
    level,
    run_studies,
    verdict_on,
)

GAIN, ABOUT_EQUAL = above("P@1", "a", "b")[0].bounds, level("P@1", "a", "b")[0].bounds


@pytest.mark.parametrize(
    ("low", "high", "bounds", "verdict"),
    [
        (0.01, 0.05, GAIN, "holds"),
        (-0.01, 0.05, GAIN, "unclear"),
        (-0.05, 0, GAIN, "unclear"),
        (-0.05, -0.01, GAIN, "fails"),
        (0, 0, GAIN, "fails"),
        (0, 0, ABOUT_EQUAL, "holds"),
        (0.005, 0.015, ABOUT_EQUAL, "holds"),
        (-0.01, 0.03, ABOUT_EQUAL, "unclear"),
        (0.03, 0.05, ABOUT_EQUAL, "fails"),
    ],
)
def test_a_verdict_needs_the_whole_interval(low, high, bounds, verdict):
    assert verdict_on(Interval((low + high) / 2, low, high), bounds) == verdict


def test_a_claim_is_as_good_as_its_weakest_part():
    assert joint_verdict([Verdict.HOLDS, Verdict.UNCLEAR]) == Verdict.UNCLEAR
    assert joint_verdict([Verdict.UNCLEAR, Verdict.FAILS, Verdict.HOLDS]) == Verdict.FAILS


def test_claims_are_judged_on_paired_queries(topical_posts):
    random = Plan(Protocol.RANDOM)
    months = replace(random, protocol=Protocol.WINDOW, window=Window.MONTH)
    trials = {
        "words": Trial(System("paths"), random),
        "words by month": Trial(System("paths"), months),
        "blind": Trial(System("popular"), random),
        "few words": Trial(System("paths"), replace(random, queries=99)),
        "few blind": Trial(System("popular"), replace(random, queries=99)),
        "silent": Trial(System("rules", {"support": 1000}), random),
    }
    claims = {
        "true": above("P@1", "words", "blind"),
        "false": below("P@1", "words", "blind"),
        "across plans": level("P@1", "words", "words by month"),
        "nothing to go by": level("P@1", "silent", "silent"),
        "too few queries": above("P@1", "few words", "few blind"),
    }
    more = [replace(post, id=f"more-{post.id}", text=f"More {post.text}") for post in topical_posts]
    with Testbed.open([*topical_posts, *more[::4]]) as testbed:
        [studied] = run_studies(testbed, [Study("", "", trials, claims)], lambda *_: None)
        [blind] = testbed.evaluate([System("popular")], random)
    verdicts = [finding.verdict for finding in studied.findings]
    assert verdicts == ["holds", "fails", "holds", "unclear", "unclear"]
    assert studied.findings[0].evidence[0].difference.mean == pytest.approx(1 - blind.p_at_1)


def test_studies_that_cannot_run_are_left_out_with_the_reason():
    chapter = graph_paper.chapter(Plan(), has_times=False, categories=None)
    assert {"Windows", "Categories"}.isdisjoint(study.title for study in chapter.studies)
    assert "no times" in chapter.note
    assert "--categories" in chapter.note


def test_the_report(cli, topical_posts, tmp_path):
    file, out = tmp_path / "<script>posts.jsonl", tmp_path / "report.html"
    file.write_bytes(msgspec.json.Encoder().encode_lines(topical_posts[:80]))
    categories = tmp_path / "categories.csv"
    categories.write_text("baking,home\ngarden,home\ncycling,sport\n")
    options = ["--out", out, "--queries", 4, "--categories", categories, "--json"]
    findings = json.loads(cli("experiments", file, *options).stdout)

    page = LexborHTMLParser(out.read_text("utf-8"))
    assert page.css_first("h1").text() == "Hashtag experiments on <script>posts.jsonl"
    assert not page.css("script, link, a:not([href^='#'])")
    studies = [heading.text() for heading in page.css("h3")]
    assert {"Hops", "Windows", "Categories", "Spam", "Time by stage", "Layers"} <= set(studies)
    charts = [image.attributes["src"].split(",") for image in page.css("img")]
    assert [kind for kind, _ in charts] == ["data:image/svg+xml;base64"] * len(studies)
    assert all(b"<svg" in b64decode(content) for _, content in charts)
    summary = [[cell.text() for cell in row.css("td")] for row in page.css_first("table").css("tr")]
    assert summary[1:] == [[one["study"], one["claim"], one["verdict"]] for one in findings]


def test_a_report_replaces_no_file_and_a_failure_leaves_none(cli, topical_file, tmp_path):
    out = tmp_path / "report.html"
    refused = cli("experiments", topical_file, "--out", out, "--categories", "absent.csv")
    assert "Cannot read absent.csv" in refused.stderr
    assert list(tmp_path.iterdir()) == []
    out.write_text("mine")
    assert "--overwrite" in cli("experiments", topical_file, "--out", out).stderr
    assert out.read_text() == "mine"
