"""After any deletions, edits, aliases and old posts, an index is like one built afresh."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest

from kg_hashtag import Post, Recommender
from kg_hashtag.errors import InputError
from kg_hashtag.index import changing, corpus, index_file
from kg_hashtag.index.index import AUTHOR_SHIFT
from kg_hashtag.index.postings import ALL
from kg_hashtag.index.terms import terms_of
from kg_hashtag.methods.table import METHODS
from kg_hashtag.numeric.hashing import letter_keys
from kg_hashtag.records.limits import UNLIMITED
from kg_hashtag.records.moments import to_moment
from kg_hashtag.records.posts import Deletion
from kg_hashtag.store import posts
from kg_hashtag.store.aliases import resolved_aliases
from kg_hashtag.store.posts import tagged_posts
from kg_hashtag.text.tokens import tokenise
from tests.store.loading import take
from tests.streams import START

SUBJECTS = {
    "Cats": "cat kitten fur purr whiskers",
    "Baking": "bread oven flour dough café cafe",
    "Jazz": "trumpet piano concert band night",
    "RainyDay": "rain storm umbrella cloud wind",
}
TAGS = [*SUBJECTS, "cats", "kitty", "Bread", "jazz_night", "Météo"]
OTHER_TOKENS = [
    "the",
    "the",
    "the",
    "of",
    "and",
    "a",
    "@ann",
    "@bob",
    "😢",
    "https://example.org/x",
    "東京",
    "2020",
]


class Archive:
    """Random changes to a data folder, with copies, equal times and words that occur once."""

    def __init__(self, seed):
        self.chance, self.posts, self.made = random.Random(seed), {}, 0

    def text(self):
        chance = self.chance
        if self.posts and chance.random() < 0.2:
            words = chance.choice(list(self.posts.values())).text.split()
            return " ".join([*words[chance.randrange(3) :], f"#{chance.choice(TAGS)}"])
        subject = chance.choice(list(SUBJECTS))
        words = chance.choices(SUBJECTS[subject].split(), k=chance.randrange(6))
        words += chance.choices(OTHER_TOKENS, k=chance.randrange(6))
        words += [f"rare{chance.randrange(400)}" for _ in range(chance.randrange(3))]
        tags = [subject, *chance.sample(TAGS, 2), f"Rare{chance.randrange(200)}"]
        words += [f"#{tag}" for tag in tags if chance.random() < 0.5]
        return " ".join(chance.sample(words, len(words))) or "nothing"

    def new_posts(self, count, *, old=False):
        for _ in range(count):
            self.made += 1
            hour = self.chance.randrange(-5, self.made) if old else self.made
            when = START + timedelta(hours=hour // 3 * 3) if self.chance.random() < 0.9 else None
            author = self.chance.choice([None, "ann", "bob", "cy", f"once{self.made}"])
            self.posts[str(self.made)] = post = Post(self.text(), author, when, str(self.made))
            yield post

    def change(self, recommender):
        chance = self.chance
        post = chance.choice(list(self.posts.values()))
        match chance.choice(["new", "old", "edit", "delete", "forget", "author", "alias"]):
            case "new" | "old" as age:
                recommender.add(self.new_posts(chance.randrange(1, 9), old=age == "old"))
            case "edit":
                self.posts[post.id] = edited = replace(post, text=self.text())
                recommender.add([edited])
            case "delete":
                take(recommender, "stream", Deletion(self.posts.pop(post.id).id))
            case "author" if post.author:
                recommender.forget(author=post.author)
                self.posts = {id: it for id, it in self.posts.items() if it.author != post.author}
            case "alias" if recommender.aliases() and chance.random() < 0.4:
                recommender.unalias(chance.choice(list(recommender.aliases())))
            case "alias":
                with suppress(InputError):  # A circle
                    recommender.alias(*chance.sample(TAGS, 2))
            case _:
                recommender.forget(post=self.posts.pop(post.id).id)


@pytest.fixture
def builds(monkeypatch):
    """Grows by one whenever an index is built afresh."""
    calls = []
    monkeypatch.setattr(changing, "ALWAYS_AFFORDABLE", UNLIMITED)
    monkeypatch.setattr(
        corpus, "build_index", lambda *given: calls.append(1) or changing.build_index(*given)
    )
    return calls


def contents(index, texts):
    """All that an index holds, by name and not by the numbers that its history gave the names."""
    tags, spellings, authors = index.tags.names, index.spellings.names, [*index.authors.names, None]
    columns = {name: column for name, column in vars(index).items() if hasattr(column, "values")}
    numbered = {"aliases", "post_author", "use_spelling", "tag_vectors"}
    pairs = zip(index.post_author.values[index.use_post.values], index.post_tags.items.values)  # noqa: B905
    terms = set(terms_of(tokenise(texts)).keys.tolist())
    assert set(index.term_posts.keys.values.tolist()) - {0} == terms
    return {
        "columns": {
            name: column.values.tolist()
            for name, column in columns.items()
            if name not in numbered and not name.startswith("spelling")
        },
        "words": index.post_words.rows.named(index.words.names),
        "vocabularies": [set(names.numbers) for names in (index.words, index.tags, index.authors)],
        "authors": [authors[author] for author in index.post_author.values],
        "tags": index.post_tags.rows.named(tags),
        "spellings": [
            (
                spellings[at],
                index.spelling_is_alias.values[at],
                index.spelling_shows_words.values[at],
            )
            for at in index.use_spelling.values
        ],
        "of tags": {
            key: [
                index.tag_vectors.values[tag].tolist(),
                index.tag_letters.rows.row(tag).tolist(),
                index.tag_uses.before(tag, ALL).tolist(),
            ]
            for key, tag in index.tags.numbers.items()
        },
        "of authors": {
            name: index.author_posts.before(author, ALL).tolist()
            for name, author in index.authors.numbers.items()
        },
        "of both": [
            index.author_tag_uses.before(int(author) << AUTHOR_SHIFT | int(tag), ALL).tolist()
            for author, tag in pairs
        ],
        "of parts": {
            key: index.part_uses.before(key, ALL).tolist() for key in index.part_uses.keys.values
        },
        "of terms": {key: index.term_posts.before(key, UNLIMITED).tolist() for key in terms},
    }


def assert_like_new(recommender):
    store = recommender.corpus.store
    texts = [text for batch in tagged_posts(store) for text in batch.texts]
    afresh = changing.build_index(tagged_posts(store), resolved_aliases(store))
    assert contents(recommender.corpus.refresh(), texts) == contents(afresh, texts)


@pytest.mark.parametrize("seed", range(3))
def test_it_holds_what_a_new_one_holds(recommender, builds, seed):
    archive = Archive(seed)
    recommender.add(archive.new_posts(700 if seed else 30))
    recommender.corpus.refresh()
    for _ in range(20):
        for _ in range(archive.chance.choice([1, 1, 4])):
            archive.change(recommender)
        assert_like_new(recommender)
    assert recommender.corpus.index.post_is_copy.values.any()
    assert len(builds) == 1


def answers(recommender, drafts):
    found = {
        method: recommender.suggest_many(drafts, 8, method=method, min_score=0, explain=True)
        for method in METHODS
    }
    assert all(map(any, found.values()))
    return found | {
        "low": recommender.suggest_many(drafts, settings={"effort": "low"}),
        "complete": [
            (one.tag, one.uses, round(one.score, 12))
            for prefix in ("", "r", "c")
            for one in recommender.complete(prefix, "my cat", "ann")
        ],
        "trending": recommender.trending(),
        "history": recommender.history("cats"),
        "related": recommender.related("jazz"),
        "stats": recommender.stats(),
    }


@pytest.mark.parametrize("reopened", [False, True])
def test_every_method_answers_as_from_a_new_one(builds, reopened, tmp_path):
    archive, recommender = Archive(f"answers {reopened}"), Recommender()
    recommender.add(archive.new_posts(300))
    end = START + timedelta(days=20)
    drafts = [
        Post(archive.text().replace("#", ""), author, when)
        for author in ("ann", "once7", None)
        for when in (START + timedelta(days=5), end)
    ]
    answers(recommender, drafts)
    for _ in range(3):
        for _ in range(12):
            archive.change(recommender)
            recommender.corpus.refresh()
            if reopened:
                recommender.close()
                recommender = Recommender()
        assert len(builds) == 1
        found = answers(recommender, drafts)
        with recommender.corpus.store.reading() as sql, closing(copy_in(tmp_path)) as copy:
            sql.backup(copy)
        with Recommender(tmp_path / "copy") as afresh:
            assert found == answers(afresh, drafts)
        assert builds.pop() == builds[0]
    recommender.close()


def copy_in(tmp_path):
    shutil.rmtree(tmp_path / "copy", ignore_errors=True)
    (tmp_path / "copy").mkdir()
    return sqlite3.connect(tmp_path / "copy" / "store.sqlite")


SECRET = Post(
    "Zyxwv caféine the @qwertz https://hush.example #HushPlan #hushplan #cats",
    "whisperer",
    START + timedelta(hours=100, microseconds=7_654_321),
    "secret",
)


def traces():
    """The secret's own tokens in every form that the index gives them."""
    own = ["zyxwv", "caféine", "qwertz", "hush.example", "hushplan", "HushPlan", "whisperer"]
    tokens = tokenise(["Zyxwv caféine @qwertz https://hush.example #HushPlan", "hush plan"])
    keys = np.concatenate([terms_of(tokens).keys, letter_keys(tokens.letters)])
    moment = np.int64(to_moment(SECRET.created_at))
    forms = [word.encode(code) for word in own for code in ("utf-8", "utf-32-le")]
    return [*forms, *(key.tobytes() for key in keys), moment.tobytes()]


@pytest.mark.parametrize("by_another_process", [False, True])
def test_forget_keeps_the_saved_index_and_no_trace_in_it(builds, by_another_process):
    with Recommender() as recommender:
        recommender.add([*Archive(0).new_posts(300), SECRET])
        recommender.corpus.refresh()
        recommender.corpus.save()
        file = recommender.corpus.folder / "index.bin"
        assert sum(trace in file.read_bytes() for trace in traces()) >= 20
        with Recommender() as other:
            (other if by_another_process else recommender).forget(post="secret")
            assert [trace for trace in traces() if trace in file.read_bytes()] == []
        assert_like_new(recommender)
    with Recommender() as recommender:
        assert_like_new(recommender)
    assert len(builds) == 1


def test_deletions_in_a_row_remove_the_file_which_returns_after_a_rest(builds, monkeypatch):
    monkeypatch.setattr(index_file, "SLOW_SECONDS", -1)
    monkeypatch.setattr(index_file, "REST", 1e6)
    with Recommender() as recommender:
        recommender.add(Post(f"post {number} #tag", id=str(number)) for number in range(3_000))
        recommender.corpus.refresh()
        file = recommender.corpus.folder / "index.bin"
        recommender.forget(post="7")
        assert file.exists()
        recommender.forget(post="8")
        assert not file.exists()
        recommender.corpus._file._timer.function()
        with Recommender() as other:
            assert len(other.corpus.refresh()) == 2_998
    assert len(builds) == 1


def test_an_index_that_another_process_saved_is_taken_up(recommender, builds):
    archive = Archive(0)
    recommender.add(archive.new_posts(50))
    recommender.corpus.refresh()
    with Recommender() as other:
        other.add(archive.new_posts(100))
        other.corpus.refresh()
    assert not recommender.corpus.refresh().post_row.room.flags.owndata, "it is mapped"
    assert_like_new(recommender)


def test_a_change_to_most_posts_builds_a_new_index(recommender, builds, monkeypatch):
    monkeypatch.setattr(changing, "ALWAYS_AFFORDABLE", 0)
    archive = Archive(0)
    recommender.add(archive.new_posts(400))
    recommender.corpus.refresh()
    recommender.forget(author="ann")
    assert_like_new(recommender)
    recommender.add(archive.new_posts(100, old=True))
    assert_like_new(recommender)
    assert len(builds) == 3


def test_posts_that_come_in_several_batches_keep_their_order(recommender, builds, monkeypatch):
    monkeypatch.setattr(posts, "BATCH_SIZE", 7)
    archive = Archive(0)
    for old in (False, True):
        recommender.add(archive.new_posts(60, old=old))
        assert_like_new(recommender)
    recommender.alias("cats", "jazz")
    assert_like_new(recommender)
    assert len(builds) == 1


def test_the_topics_of_imported_knowledge_outlast_an_erasure(recommender):
    recommender.add(Archive(0).new_posts(30))
    recommender.corpus.refresh()
    for kind in ("topics", "vectors"):
        recommender.corpus.cached(kind, (), lambda: {"made": 1})
    recommender.forget(author="ann")
    assert [file.name[:7] for file in recommender.corpus.folder.glob("cache/*")] == ["topics."]


IN_PLAIN_PYTHON = """
import sys
from kg_hashtag import Recommender
from kg_hashtag.numeric import jobs
from tests.index.test_changes import Archive, assert_like_new

jobs.LOADING_SECONDS = jobs.LONGEST_IN_PYTHON = 1e9
archive = Archive(1)
with Recommender() as recommender:
    recommender.add(archive.new_posts(400))
    for _ in range(25):
        recommender.corpus.refresh()
        archive.change(recommender)
    recommender.suggest("My kitten", explain=True)
    with jobs.Job(1):
        assert_like_new(recommender)
assert "numba" not in sys.modules
"""


def test_a_small_archive_is_changed_without_machine_code():
    environment = os.environ | {"KG_HASHTAG_ALWAYS_COMPILE": ""}
    command = [sys.executable, "-W", "error", "-c", IN_PLAIN_PYTHON]
    subprocess.run(command, env=environment, cwd=Path(__file__).parents[2], check=True)
