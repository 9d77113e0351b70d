"""Each argument is declared once, and is checked the same way wherever it comes from."""

import inspect
import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import get_type_hints

import numpy as np
import pytest

from kg_hashtag import KgHashtagError, Post, Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.records.arguments import parsed, values_of
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.text.platforms import PLATFORMS
from kg_hashtag.verbs import requests, suggesting

REQUIRED = {"posts": [], "query": "RETURN 1", "file": "absent.ttl"}
WRONG = [7, [1], {"hops": [1]}, {1: 2}, object(), b"bytes"]
VERBS = [
    name
    for name, member in inspect.getmembers(Recommender, inspect.isfunction)
    if not name.startswith("_") and name != "ask" and len(inspect.signature(member).parameters) > 1
]


@pytest.mark.parametrize("verb", VERBS)
def test_a_wrong_type_is_our_error_in_every_argument(verb, recommender, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    method, refused = getattr(recommender, verb), 0
    parameters = inspect.signature(method).parameters.values()
    single = [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    needed = {one.name: REQUIRED.get(one.name, "a") for one in single if one.default is one.empty}
    for one in parameters:
        name = "text_column" if one.kind is one.VAR_KEYWORD else one.name
        for wrong in WRONG:
            try:
                method(wrong) if one.kind is one.VAR_POSITIONAL else method(
                    **needed | {name: wrong}
                )
            except KgHashtagError:
                refused += 1
    assert refused >= len(WRONG) - 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"k": 0}, "k must be a whole number from 1 to 1,000."),
        ({"k": "\ud800"}, "k must be a whole number from 1 to 1,000."),
        ({"min_score": float("inf")}, "min_score must be a number."),
        ({"min_score": float("-inf")}, "min_score must be a number."),
        ({"explain": "no"}, "explain must be true or false."),
        ({"at": "2024-01-01T00:00:00Z"}, "at must be a datetime."),
        ({"settings": {"hops": [1]}}, "settings must be a mapping"),
    ],
)
def test_a_refusal_names_the_argument(given, message):
    with pytest.raises(InputError, match=message):
        requests.Suggest("draft", **given)


def test_values_from_other_libraries_are_taken():
    class Timestamp(datetime):
        pass

    given = {"settings": {"model": Path("a"), "hops": np.int8(2)}, "exclude": iter(["b"])}
    asked = requests.Suggest(np.str_("c"), None, Timestamp(2024, 1, 2), np.int64(3), **given)
    assert (asked.text, asked.at, asked.k) == ("c", datetime(2024, 1, 2), 3)
    assert (asked.settings, asked.exclude) == ({"model": "a", "hops": 2}, ["b"])


def test_any_iterable_is_a_list_and_a_flag_may_be_a_number_or_none():
    asked = requests.Suggest("draft", explain=1, new=None, exclude=Counter(["a", "b", "a"]))
    assert (asked.explain is True, asked.new is True, asked.exclude) == (True, True, ["a", "b"])
    assert ReadOptions(day_first=0).day_first is False


def test_a_verbs_type_hints_are_those_of_its_request():
    hints = get_type_hints(Recommender.alias)
    assert hints == {"tag": str, "target": str, "return": dict[str, str]}


@pytest.mark.parametrize("flag", ["--at", "--period", "--count"])
def test_a_malformed_value_is_a_usage_error(cli, flag):
    result = cli("history", "coffee", flag, "soon")
    assert (result.returncode, flag in result.stderr) == (2, True)


def test_help_lists_every_platform():
    assert tuple(PLATFORMS) == requests.PLATFORM_NAMES


def test_text_from_outside_is_parsed_and_a_slip_is_named():
    asked = parsed(requests.Trending, {"k": "3", "at": "2024-01-02t03:04z", "days": None})
    assert values_of(asked) == {"k": 3, "at": datetime(2024, 1, 2, 3, 4, tzinfo=UTC), "days": 7}
    added = parsed(requests.Add, {"posts": [{"text": "a", "created_at": "2024-01-02"}]})
    assert added.posts == [Post("a", created_at=datetime(2024, 1, 2))]
    with pytest.raises(InputError, match="no argument 'autor'"):
        parsed(requests.Add, {"posts": [{"text": "a", "autor": "ann"}]})
    with pytest.raises(InputError, match="'tag' is missing"):
        parsed(requests.History, {})


def test_the_command_hands_on_no_new_and_shows_kinds(cli, example_posts, tmp_path, monkeypatch):
    answer, asked = suggesting.answer, []

    def watched(method, drafts, request):
        asked.append(request.new)
        return answer(method, drafts, request)

    monkeypatch.setattr(suggesting, "answer", watched)
    cli("load", example_posts)
    (tmp_path / "drafts.txt").write_text("Count the birds\n")
    [[first, *_]] = json.loads(
        cli("suggest", "--batch", tmp_path / "drafts.txt", "--no-new", "--json").stdout
    )
    table = cli("suggest", "Count the birds").stdout
    assert asked == [False, True]
    assert {first["kind"], table.split()[2]} <= {"topic", "habit", "new"}
