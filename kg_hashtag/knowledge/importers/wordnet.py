"""WordNet's database files, read through nltk."""

import shutil
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError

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
_FILES = ["lexnames", "cntlist.rev", "index.sense"] + [
    name for part in _PARTS_OF_SPEECH for name in (f"index.{part}", f"data.{part}", f"{part}.exc")
]


class _Reader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """nltk would look for a second WordNet here, to map other languages onto this one."""


@contextmanager
def opened(folder: Path) -> Iterator[Any]:
    """nltk's reader for a folder of database files."""
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise InputError(
            f"{folder} is not a WordNet folder: it has no {missing[0]}."
            " Give nltk's corpora/wordnet, unzipped."
        )
    # nltk reads only from its data path, and refuses the hard links that conda installs.
    with TemporaryDirectory() as copy, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name in _FILES:
            shutil.copyfile(folder / name, Path(copy, name))
        nltk.data.path.append(copy)
        try:
            yield _Reader(copy, None)
        finally:
            nltk.data.path.remove(copy)


def iri_of(synset: Any, version: str = "3.0") -> str:
    name = f"{synset.offset():08}-{synset.pos()}"
    return f"http://wordnet-rdf.princeton.edu/wn{version.replace('.', '')}/{name}"


def parse_wordnet(folder: Path) -> Parsed:
    with opened(folder) as reader:
        try:
            return _parse(reader, folder)
        except (WordNetError, ValueError, LookupError, AttributeError, StopIteration) as error:
            raise InputError(f"The WordNet in {folder} is damaged: {error!r}.") from error


def _parse(reader: Any, folder: Path) -> Parsed:
    synsets = [synset for part in "nvar" for synset in reader.all_synsets(part)]
    numbers = {synset.name(): number for number, synset in enumerate(synsets)}
    senses, version = _senses(folder, synsets), reader.get_version()
    glosses = tokenise([" ".join([s.definition(), *s.examples()]) for s in synsets]).words()
    concepts, links = [], []
    for number, synset in enumerate(synsets):
        label = synset.lemma_names()[0].replace("_", " ")
        kind = NAME if synset.instance_hypernyms() else _KINDS[synset.pos()]
        concepts.append(
            ParsedConcept(iri_of(synset, version), label, kind, senses[number], glosses[number])
        )
        for relation, targets in (
            (IS_A, synset.hypernyms() + synset.instance_hypernyms()),
            (PART_OF, synset.part_holonyms()),
            (SIMILAR, synset.similar_tos() + synset.also_sees()),
        ):
            links += [(number, relation, numbers[target.name()]) for target in targets]
    irregular = [
        (form, base)
        for part in _PARTS_OF_SPEECH
        for line in (folder / f"{part}.exc").read_text(encoding="utf-8").splitlines()
        for form, *bases in [line.split()]
        for base in bases
        if form.isalpha() and base.isalpha() and form != base
    ]
    return Parsed(concepts, links, irregular)


def _senses(folder: Path, synsets: list[Any]) -> list[list[Sense]]:
    """Rank each word's senses across parts of speech, keeping WordNet's order within each."""
    listed = {}
    for line in (folder / "index.sense").read_text(encoding="utf-8").splitlines():
        key, offset, number, tagged = line.split()
        spelling, _, code = key.partition("%")
        listed[spelling, _KINDS["nvars"[int(code[0]) - 1]], int(offset)] = int(number), int(tagged)
    written = [(at, lemma) for at, synset in enumerate(synsets) for lemma in synset.lemmas()]
    forms = lemmas_of([lemma.name() for _, lemma in written])

    groups = defaultdict(list)
    for form, (at, lemma) in zip(forms, written, strict=True):
        spelling, kind = lemma.name().lower(), _KINDS[synsets[at].pos()]
        position, count = listed[spelling, kind, synsets[at].offset()]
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
