"""Posts and their authors as nodes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from kg_hashtag.graph.concept_nodes import ConceptNodes
from kg_hashtag.graph.delta import TIMES, Column, Edges, Nodes, column
from kg_hashtag.graph.digests import Comparison, Digests, Part, hashes_of, part_of
from kg_hashtag.graph.holdings import LONGEST_NAME
from kg_hashtag.graph.snapshot import Snapshot
from kg_hashtag.index.meanings import Meanings
from kg_hashtag.knowledge.mentions import Denoted
from kg_hashtag.numeric.arrays import Rows, offsets_of
from kg_hashtag.store.mirroring import PostRow
from kg_hashtag.store.versions import author_key
from kg_hashtag.text.folding import fold

TEXTS_AT_ONCE = 100_000


def post_nodes(
    posts: Sequence[PostRow],
    compared: Comparison,
    uses: Edges,
    concepts: ConceptNodes,
    revision: int,
    with_text: bool,
) -> Nodes:
    """The parts of a post's digest are its properties, WROTE and USES, and MENTIONS."""
    columns = dict(zip(PostRow._fields, _transposed(posts), strict=True))
    mentions = _mentions(concepts.meanings, columns["text"].tolist())
    if not with_text:
        columns["text"] = np.full(len(posts), None)
    columns["tags"][columns["tags"] == ""] = None
    columns["has_platform_id"] = columns["has_platform_id"].astype(np.bool_)
    parts = [
        Part(hashes_of(zip(*(values.tolist() for values in columns.values()), strict=True))),
        part_of([_wrote(columns["author"].tolist()), uses]),
        part_of([concepts.link("MENTIONS", "weight", mentions, len(posts))]),
    ]
    columns |= {name: _iso_times(columns[name]) for name in TIMES}
    columns["revision"] = np.full(len(posts), revision)
    return compared.differing("Post", columns, parts)[0]


def uses_of(
    posts: Sequence[PostRow], snapshot: Snapshot, aliases: Mapping[str, str], newest: int
) -> Edges:
    """A post dated after the `newest` that counts has no USES until it is due."""

    @cache
    def number_of(spelling: str) -> int:
        key = fold(spelling)
        return snapshot.key_numbers.get(aliases.get(key, key), -1)

    used = [
        set(map(number_of, post.tags.split("\n"))) if post.moment <= newest else ()
        for post in posts
    ]
    numbers = np.array([number for row in used for number in row], np.int32)
    rows = Rows(offsets_of(map(len, used)), numbers).where(numbers >= 0)
    return Edges("USES", "Hashtag", column(snapshot.keys), rows)


def author_nodes(
    spellings: Iterable[str | None], held: Digests, is_everyone: bool
) -> tuple[Nodes, Digests, list[str]]:
    """Those to write, the digests of all, and those to remove. The first spelling is the name."""
    names: dict[str, str | None] = {} if is_everyone else dict.fromkeys(held.names)
    for spelling in dict.fromkeys(spellings):
        if key := _key_of(spelling):
            names.setdefault(key, spelling)
    compared, written = held.compared_with(list(names)), column(list(names.values()))
    hashes = np.where(compared.is_new | is_everyone, hashes_of(written), compared.held[:, 0])
    return *compared.differing("Author", {"name": written}, [Part(hashes)]), compared.others


def _key_of(author: str | None) -> str:
    """Empty for an author who has no node."""
    return key if len(key := author_key(author)) <= LONGEST_NAME else ""


def _wrote(authors: Sequence[str | None]) -> Edges:
    number_of = {author: number for number, author in enumerate(dict.fromkeys(authors))}
    keys = column(list(map(_key_of, number_of)))
    numbers = np.fromiter(map(number_of.__getitem__, authors), np.int32, len(authors))
    rows = Rows(np.arange(len(authors) + 1), numbers).where((keys != "")[numbers])
    return Edges("WROTE", "Author", keys, rows)


def _mentions(meanings: Meanings, texts: Sequence[str]) -> Denoted:
    batches = []
    for start in range(0, max(len(texts), 1), TEXTS_AT_ONCE):
        found = meanings.of_texts(texts[start : start + TEXTS_AT_ONCE])
        batches.append(found._replace(owners=found.owners + start))
    return Denoted(*map(np.concatenate, zip(*batches, strict=True)))


def _transposed(posts: Sequence[PostRow]) -> list[Column]:
    return [column([post[at] for post in posts]) for at in range(len(PostRow._fields))]


def _iso_times(moments: Column) -> Column:
    times, is_known = moments.copy(), np.array([one is not None for one in moments], np.bool_)
    times[is_known] = np.datetime_as_string(moments[is_known].astype(np.int64).view("M8[us]"))
    return times
