import asyncio
import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from kg_hashtag import AsyncClient, Client, Post, Recommender
from kg_hashtag.service import server, warming
from kg_hashtag.service.guard import Access

FIRST_DAY = datetime(2024, 3, 1, 9, tzinfo=UTC)
TOPICS = [
    ("ann", "Fresh espresso beans roasted this morning, batch {} #Coffee #Roasting"),
    ("bob", "Rode my bicycle over the mountain pass, day {} #Cycling"),
    ("cat", "Practised scales on the trumpet for the concert, hour {} #Jazz #Trumpet"),
]


@pytest.fixture(scope="session")
def posts():
    return [
        Post(text.format(day), author, FIRST_DAY + timedelta(days=day), f"{author}-{day}")
        for day in range(12)
        for author, text in TOPICS
    ]


@pytest.fixture(scope="session")
def _synced_folder(tmp_path_factory, posts):
    folder = tmp_path_factory.mktemp("synced")
    with pytest.MonkeyPatch.context() as patch, Recommender(folder) as recommender:
        patch.delenv("NEO4J_URI", raising=False)
        recommender.add(posts)
        recommender.sync_graph()
        warming.warm_up(recommender)
    return folder


@pytest.fixture
def loaded(_synced_folder, tmp_path):
    """A recommender that holds `posts`, with its graph in step."""
    with Recommender(shutil.copytree(_synced_folder, tmp_path / "loaded")) as recommender:
        yield recommender


@contextmanager
def served(folder, max_upload_bytes=2**20, port=0, **access):
    """The address of a service on loopback, which runs until the block ends."""
    access = Access(max_upload_bytes, **access)
    with server.listen("127.0.0.1", port, access) as listener, Recommender(folder) as own:
        running = server.in_one_process(own, access)
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        try:
            yield server.address_of(listener)
        finally:
            running.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    """Serve a recommender on a free loopback port, until the test ends: `url = serve(loaded)`."""
    with ExitStack() as running:
        yield lambda recommender, *given, **named: running.enter_context(
            served(recommender.corpus.folder, *given, **named)
        )


@pytest.fixture
def url(serve, loaded):
    return serve(loaded)


@pytest.fixture
def client(url):
    with Client(url) as opened:
        yield opened


class Awaited:
    def __init__(self, client, runner):
        self._client, self._runner = client, runner

    def __getattr__(self, verb):
        method = getattr(self._client, verb)
        return lambda *given, **named: self._runner.run(method(*given, **named))


@pytest.fixture(params=["Recommender", "Client", "AsyncClient"])
def verbs(request, loaded):
    """The library and each client in turn, over the same posts."""
    if request.param == "Recommender":
        yield loaded
    elif request.param == "Client":
        yield request.getfixturevalue("client")
    else:
        with asyncio.Runner() as runner:
            awaited = Awaited(AsyncClient(request.getfixturevalue("url")), runner)
            yield awaited
            awaited.close()


@pytest.fixture
def http(url):
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as opened:
        yield opened


@pytest.fixture
def own_socket():
    """Bound to a free loopback port, and not yet listening."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound
