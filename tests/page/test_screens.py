"""Every view on a wide and a narrow screen: accessible, within the screen, and with whole words."""

import pytest
from playwright.sync_api import expect

from tests.page.using import (
    LONG_TAG,
    PHONE,
    assert_accessible,
    button,
    completion,
    field,
    settled,
    write,
)

BROKEN_TAGS = """() => [...document.querySelectorAll(".tag")].filter((tag) => {
    const letters = document.createRange();
    letters.selectNodeContents(tag);
    return new Set([...letters.getClientRects()].map(({ top }) => top)).size > 1;
}).map((tag) => tag.textContent)"""
SCREENS = {"wide": {}, "narrow": PHONE, "dark": {"color_scheme": "dark"}}


def assert_sound(page):
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate(BROKEN_TAGS) == []


@pytest.mark.parametrize("screen", SCREENS)
def test_every_view(visit, site, screen):
    page = visit(f"{site}/?tag={LONG_TAG}", **SCREENS[screen])
    if screen == "dark" and not page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches"):
        pytest.skip("Playwright cannot give a stock Firefox the dark theme")
    page.get_by_text("More options").click()
    field(page, "Platform").select_option("Mastodon")
    write(page, f"Cleaning the river bank {'o' * 200} ")
    expect(button(page, f"Add #{LONG_TAG}")).to_be_visible()
    assert_sound(page)
    page.keyboard.type("#")
    expect(completion(page, LONG_TAG)).to_be_visible()
    page.keyboard.press("ArrowDown")
    assert_sound(page)
    for view in ("Hashtags", "Files", "Calendar"):
        page.get_by_role("link", name=view).click()
        assert_sound(page)


@pytest.mark.parametrize("view", ["write", "hashtags"])
def test_an_empty_folder(visit, serve, recommender, view):
    page = visit(f"{serve(recommender)}/?view={view}", **PHONE)
    expect(page.get_by_text("Drop an export of your posts here")).to_be_visible()
    expect(page.locator(".trouble")).to_have_count(0)
    assert_sound(page)


@pytest.mark.parametrize(
    "text",
    ["Hashtag at the far right ", "A line\n" * 40, "صباح الخير "],
    ids=["right", "low", "rtl"],
)
def test_completions_open_on_a_narrow_screen(visit, site, text):
    page = visit(site, **PHONE)
    write(page, text)
    page.keyboard.type("#")
    settled(page)
    expect(page.get_by_role("listbox")).to_be_in_viewport(ratio=0.99)
