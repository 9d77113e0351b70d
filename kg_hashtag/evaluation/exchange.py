"""Measuring a system that lives elsewhere: queries go out as files, and predictions come back."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from kg_hashtag.disk.opening import file_at, opened
from kg_hashtag.errors import InputError
from kg_hashtag.evaluation.metrics import Answer, Run
from kg_hashtag.evaluation.protocols import Query, queries_of
from kg_hashtag.evaluation.testbed import Testbed
from kg_hashtag.records.evaluation import Plan, Protocol
from kg_hashtag.text.hashtags import key_of

QUERIES_FILE = "queries.jsonl"


@dataclass
class Prediction:
    """A line of a predictions file."""

    query: str
    tags: list[str]
    """Best first, with or without `#`."""
    scores: list[float] | None = None


def query_name(query: Query, plan: Plan) -> str:
    """The protocol is part of it, so that predictions are never scored under another."""
    return f"{plan.protocol or Protocol.LIVE}-{query.number}"


def write_queries(testbed: Testbed, plan: Plan, folder: Path) -> int:
    """Write the queries, and the files of posts that they may learn from. Returns how many."""
    if folder.is_dir() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Name a new folder for the queries.")
    lines: list[dict[str, object]] = []
    for number, asked in enumerate(testbed.rounds(plan), start=1):
        name = f"posts-{number}.jsonl"
        write_lines(folder / name, testbed.known_posts(asked, plan)[: asked.horizons.max()])
        queries = queries_of(testbed.corpus, asked, plan)
        lines += [
            {
                "query": query_name(query, plan),
                "text": query.draft.text,
                "author": query.draft.author,
                "created_at": query.draft.created_at,
                "posts": name,
                "horizon": horizon,
            }
            for query, horizon in zip(queries, asked.horizons.tolist(), strict=True)
        ]
    write_lines(folder / QUERIES_FILE, lines)
    return len(lines)


def write_lines(file: Path, records: Iterable[object]) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(msgspec.json.Encoder().encode_lines(records))
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from error


def read_predictions(testbed: Testbed, plan: Plan, file: Path) -> Run:
    """Every query must be answered once, if only with an empty list."""
    names = [query_name(query, plan) for query in testbed.queries(plan)]
    answers = _answers_in(file)
    remedy = "Score with the options that wrote the queries"
    if unknown := answers.keys() - names:
        raise InputError(f"{file} answers {min(unknown)!r}, which is not asked. {remedy}.")
    if missing := [name for name in names if name not in answers]:
        raise InputError(
            f"{file} leaves out {len(missing):,} of {len(names):,} queries, such as"
            f' {missing[0]!r}. {remedy}, and write "tags": [] for no answer.'
        )
    return Run(file.stem, [answers[name] for name in names])


def _answers_in(file: Path) -> dict[str, Answer]:
    with opened(file_at(file, str(file))) as content:
        lines = list(content.lines())
    answers: dict[str, Answer] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            found = msgspec.json.decode(line, type=Prediction)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(
                f'{file}, line {number}: {error}. Each line must be {{"query": …, "tags": […]}}.'
            ) from error
        if found.query in answers:
            raise InputError(f"{file}, line {number}: {found.query!r} is answered twice. Keep one.")
        keys = list(dict.fromkeys(map(key_of, found.tags)))
        answers[found.query] = Answer(keys, found.scores[0] if found.scores else None)
    return answers
