from datetime import UTC, datetime

import pytest

from benchmarks.exports import zipped
from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.records.posts import Skipped

BODY = """\
# Moths

The lamp drew **six** [kinds](https://example.org/#list). #MothNight `#code`

```css
body { color: #ffaa00; }
```
%% #unshown %%<!-- #unshown -->
"""
TEXT = "Moths\n\nThe lamp drew six kinds. #MothNight"
POST = Post(TEXT, "Ann", datetime(2024, 3, 14, tzinfo=UTC), tags=("MothNight", "no", "NightLife"))
ABOUT = "title: Moths\ndate: 2024-03-14\nauthor: Ann\n"
FRONT_MATTER = {
    "inline list": f"---\n{ABOUT}tags: [no, night life]\n---\n",
    "block list": f"---\n{ABOUT}tags:\n  - #no\ncategories:\n  - night-life\n...\n",
    "commas": f"---\n{ABOUT}published: true\ntags: no, night life\n---\n",
    "signs": f"---\n{ABOUT}draft: false\ntags: #no #NightLife\n---\n",
    "TOML": '+++\ndate = 2024-03-14\nauthors = ["Ann"]\n'
    '[taxonomies]\ntags = ["no", "night life"]\n+++\n',
}


@pytest.mark.parametrize("way", FRONT_MATTER)
def test_a_note_is_one_post(records, way):
    note = FRONT_MATTER[way] + BODY
    assert records(note, "moths.md") == [POST]
    assert records(note.replace("\n", "\r\n").encode("utf-16"), "moths.md") == [POST]


def test_a_note_is_known_by_its_front_matter_or_its_name(records):
    assert records(FRONT_MATTER["inline list"] + BODY) == [POST]
    assert records(BODY, "2024-03-14-moths.md") == [Post(TEXT, created_at=POST.created_at)]
    assert len(records("One #a\nTwo #b\n", "lines.md", format="text")) == 2


@pytest.mark.parametrize(
    "mark", ["draft: true", "published: false", "publish: no", "status: draft", "password: x"]
)
def test_an_unpublished_note_stays_out(records, mark):
    assert records(f"---\n{mark}\n---\n{BODY}", "moths.md") == [Skipped("not public")]


def test_a_folder_of_notes(records):
    notes = {"README.md": "a", "_drafts/a.md": "a", "a.md": "---\ntags: [a\n---\n", "b.md": "Two"}
    *skipped, post = records(zipped(notes))
    reasons = ["other file", "file in a private folder", "file without posts"]
    assert ([one.reason for one in skipped], post) == (reasons, Post("Two"))
    assert "a.md cannot be read" in skipped[2].detail


def test_front_matter_cannot_multiply(records):
    with pytest.raises(InputError, match="alias"):
        records("---\na: &a [x, x]\ntags: [*a, *a]\n---\nOne", "a.md")
