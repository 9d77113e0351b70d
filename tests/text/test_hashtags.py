import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from kg_hashtag.records.limits import MAX_TAG_CHARACTERS
from kg_hashtag.text.hashtags import extract, extract_many, key_of, parts_of, without_hashtags

seeded = settings(derandomize=True, deadline=None, max_examples=300)
TRICKY = "#＃@&;:/.-_ \n\0wabİıß1２\u0301\ufe0f\u20e3\u200c東タก🙂🇫\ud83d"
texts = st.text(st.sampled_from(TRICKY) | st.characters(), max_size=40)


def test_the_conformance_suite_of_x(shared):
    suite = yaml.safe_load((shared / "formats/twitter-text/extract.yml").read_text("utf-8"))
    cases = [case for name, group in suite["tests"].items() if "hashtag" in name for case in group]
    assert len(cases) == 76
    for case in cases:
        expected = [tag if isinstance(tag, str) else tag["hashtag"] for tag in case["expected"]]
        assert extract(case["text"]) == expected, case["description"]


def test_the_cases_modelled_on_bug_reports(shared):
    lines = (shared / "formats/extraction_cases.jsonl").read_text("utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    assert extract_many([case["text"] for case in cases]) == [case["tags"] for case in cases]


def test_hashtags_run_together_are_split_although_x_finds_none_there():
    assert extract("#tea#toast") == ["tea", "toast"]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("(#one), #two's and #3rd, not #4", ["one", "two", "3rd"]),
        ("written in C# or F#sharp", []),
        ("example.org/page/#top www.example.org/#top HTTPS://example.org/?a=#b", []),
        ("fish &amp;#chips &#x41; &#65;", ["chips"]),
        ("＃全角　#ภาษาไทย #हिन्दी", ["全角", "ภาษาไทย", "हिन्दी"]),
        ("🎉#party❤️#love", ["party", "love"]),
        ("#" + "a" * (MAX_TAG_CHARACTERS + 1), []),
    ],
)
def test_extraction(text, tags):
    assert extract(text) == tags


@pytest.mark.parametrize(
    "spellings",
    [
        ["Straße", "STRASSE", "#strasse"],
        ["İzmir", "İZMİR", "izmir"],
        ["café", "cafe\u0301", "CAFÉ"],
        ["ＡＢＣ", "𝗔𝗕𝗖", "abc"],
        ["ΟΔΟΣ", "οδος"],
    ],
)
def test_spellings_of_one_hashtag_share_a_key(spellings):
    assert len(set(map(key_of, spellings))) == 1


@pytest.mark.parametrize(("one", "other"), [("schön", "schon"), ("ไม่", "ไม้"), ("a_b", "ab")])
def test_different_words_keep_different_keys(one, other):
    assert key_of(one) != key_of(other)


def test_capitals_digits_and_underscores_show_the_parts():
    assert parts_of("UNClimate2030_now") == ["UN", "Climate", "2030", "now"]


def test_a_draft_has_no_hashtags_or_links():
    text = "Our #BirdCount starts https://example.org/a#b at dawn #Birding"
    assert without_hashtags(text) == "Our starts at dawn"
    assert without_hashtags(text, keep_words=True) == "Our Bird Count starts at dawn"


@seeded
@given(st.lists(texts, max_size=4))
def test_a_text_gives_the_same_hashtags_alone_as_in_a_batch(batch):
    assert extract_many(batch) == [extract(text) for text in batch]


@seeded
@given(texts)
def test_an_extracted_hashtag_is_found_again_on_its_own(text):
    for tag in extract(text):
        assert extract(f"#{tag}") == [tag]


@seeded
@given(texts)
def test_no_hashtag_leaks_into_a_draft(text):
    assert extract(without_hashtags(text)) == []


@seeded
@given(texts)
def test_a_key_is_its_own_key(text):
    for tag in extract(text):
        assert key_of(key_of(tag)) == key_of(tag)
