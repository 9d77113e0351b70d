"""WordNet's database files, in the format of wndb(5).

With nltk's reader an import took twice as long, and needed a copy of the files on its data path.
The tests use that reader as an oracle.
"""

import re
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from kg_hashtag.errors import InputError
from kg_hashtag.knowledge.parsed import Parsed, ParsedConcept, Sense
from kg_hashtag.knowledge.table import (
    ADJECTIVE,
    ADVERB,
    IS_A,
    NAME,
    NOUN,
    PART_OF,
    SIMILAR,
    STARTER_RANK,
    VERB,
)
from kg_hashtag.knowledge.words import lemmas_of
from kg_hashtag.text.tokens import tokenise

NOUN_PREFERENCE = 3
"""Posts are tagged for the things they name, so a noun sense counts this many times its uses."""
_KINDS = {"n": NOUN, "v": VERB, "a": ADJECTIVE, "s": ADJECTIVE, "r": ADVERB}
_PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
_POINTERS = {"@": IS_A, "@i": IS_A, "#p": PART_OF, "&": SIMILAR, "^": SIMILAR}
_EXAMPLE = re.compile(r'"([^"]*)"')

Address = tuple[int, str]
"""A synset's kind, and its offset in the file of that kind."""


class _Synset(NamedTuple):
    offset: str
    part_of_speech: str
    words: list[str]
    pointers: list[tuple[str, Address]]
    gloss: str

    @property
    def address(self) -> Address:
        return _KINDS[self.part_of_speech], self.offset


def parse_wordnet(folder: Path) -> Parsed:
    try:
        return _parse(folder)
    except FileNotFoundError as error:
        raise InputError(
            f"{folder} is not a WordNet folder: it has no {Path(error.filename).name}."
            " Give nltk's corpora/wordnet, unzipped."
        ) from error
    except (OSError, ValueError, LookupError) as error:
        raise InputError(f"The WordNet in {folder} is damaged: {error!r}.") from error


def _parse(folder: Path) -> Parsed:
    lines = [line for part in _PARTS_OF_SPEECH for line in _lines(folder / f"data.{part}")]
    notice = "".join(line for line in lines if line.startswith(" "))
    version = re.findall(r"Word[nN]et ([\d.+]+) Copyright", notice)[0].replace(".", "")
    synsets = [_synset(line) for line in lines if not line.startswith(" ")]
    numbers = {synset.address: number for number, synset in enumerate(synsets)}
    senses, glosses = _senses(folder, synsets), tokenise([s.gloss for s in synsets]).words()
    concepts, links = [], []
    for number, (offset, part_of_speech, words, pointers, _) in enumerate(synsets):
        iri = f"http://wordnet-rdf.princeton.edu/wn{version}/{offset}-{part_of_speech}"
        kind = NAME if "@i" in dict(pointers) else _KINDS[part_of_speech]
        label = words[0].replace("_", " ")
        concepts.append(ParsedConcept(iri, label, kind, senses[number], glosses[number]))
        links += [(number, _POINTERS[symbol], numbers[target]) for symbol, target in pointers]
    irregular = [
        (form, base)
        for part in _PARTS_OF_SPEECH
        for form, *bases in map(str.split, _lines(folder / f"{part}.exc"))
        for base in bases
        if form.isalpha() and base.isalpha() and form != base
    ]
    return Parsed(concepts, links, irregular)


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def _synset(line: str) -> _Synset:
    columns, _, gloss = line.partition("|")
    offset, _, part_of_speech, word_count, *rest = columns.split()
    end = 2 * int(word_count, 16)
    # An adjective may carry its place in a sentence: `galore(ip)`.
    words = [word.partition("(")[0] for word in rest[:end:2]]
    fields = (rest[end + 1 + 4 * at :][:4] for at in range(int(rest[end])))
    pointers = [
        (symbol, (_KINDS[target_part], target))
        for symbol, target, target_part, between_words in fields
        if symbol in _POINTERS and between_words == "0000"
    ]
    gloss = " ".join([_EXAMPLE.sub("", gloss), *_EXAMPLE.findall(gloss)])
    return _Synset(offset, part_of_speech, words, pointers, gloss)


def _senses(folder: Path, synsets: list[_Synset]) -> list[list[Sense]]:
    """Rank each word's senses across parts of speech, keeping WordNet's order within each."""
    listed = {}
    for line in _lines(folder / "index.sense"):
        key, offset, number, tagged = line.split()
        spelling, _, code = key.partition("%")
        listed[spelling, _KINDS["nvars"[int(code[0]) - 1]], offset] = int(number), int(tagged)
    written = [(at, word) for at, synset in enumerate(synsets) for word in synset.words]
    forms = lemmas_of([word for _, word in written])

    groups = defaultdict(list)
    for form, (at, word) in zip(forms, written, strict=True):
        spelling, (kind, offset) = word.lower(), synsets[at].address
        position, count = listed[spelling, kind, offset]
        groups[form, spelling != form, spelling, kind].append((position, count, at))
    choices = defaultdict(list)
    for (form, respelled, _, kind), group in groups.items():
        group.sort()
        falling = accumulate((uses for _, uses, _ in group), min)
        for (position, uses, at), bound in zip(group, falling, strict=True):
            weight = bound * (NOUN_PREFERENCE if kind == NOUN else 1)
            choices[form].append((respelled, -weight, kind, position, at, uses))
    ranked = {
        (form, at): Sense(form, min(rank, STARTER_RANK - 1), uses)
        for form, found in choices.items()
        for rank, (*_, at, uses) in enumerate(sorted(found), start=1)
    }
    senses: list[list[Sense]] = [[] for _ in synsets]
    for form, at in dict.fromkeys(zip(forms, (at for at, _ in written), strict=True)):
        if form:
            senses[at].append(ranked[form, at])
    return senses
