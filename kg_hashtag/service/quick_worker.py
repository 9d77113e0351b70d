"""A process that answers plain requests, and nothing that could keep one of those waiting."""

import gc
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import msgspec

from kg_hashtag.errors import KgHashtagError
from kg_hashtag.methods.table import DEFAULT_METHOD
from kg_hashtag.recommender import Recommender
from kg_hashtag.records.arguments import parsed, values_of
from kg_hashtag.records.posts import Post
from kg_hashtag.records.suggestions import Suggestion
from kg_hashtag.service.quick_collections import QuickCollections
from kg_hashtag.service.quick_lane import KINDS, Addressed, Answers, Question
from kg_hashtag.service.warming import catch_up, warm_up
from kg_hashtag.service.workers import Pipe, work
from kg_hashtag.verbs.requests import Complete, Ranking, Suggest

MOST_HASHTAGS = 20
_BODY = msgspec.json.Decoder(dict[str, Any])


def answers(recommender: Recommender, questions: Sequence[Question]) -> list[bytes | None]:
    """Each in JSON. None leaves it to the general process, which also words every refusal."""
    found: dict[int, object] = {}
    alike: dict[str, dict[int, Suggest]] = defaultdict(dict)
    for number, (path, body) in enumerate(questions):
        with suppress(Exception):
            match request := parsed(KINDS[path], _BODY.decode(body)):
                case Complete() if request.k <= MOST_HASHTAGS:
                    found[number] = recommender.ask(request)
                case Suggest() if _is_plain(request):
                    alike[repr(values_of(request, Ranking))][number] = request
    for batch in alike.values():
        with suppress(Exception):
            found.update(zip(batch, _suggestions(recommender, [*batch.values()]), strict=True))
    return [msgspec.json.encode(found[at]) if at in found else None for at in range(len(questions))]


def answers_by_collection(
    own: Recommender, collections: QuickCollections, addressed: Sequence[Addressed]
) -> Answers:
    batches: dict[str | None, dict[int, Question]] = defaultdict(dict)
    for number, (name, question) in enumerate(addressed):
        batches[name][number] = question
    found: dict[int, bytes | None] = {}
    for name, batch in batches.items():
        with collections.use(name) if name else nullcontext(own) as recommender:
            if recommender:
                found.update(zip(batch, answers(recommender, [*batch.values()]), strict=True))
    return [found.get(number) for number in range(len(addressed))]


def _is_plain(asked: Suggest) -> bool:
    is_default = asked.method in (None, DEFAULT_METHOD) and {*(asked.settings or ())} <= {"effort"}
    return is_default and asked.k <= MOST_HASHTAGS


def _suggestions(recommender: Recommender, batch: list[Suggest]) -> list[list[Suggestion]]:
    """Drafts with the same options are answered together, which is much cheaper for each."""
    if len(batch) == 1:
        return [recommender.ask(batch[0])]
    drafts = [Post(one.text, one.author, one.at) for one in batch]
    return recommender.suggest_many(drafts, **values_of(batch[0], Ranking))


def _main(pipe: Pipe, folder: Path) -> None:
    with Recommender(folder) as recommender:
        if recommender.replica and recommender.own_corpus.store.writable:
            # The general process follows the writer, into a copy that all share.
            recommender.answer_from_last_sync()
        warm_up(recommender)
        collections = QuickCollections(folder)
        gc.freeze()
        pipe.send(None)
        while True:
            questions, recommender.recent_enough = pipe.receive()
            if not questions:
                with suppress(KgHashtagError):  # The next question will tell its caller.
                    catch_up(recommender)
            pipe.send(answers_by_collection(recommender, collections, questions))


if __name__ == "__main__":
    work(_main)
