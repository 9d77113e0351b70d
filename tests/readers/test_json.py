import json
import tracemalloc
from datetime import UTC, datetime

import msgspec
import pytest

from benchmarks.exports import json_lines
from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.readers import json_values, read
from kg_hashtag.records.posts import Skipped

ITEMS = [
    {"id": "7", "text": "Crêpes #Brunch", "author": "ann", "created_at": "2024-03-05T09:15:00Z"},
    {"text": "Frogs #Pond"},
]
POSTS = [
    Post("Crêpes #Brunch", "ann", datetime(2024, 3, 5, 9, 15, tzinfo=UTC), "7"),
    Post("Frogs #Pond"),
]
RENAMED = [
    {"ID": 7, "Content": "Crêpes #Brunch", "user": {"username": "ann"}, "timestamp": 1709630100},
    {"Content": "Frogs #Pond", "user": None, "timestamp": float("nan")},
]
AS_SAVED = {
    "lines": json_lines(ITEMS),
    "blank lines and CRLF": b"\r\n" + json_lines(ITEMS).replace(b"\n", b"\r\n \r\n"),
    "byte-order mark": json_lines(ITEMS).decode().encode("utf-8-sig"),
    "utf-16": json.dumps(ITEMS, ensure_ascii=False, indent=1).encode("utf-16"),
    "commas after lines": json_lines(ITEMS).replace(b"\n", b",\n"),
    "array": json.dumps(ITEMS),
    "indented array": json.dumps(ITEMS, indent=2),
    "array with an item to a line": "[\n" + ",\n".join(map(json.dumps, ITEMS)) + "\n]",
    "indented objects in a row": "\n".join(json.dumps(item, indent=2) for item in ITEMS),
    "envelope": json.dumps({"message": "ok", "data": {"posts": ITEMS}}, indent=2),
    "pages": json_lines({"posts": [item]} for item in ITEMS),
    "other names": json_lines(RENAMED),
    "other names in an array": json.dumps(RENAMED, indent=1),
}


@pytest.mark.parametrize("way", AS_SAVED)
def test_json_as_programs_write_it_gives_the_clean_result(records, way):
    assert records(AS_SAVED[way]) == POSTS


@pytest.mark.parametrize("indent", [None, 1])
def test_a_long_document_is_read_to_its_end(posts, indent):
    many = [{"text": f"Post {number}", "likes": float("nan")} for number in range(20_000)]
    found = posts(json.dumps({"data": {"page": {"posts": many}}, "next": None}, indent=indent))
    assert [post.text for post in found] == [one["text"] for one in many]


def test_a_large_document_is_not_held_in_memory(saved, monkeypatch):
    monkeypatch.setattr(json_values, "_MAX_BYTES_IN_MEMORY", 2**20)
    many = [{"text": f"Post {number}", "more": "x" * 10_000} for number in range(3000)]
    file = saved(json.dumps({"posts": many}, indent=1))
    tracemalloc.start()
    try:
        found = [post.text for post in read(file)]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert found == [one["text"] for one in many]
    assert peak < file.stat().st_size / 2


def test_a_line_that_is_no_page_like_the_others_is_reported(records):
    *found, odd = records(json_lines([{"posts": ITEMS}, [1]]))
    assert (found, odd.reason, odd.line) == (POSTS, "bad record", 2)


def test_lists_that_are_alike_are_offered_as_choices(records):
    content = json.dumps({"ann": ITEMS, "bob": ITEMS[::-1], "colours": ["red"]})
    with pytest.raises(InputError, match=r"'ann.text' \(such as 'Crê.* or 'bob.text' .*'\*.text'"):
        records(content)
    assert records(content, text_column="bob.text") == POSTS[::-1]
    *posts, colour = records(content, text_column="*.text")
    assert (posts, colour.reason) == (POSTS + POSTS[::-1], "bad record")


def test_all_lists_at_once_are_still_judged_one_by_one(records):
    users = [{"username": "ann", "protected": True}]
    content = json.dumps({"may": ITEMS, "private": ITEMS[1:], "users": users})
    assert records(content, text_column="*.text") == [
        Skipped("followers only"),
        POSTS[1],
        Skipped("not public"),
    ]


def test_posts_listed_by_their_ids(records):
    content = json.dumps({"7": ITEMS[0], "8": ITEMS[0]}, indent=1)
    with pytest.raises(InputError, match=r"'\*.text' for all"):
        records(content)
    assert records(content, text_column="*.text") == [POSTS[0]] * 2


@pytest.mark.parametrize("other", ["comments", "drafts", "faq"])
def test_a_list_beside_the_posts_is_counted(records, other):
    content = json.dumps({other: ITEMS, "posts": ITEMS})
    assert records(content) == [*POSTS, *[Skipped("in another list")] * 2]


MENU = {"options": {"menu": [{"text": "Hide posts like this", "id": "hide"}]}}


def test_a_scrapers_wrapping_is_looked_into_and_its_menus_are_not_posts(posts):
    inner = {"body": {"text": "Frogs #Pond"}, "created": 1709630100, "stats": {"likeCount": "1.2K"}}
    content = json_lines([{"collected": 1, "result": inner | MENU}] * 2)
    assert posts(content) == [Post("Frogs #Pond", created_at=POSTS[0].created_at, likes=1200)] * 2


def test_the_date_may_be_inside_or_beside_the_object_with_the_text(posts):
    date = {"date": "2024-03-05T09:15:00Z"}
    for item in ({"post": {"text": "One"} | date}, {"post": {"text": "One"}} | date):
        assert posts(json_lines([item] * 2)) == [Post("One", created_at=POSTS[0].created_at)] * 2


def test_a_text_that_may_be_a_menus_is_not_guessed(posts):
    content = json_lines([{"data": {"words": {"en": "Frogs"}, "by": ["ann"]} | MENU}] * 2)
    with pytest.raises(InputError, match=r"--text-column 'data.options.menu.text' .such as 'Hide"):
        posts(content)
    named = {"text_column": "data.words.en", "author_column": "data.by.*"}
    assert posts(content, **named) == [Post("Frogs", "ann")] * 2


def test_an_account_around_its_posts_is_their_author_and_no_post(posts):
    account = {"username": "ann", "description": "I dig #Ponds", "created_at": "2020-01-01"}
    listed = [{"description": "Frogs #Pond", "numberLikes": 4}]
    for content in (account | {"posts": listed}, {"user": account, "posts": listed}):
        assert posts(json.dumps(content)) == [Post("Frogs #Pond", "ann", likes=4)]


def test_a_description_is_a_post_before_its_comments_are(posts):
    item = {"description": "Frogs #Pond", "likes": 4, "comments": ITEMS}
    assert posts(json_lines([item] * 2)) == [Post("Frogs #Pond", likes=4)] * 2


@pytest.mark.parametrize(
    "page",
    [
        {"feed": []},
        {"meta": {"result_count": 0}},
        {"orderedItems": []},
        {"message": "ok", "data": []},
    ],
)
def test_an_empty_page_is_valid(records, page):
    assert records(json.dumps(page)) == records(json.dumps(page), format="bluesky") == []


@pytest.mark.parametrize("value", [{"words": "A #b", "items": []}, [{"words": "A", "items": []}]])
def test_an_empty_list_in_a_record_makes_no_empty_page(records, value):
    with pytest.raises(InputError, match="--text-column"):
        records(json.dumps(value))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (
            '<p>Dug &amp; <a href="/t/Pond">#<span>Pond</span></a></p><p>Done</p>',
            "Dug & #Pond\n\nDone",
        ),
        ('Dug <a href="/t/Pond">#Pond</a>', "Dug #Pond"),
        ("Dug<br />#Pond", "Dug\n#Pond"),
        ("<div>Dug<style>a {color: #ffaa00}</style></div><div>#Pond</div>", "Dug\n#Pond"),
        ("Use <br> or `<br>`, never <p></p> #html", None),
        ("<3 a < b && c > d #maths", None),
    ],
)
def test_html_in_a_text_field_becomes_text_and_text_about_html_stays(posts, text, plain):
    for item in ({"text": text}, {"content": text}, {"content": {"rendered": text}}):
        assert posts(json.dumps([item])) == [Post(plain or text)]
    assert posts(msgspec.json.encode(Post(text, tags=()))) == [Post(text, tags=())]


def test_a_list_of_strings_and_an_empty_list(records):
    assert records('["One #a", "Two #b"]') == [Post("One #a"), Post("Two #b")]
    assert records("[]") == []


def test_bad_lines_are_reported_and_the_rest_kept(records):
    lines = [b'ut": 1}', b'{"text": "a"}', b"[1]", b'{"text": {}}', b'{"text": "\xe9"}', b'{"te']
    found = records(b"\n".join(lines))
    assert found.pop(1) == Post("a")
    assert [one.line for one in found] == [1, 3, 4, 5, 6]
    assert "--encoding" in found[3].detail
    assert "not valid JSON" in found[4].detail


def test_a_bad_item_of_an_array_is_reported_by_its_number(records):
    _, bad = records(json.dumps([{"text": "a"}, {"text": "b", "date": "soon"}], indent=1))
    assert bad.detail.startswith("record 2: 'soon' is not a date")


def test_a_broken_document_is_refused_with_its_line(records):
    with pytest.raises(InputError, match="line 3: not valid JSON"):
        records('[\n{"text": "a"},\n{"text" "b"}\n]')
    with pytest.raises(InputError, match="not valid JSON: it begins with '// mine'"):
        records('// mine\n[\n {\n "text": "a"}]', "posts.json")


def test_half_an_emoji_costs_no_post(posts):
    assert posts('{"text": "Cut \\ud83d #a"}') == [Post("Cut ? #a")]


def test_fields_can_be_named(posts):
    content = '{"words": "One", "text": "other", "by": "ann"}'
    assert posts(content, text_column="words", author_column="by") == [Post("One", "ann")]
    with pytest.raises(InputError, match=r"--text-column.*'words'"):
        posts('{"words": "One"}')


def test_the_fields_of_a_post_come_back_exactly(posts):
    when = datetime(2024, 3, 5, 9, 15, 0, 7, tzinfo=UTC)
    written = [
        Post("RT @ann: no tag by the platform's word #a", tags=()),
        Post(" '=#clean-up ", "null", when, "1.0", ("clean-up", "two words", "🌱"), when),
        Post("", id="-", tags=()),
    ]
    assert posts(b"\n".join(map(msgspec.json.encode, written))) == written


@pytest.mark.parametrize(
    ("text", "listed", "tags"),
    [
        ("No tag typed", ["frogs", "#Pond"], ("frogs", "Pond")),
        ("Join the #clean-up", ["clean-up"], ("clean-up",)),
        ("#Clean streets: #Clean-Up", ["clean-up"], ("Clean", "Clean-Up")),
        ("Dug #Pond", ["pond", "frogs"], ("Pond", "frogs")),
        ("Dug #Pond", ["spring campaign", {"id": 1}], None),
        ("Dug #Pond", [], None),
    ],
)
def test_a_list_of_tags_hides_none_in_the_text(posts, text, listed, tags):
    assert posts(json.dumps({"text": text, "tags": listed}))[0].tags == tags


def test_fields_that_mark_a_post_as_private_or_reposted_are_honoured(records):
    marks = [{"visibility": "private"}, {"visibility": "direct"}, {"is_retweet": True}]
    assert records(
        json_lines({"text": "a"} | mark for mark in [*marks, {"is_retweet": False}])
    ) == [
        Skipped("followers only"),
        Skipped("direct message"),
        Skipped("repost"),
        Post("a"),
    ]
