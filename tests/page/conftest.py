"""The page in real browsers: every test that takes `visit` runs in Chromium and in Firefox."""

import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.service.conftest import _synced_folder, loaded, posts, serve, url  # noqa: F401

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


@pytest.fixture
def visit(browser):
    """Open the page. A script error, a policy breach or an outside request fails the test."""
    pages, faults = [], []

    def open_page(address, **device):
        site = "/".join(address.split("/")[:3])
        own = (f"{site}/", f"blob:{site}/")
        pages.append(page := browser.new_context(**device).new_page())
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert faults == []
