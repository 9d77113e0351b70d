"""The page in real browsers: every test that takes `visit` runs in Chromium and in Firefox."""

import os
import shutil
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from kg_hashtag import Post, Recommender
from tests.engagement.test_performance import account
from tests.page.using import HANDS, LONG_TAG, PHONE, settled
from tests.service import conftest as service

_synced_folder, loaded, posts = service._synced_folder, service.loaded, service.posts
serve, url = service.serve, service.url

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
BROWSERS = {
    "chromium": (["chromium", "chromium-browser", "google-chrome"], {"args": QUIET}),
    # This channel drives a stock Firefox, by WebDriver BiDi.
    "firefox": (["firefox-esr", "firefox"], {"channel": "moz-firefox"}),
}
PATIENCE_MS = 90_000
"""Only a failing test waits this long."""

expect.set_options(timeout=PATIENCE_MS)


def lacking(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="package", params=BROWSERS)
def browser(request, playwright):
    programs, options = BROWSERS[request.param]
    if not (path := next(filter(None, map(shutil.which, programs)), None)):
        lacking(f"{programs[0]} is not on PATH")
    with playwright[request.param].launch(executable_path=path, **options) as launched:
        try:
            launched.new_context().close()
        except Error as error:
            lacking(f"this Playwright cannot drive {path}; see pyproject.toml: {error.message}")
        yield launched


@pytest.fixture(scope="package")
def site(_synced_folder, tmp_path_factory):
    """The address of one service for all tests that change nothing. Others take `url`."""
    folder = shutil.copytree(_synced_folder, tmp_path_factory.mktemp("site") / "home")
    texts = [
        "A lens for the town #StreetPhotography",
        "Painted a mural #Art",
        "A rocket to the moon #Artemis",
        "かわいい猫です #ねこ",
        f"Cleaning the river bank #{LONG_TAG}",
    ]
    with pytest.MonkeyPatch.context() as patch, ExitStack() as running:
        patch.delenv("NEO4J_URI", raising=False)
        with Recommender(folder) as recommender:
            recommender.add(account())
            recommender.add(
                Post(f"{text} {year}", "dan", datetime(year, 5, 9, tzinfo=UTC))
                for text in texts
                for year in (2021, 2022, 2023)
            )
            recommender.sync_graph()
        address = running.enter_context(service.served(folder))
        patch.undo()
        yield address


@pytest.fixture
def page(visit, site):
    return visit(site)


@pytest.fixture
def phone(browser):
    """The arguments of `visit` for a screen of 375 pixels that is touched."""
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot send touches to a stock Firefox")
    return {**PHONE, "has_touch": True, "is_mobile": True}


@pytest.fixture(params=HANDS)
def hand(request, browser):
    """`hand(control)` uses it by mouse, keyboard or touch, on `visit(..., **hand.device)`."""
    use = partial(HANDS[request.param])
    use.name = request.param
    use.device = request.getfixturevalue("phone") if request.param == "touch" else {}
    return use


@pytest.fixture
def visit(browser):
    """Open the page. A script error, a policy breach or an outside request fails the test."""
    pages, faults = [], []

    def open_page(address, **device):
        origin = "/".join(address.split("/")[:3])
        own = (f"{origin}/", f"blob:{origin}/")
        pages.append(page := browser.new_context(**device).new_page())
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.goto(address)
        settled(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert faults == []
