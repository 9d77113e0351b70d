"""The room left on a platform, which nothing that the page adds may pass."""

import pytest
from playwright.sync_api import expect

from kg_hashtag.text.platforms import PLATFORMS
from tests.page.using import button, completion, draft_of, field, settled, write


def filled(length):
    return "The trumpet concert ".ljust(length, ".")


@pytest.fixture
def on_x(visit, site):
    page = visit(f"{site}/?tag=jazz")
    field(page, "Platform").select_option("X")
    return page


def test_the_room_is_counted_as_each_platform_does(page):
    names = [platform.name for platform in PLATFORMS.values()]
    expect(field(page, "Platform").locator("option")).to_have_text(["any", *names])
    write(page, "猫 https://example.org/a/long/way/round #a #b")
    for platform, words in [
        ("X", "248 characters left on X"),
        ("Instagram", "2,156 characters left, 3 hashtags left on Instagram"),
        ("Threads", "456 characters left, 1 hashtag too many on Threads"),
    ]:
        field(page, "Platform").select_option(platform)
        expect(page.locator("#room")).to_have_text(words)
    expect(page.locator("#room.trouble")).to_be_visible()


@pytest.mark.parametrize(("length", "added"), [(273, " #Jazz "), (274, " #Jazz")])
def test_the_space_after_a_hashtag_is_added_only_if_it_fits(on_x, length, added):
    write(on_x, filled(length))
    button(on_x, "Add #Jazz").click()
    expect(draft_of(on_x)).to_have_value(filled(length) + added)
    expect(on_x.locator("#room")).to_have_text("0 characters left on X")


def test_line_breaks_at_the_end_count_and_stay(on_x):
    write(on_x, filled(273) + "\n\n")
    button(on_x, "Add #Jazz").click()
    expect(draft_of(on_x)).to_have_value(filled(273) + "\n\n#Jazz")

    write(on_x, filled(274) + "\n\n")
    expect(button(on_x, "Add #Jazz")).to_have_count(0)
    button(on_x, "Add to draft").click()
    expect(on_x.locator("#toast")).to_contain_text("#Jazz is 1 character too long for X.")
    expect(draft_of(on_x)).to_have_value(filled(274) + "\n\n")


def test_only_completions_that_fit_are_offered(on_x):
    write(on_x, filled(272) + " ")
    on_x.keyboard.type("#c")
    expect(completion(on_x, "Coffee")).to_be_visible()
    settled(on_x)
    expect(completion(on_x, "Cycling")).to_have_count(0)
    completion(on_x, "Coffee").click()
    expect(draft_of(on_x)).to_have_value(filled(272) + " #Coffee")


def test_instagram_gets_no_sixth_hashtag(visit, site, hand):
    page = visit(f"{site}/?tag=jazz", **hand.device)
    field(page, "Platform").select_option("Instagram")
    write(page, "The trumpet #a #b #c #d ")
    page.keyboard.type("#cof")
    expect(completion(page, "Coffee")).to_be_visible()
    page.keyboard.type("fee #cy")
    settled(page)
    expect(page.get_by_role("listbox")).to_be_hidden()

    write(page, "The trumpet #a #b #c #d #e")
    expect(page.locator("#suggestions > li")).to_have_count(0)
    hand(button(page, "Add to draft"))
    expect(page.locator("#toast")).to_contain_text("Instagram allows no more hashtags.")
    expect(draft_of(page)).to_have_value("The trumpet #a #b #c #d #e")
