"""No route lets one collection's token reach another collection, or the data folder's own posts.

The routes are read from the app, so a new one is covered without a line here.
"""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import MISSING
from typing import NamedTuple

import pytest
from starlette.routing import Mount

from kg_hashtag import Client, Post, Recommender
from kg_hashtag.records.arguments import arguments_of
from kg_hashtag.service.app import create_app
from kg_hashtag.service.guard import Access
from kg_hashtag.service.queues import Readers
from kg_hashtag.service.routes import all_routes
from kg_hashtag.service.service import Service
from tests.service.test_other_users import as_root, asked_by_stranger

SECRET = "a-secret-of-enough-length"
OWNERS = {"alice": "alicemark", "bobname": "bobmark", "carolname": "carolmark", None: "rootmark"}
"""Each with a word that marks its posts, authors, files, blocks and aliases. Carol has no token."""
STATIC = {"/", "/openapi.json", "/page/main.js"}
DRAFT = "Sourdough loaf"
SAMPLES = {
    "text": DRAFT,
    "prefix": "",
    "tag": "Shared",
    "target": "Other",
    "tags": ["Spam"],
    "posts": [{"text": f"{DRAFT} #Planted"}],
    "explain": True,
    "min_score": 0,
}


class Ask(NamedTuple):
    method: str
    path: str
    options: dict

    def __call__(self, http, prefix, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return http.request(self.method, prefix + self.path, headers=headers, **self.options)


def arguments_for(kind, **known):
    """What a request needs, and all that makes its answer say more."""
    known = SAMPLES | known
    wanted = arguments_of(kind).items()
    return {
        name: known.get(name, "sourdough.txt")
        for name, one in wanted
        if name in known or one.default is MISSING
    }


def every_route(recommender):
    """Questions first, so that no write has spoiled their answers."""
    app = create_app(Service(recommender, Access(1), Readers()))
    declared, asks = {(route.method, route.path): route for route in all_routes()}, []
    for mounted in app.routes:
        if isinstance(mounted, Mount):
            asks.append(Ask("GET", f"{mounted.path}/main.js", {}))
            continue
        for method in sorted(mounted.methods - {"HEAD"}):
            route, options = declared.get((method, mounted.path)), {}
            if route and route.body:
                named = {"name": "bobname"} if route.is_at_root else {}
                options = {"json": arguments_for(route.body, **named)}
            elif route:
                options = {"params": arguments_for(route.query)}
                options |= {"content": f"{DRAFT} #Planted\n"} if method == "POST" else {}
            asks.append(Ask(method, mounted.path, options))
    return sorted(asks, key=lambda ask: ask.method)


def state_of(home, name):
    with Recommender(home, collection=name) as opened:
        return opened.stats(), opened.collections()


def marks_in(answer):
    said = f"{answer.headers.multi_items()} {answer.text}".lower()
    return {word for word in (*OWNERS.values(), "bobname", "carolname") if word in said}


def mark_all(recommender, tmp_path):
    """Fill each, and give the tokens."""
    for name, mark in OWNERS.items():
        file = tmp_path / f"{mark}.jsonl"
        texts = [f"{DRAFT} {mark} {number} #Shared #{mark}" for number in range(5)]
        file.write_text("\n".join(json.dumps({"text": text, "author": mark}) for text in texts))
        with Recommender(collection=name) as opened:
            opened.load(file)
            opened.block(f"{mark}blocked")
            opened.alias(f"{mark}typo", mark)
    return {name: recommender.issue_token(name) for name in ("alice", "bobname")}


@pytest.fixture
def tokens(recommender, tmp_path, _synced_folder):
    """`_synced_folder` compiles what a request would otherwise wait for."""
    return mark_all(recommender, tmp_path)


@pytest.fixture(params=[SECRET, None], ids=["with a token", "without"])
def secret(request):
    """The service's own."""
    return request.param


@pytest.fixture
def url(serve, recommender, secret, tokens):
    return serve(recommender, token=secret)


def check_that_a_token_reaches_no_other(http, recommender, token):
    others = [name for name in OWNERS if name != "alice"]
    before, asks = [state_of(recommender.home, name) for name in others], every_route(recommender)
    assert {"/metrics", "/v1/collections", "/v1/export", "/v1/load", *STATIC} <= {
        ask.path for ask in asks
    }
    for ask in asks:
        answers = [ask(http, f"/c/{name}", token) for name in ("bobname", "carolname", "absent")]
        if ask.path in STATIC:
            texts = [one.text.replace(one.url.path.split("/")[2], "NAME") for one in answers]
            assert len(set(texts)) == 1, ask
        else:
            # The same words each time, so that a refusal tells nothing of what there is.
            assert {(one.status_code, one.text) for one in answers} == {(401, answers[0].text)}, ask
            assert not marks_in(answers[0]), ask
        at_root = ask(http, "", token)
        assert at_root.status_code == (200 if ask.path in (*STATIC, "/health") else 401), ask
        assert not marks_in(at_root), ask
        for detour in (
            "/%2e%2e/bobname",
            "/%2e%2e/%2e%2e",
            "/c/bobname",
            "/page/%2e%2e/%2e%2e/bobname",
            "%2f%2e%2e%2fbobname",
        ):
            answer = ask(http, f"/c/alice{detour}", token)
            assert answer.status_code in (404, 405) or answer.is_redirect, (detour, ask)
            assert not answer.is_redirect or answer.next_request.url.path.startswith("/c/alice/")

    telling, root_only = set(), {route.path for route in all_routes() if route.is_at_root}
    for ask in asks:
        own = ask(http, "/c/alice", token)
        assert own.status_code in ([404] if ask.path in root_only else [200, 422]), (ask, own.text)
        assert marks_in(own) <= {"alicemark"}, ask
        assert str(recommender.home) not in own.text, ask
        telling |= {ask.path} if marks_in(own) else set()
    # So these would have shown another's marks too.
    assert telling >= {
        f"/v1/{verb}" for verb in ("suggest", "export", "stats", "neighbours", "blocks")
    }
    assert [state_of(recommender.home, name) for name in others] == before


def test_no_route_lets_one_collections_token_reach_another(http, recommender, tokens):
    check_that_a_token_reaches_no_other(http, recommender, tokens["alice"])


def test_a_collection_with_a_token_opens_to_no_request_without_one(http, recommender, secret):
    for ask in every_route(recommender):
        for token in (None, "a-wrong-token-of-some-length", "kgc_"):
            assert ask(http, "/c/alice", token).status_code == (200 if ask.path in STATIC else 401)
    assert http.get("/c/carolname/v1/stats").status_code == (401 if secret else 200)


def test_the_services_token_opens_all(serve, recommender, tokens):
    url = serve(recommender, token=SECRET)
    for name, mark in OWNERS.items():
        with Client(url, collection=name, token=SECRET) as client:
            assert client.blocks() == [f"{mark}blocked"]


def test_a_token_ends_when_it_is_replaced_or_revoked_or_its_collection_removed(url, http, secret):
    def status(token):
        return Ask("POST", "/v1/block", {"json": {"tags": ["a"]}})(
            http, "/c/new", token
        ).status_code

    with Client(url, token=secret) as owner:
        first, second = owner.issue_token("new"), owner.issue_token("new")
        assert (status(first), status(second)) == (401, 200)
        assert (owner.revoke_token("new"), owner.revoke_token("new")) == (True, False)
        assert status(second) == 401
        assert status(third := owner.issue_token("new")) == 200
        owner.remove_collection("new")
        assert status(third) == 401
        assert "new" not in [one.name for one in owner.collections()]


def test_a_slow_body_does_not_outlive_its_token(http, recommender, tokens):
    has_begun, may_end = threading.Event(), threading.Event()

    def pieces():
        yield b'{"text": '
        has_begun.set()
        may_end.wait()
        yield b'"Sourdough loaf"}'

    headers = {"Authorization": f"Bearer {tokens['alice']}", "Content-Type": "application/json"}
    with ThreadPoolExecutor(1) as thread:
        asking = thread.submit(http.post, "/c/alice/v1/suggest", content=pieces(), headers=headers)
        has_begun.wait()
        http.get("/health")  # The service has taken the headers by now.
        recommender.remove_collection("alice")
        with Recommender(collection="alice") as another:
            another.add([Post("Sourdough loaf #Anothers")])
        may_end.set()
        assert asking.result().status_code == 401


@as_root
def test_another_user_needs_a_token_and_learns_no_names(url, tokens):
    header = f"Authorization: Bearer {tokens['alice']}"
    assert asked_by_stranger(url, "GET /c/alice/v1/stats", header=header)[0] == 200
    for name in ("alice", "carolname", "absent"):
        assert asked_by_stranger(url, f"GET /c/{name}/v1/stats")[0] == 401
