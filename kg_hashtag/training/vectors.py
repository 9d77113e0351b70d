"""Make the shipped word vectors: `python -m kg_hashtag.training.vectors POSTS... --output FILE`.

This is distillation. Each word starts as a sentence model's vector of the word alone or, if it is
rare, of the word with its concept's definition. Ridge regression then moves the words so that their
sum points where the model puts each whole text:

    minimise  Σ_text |Σ_word u_word / length_text - model(text)|² + λ |u - start|²

So a vector's length comes to say how much its word tells of a text's subject.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy.sparse import csr_array

from kg_hashtag.knowledge.embeddings import save_embeddings
from kg_hashtag.knowledge.reading import read_tokens
from kg_hashtag.knowledge.sentences import SentenceModel
from kg_hashtag.knowledge.sources import Knowledge, built_in
from kg_hashtag.knowledge.table import FROM_STARTER, IS_A, NAME, PART_OF
from kg_hashtag.knowledge.words import ENGLISH_STOP_WORDS, JOINER, spaced
from kg_hashtag.numeric.arrays import Floats
from kg_hashtag.numeric.byte_vectors import DIMENSIONS
from kg_hashtag.readers import read
from kg_hashtag.records.posts import Post
from kg_hashtag.records.reading import ReadOptions
from kg_hashtag.text.folding import bare_letters
from kg_hashtag.text.hashtags import without_hashtags
from kg_hashtag.text.scanner import EMOJI, WORD
from kg_hashtag.text.tokens import tokenise

TEACHER, TEACHER_FILE = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"
LEAST_TEXTS = 3
"""A word that no ontology knows must be in this many texts, which also keeps private names out."""
DEFINITION_WORDS = 14
COMMON_SHARE = 0.003
"""A word in this share of the texts starts at half the length of a rare one (Arora's SIF)."""
RIDGE, ROUNDS, STEPS = 1.0, 3, 10


def main(
    files: Annotated[list[Path], typer.Argument(help="Posts on many subjects.")],
    output: Annotated[Path, typer.Option(help="Where to write the vectors.")],
) -> None:
    """Distil word vectors from a sentence model."""
    words, bases, vectors = distil(files, SentenceModel(TEACHER, TEACHER_FILE))
    save_embeddings(output, words, bases, vectors)
    typer.echo(f"{len(words):,} words: {output}")


def distil(files: Sequence[Path], teacher: SentenceModel) -> tuple[list[str], list[str], Floats]:
    """Words, their dictionary forms and their vectors."""
    knowledge = built_in()
    posts = _english_posts(files, knowledge)
    texts = _words_of(posts)
    words = _vocabulary(texts, knowledge)
    prompts = [_prompt(word, knowledge, teacher) for word in words]
    definitions = list(dict.fromkeys(prompt for prompt in prompts if ":" in prompt))
    names = list(dict.fromkeys(prompt for prompt in prompts if ":" not in prompt))

    # Each kind of text has an offset of its own, which says nothing of its subject.
    of_posts, of_definitions, of_names = (
        vectors - vectors.mean(axis=0)
        for vectors in map(teacher.embed, (posts, definitions, names))
    )
    spread = sum(vectors.T @ vectors / len(vectors) for vectors in (of_posts, of_definitions))
    axes = np.linalg.eigh(spread)[1][:, : -DIMENSIONS - 1 : -1]
    targets = _unit(np.concatenate((of_posts, of_definitions, of_names)) @ axes)

    place = {prompt: at for at, prompt in enumerate([*definitions, *names], len(posts))}
    shares = _incidence(texts, words).mean(axis=0)
    lengths = (COMMON_SHARE / (COMMON_SHARE + shares))[:, None]
    start = targets[[place[prompt] for prompt in prompts]] * lengths
    holds = _incidence(texts + _words_of(definitions), words)
    vectors = _fitted(holds, targets[: holds.shape[0]], start.astype(np.float32))
    return words, [knowledge.lexicon.lemma(word) for word in words], vectors


def _english_posts(files: Sequence[Path], knowledge: Knowledge) -> list[str]:
    records = (record for file in files for record in read(file, ReadOptions(), name=str(file)))
    texts = (
        without_hashtags(one.text, keep_words=True) for one in records if isinstance(one, Post)
    )
    distinct = list(dict.fromkeys(texts))
    reading = read_tokens(knowledge.lexicon, tokenise(distinct))
    is_usable = reading.english & (np.diff(reading.rows.offsets) >= 2)
    return [distinct[at] for at in is_usable.nonzero()[0].tolist()]


def _words_of(texts: Sequence[str]) -> list[list[str]]:
    tokens = tokenise(texts)
    kept = tokens.rows.where(np.isin(tokens.kinds, (WORD, EMOJI))[tokens.rows.values])
    return kept.named(list(map(bare_letters, tokens.folded)))


def _vocabulary(texts: list[list[str]], knowledge: Knowledge) -> list[str]:
    """The commonest first. Of WordNet's rarest words, the names and Latin genera are left out."""
    table = knowledge.table
    counts = Counter(word for text in texts for word in set(text))
    counts.update(table.words[word] for word in table.glosses.values.tolist())
    labels = table.labels
    for concept, word in zip(
        table.senses.concepts.tolist(), table.senses.words.tolist(), strict=True
    ):
        is_ordinary = table.kinds[concept] != NAME and labels[concept].islower()
        counts[table.words[word]] += LEAST_TEXTS if is_ordinary else 1
    starter = table.senses.words[table.senses.origins == FROM_STARTER].tolist()
    for lemma in chain((table.words[word] for word in starter), *knowledge.cues.values()):
        counts.update(dict.fromkeys(bare_letters(spaced(lemma)).split(), LEAST_TEXTS))
    return [
        word
        for word, count in counts.most_common()
        if count >= LEAST_TEXTS
        and JOINER not in word
        and (_is_english_word(word) or _is_emoji(word))
    ]


def _is_english_word(word: str) -> bool:
    return word.isascii() and word.isalnum() and not word.isdigit()


def _is_emoji(word: str) -> bool:
    return len(word) == 1 and unicodedata.category(word) == "So"


def _prompt(word: str, knowledge: Knowledge, teacher: SentenceModel) -> str:
    """What the teacher is asked. It would read a word that it must cut up by its spelling."""
    if _is_emoji(word):
        return unicodedata.name(word).lower()
    lexicon = knowledge.lexicon
    lemma = lexicon.lemma(word)
    if word in ENGLISH_STOP_WORDS or lemma not in lexicon:
        return word
    for form in (word, lemma):
        if len(teacher.tokens(form)) == 3:
            return form
    concept = lexicon.first_sense(lemma)
    definition = lexicon.gloss(concept)[:DEFINITION_WORDS]
    # The starter vocabulary has no definitions, and says only what a thing is a kind or part of.
    for relation in (IS_A, PART_OF):
        definition = definition or [
            *map(knowledge.label, knowledge.topics.related(concept, relation))
        ]
    return f"{lemma}: {' '.join(definition)}" if definition else word


def _incidence(texts: list[list[str]], words: list[str]) -> csr_array:
    """A row for each text, with a one for each word that it holds."""
    number_of = {word: number for number, word in enumerate(words)}
    rows = [sorted({number_of[word] for word in text if word in number_of}) for text in texts]
    columns = [number for row in rows for number in row]
    offsets = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(len(columns), np.float32), columns, offsets), (len(rows), len(words)))


def _fitted(holds: csr_array, targets: Floats, start: Floats) -> Floats:
    """Preconditioned conjugate gradients, with the texts' lengths measured anew in each round."""
    vectors = start.copy()
    for _ in range(ROUNDS):
        sums = holds @ vectors
        scaled = csr_array(holds / np.linalg.norm(sums, axis=1, keepdims=True).clip(0.5))
        diagonal = scaled.power(2).sum(axis=0)[:, None] + RIDGE
        residual = scaled.T @ (targets - scaled @ vectors) + RIDGE * (start - vectors)
        direction = residual / diagonal
        for _ in range(STEPS):
            progress = np.vdot(residual, residual / diagonal)
            change = scaled.T @ (scaled @ direction) + RIDGE * direction
            step = progress / np.vdot(direction, change)
            vectors += step * direction
            residual -= step * change
            direction *= np.vdot(residual, residual / diagonal) / progress
            direction += residual / diagonal
    return vectors


def _unit(vectors: Floats) -> Floats:
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)).astype(np.float32)


if __name__ == "__main__":
    typer.run(main)
