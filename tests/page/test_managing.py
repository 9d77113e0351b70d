"""The list of hashtags; blocking and merging, and undoing either."""

import pytest
from playwright.sync_api import expect

from kg_hashtag import Client, Post
from tests.page.using import assert_accessible, button, field, settled, write


def listed(page):
    return page.get_by_role("region", name="Your hashtags")


def test_hashtags_are_listed_with_trend_and_performance(visit, site):
    with Client(site) as client:
        [herons] = client.hashtags(containing="herons")
    page = visit(f"{site}/?view=hashtags")
    expect(listed(page).get_by_role("row", name="#Herons").get_by_role("cell")).to_contain_text(
        [f"{herons.uses} uses", herons.trend, f"{herons.performance.beats:.0%} better"]
    )
    page.get_by_role("searchbox", name="Find").fill("#AR")
    field(page, "Order").select_option("by name")
    expect(listed(page).get_by_role("rowheader")).to_contain_text(["#Art", "#Artemis", "#Inter"])
    expect(listed(page).get_by_role("rowheader")).to_have_count(3)
    page.get_by_role("searchbox", name="Find").fill("zzz")
    expect(listed(page)).to_contain_text("No hashtag of yours has those letters.")


def test_a_long_list_grows_on_request(visit, serve, recommender):
    recommender.add(Post(f"Day {day} #Day{day}") for day in range(40))
    page = visit(f"{serve(recommender)}/?view=hashtags")
    expect(listed(page).get_by_role("rowheader")).to_have_count(25)
    button(page, "Show more").click()
    expect(listed(page).get_by_role("rowheader")).to_have_count(40)
    expect(button(page, "Show more")).to_be_hidden()


def test_performance_is_a_table_with_drawn_intervals(visit, site):
    with Client(site) as client:
        best = client.performance().hashtags[0]
    page = visit(f"{site}/?view=hashtags")
    card = page.get_by_role("region", name="Performance")
    expect(card.get_by_role("rowheader")).to_have_text(["#Herons", "#Tea", "#Taxes"])
    expect(card.get_by_role("row", name="#Herons").get_by_role("cell")).to_have_text(
        [str(best.posts), f"{best.beats:.0%}", f"{best.low:.0%} to {best.high:.0%}", "better"]
    )
    expect(card).to_contain_text("association, not cause")
    dot = "cell => parseFloat(getComputedStyle(cell, '::after').left) / cell.offsetWidth"
    assert card.locator(".interval").first.evaluate(dot) == pytest.approx(best.beats, abs=0.02)

    button(card, "Explore #Taxes").press("Enter")
    expect(page.locator("#tag-title")).to_have_text("#Taxes")
    card.get_by_role("combobox").select_option("reposts")
    expect(card).to_contain_text("No post has a date and known reposts.")
    expect(card.get_by_role("table")).to_be_hidden()


def test_blocking_and_unblocking_can_be_undone(visit, url, loaded, hand):
    page = visit(url, **hand.device)
    write(page, "The trumpet concert")
    hand(button(page, "Block #Jazz"))
    expect(button(page, "Add #Jazz")).to_have_count(0)
    expect(button(page, "Undo")).to_be_focused()
    assert loaded.blocks() == ["jazz"]
    hand(button(page, "Undo"))
    expect(button(page, "Add #Jazz")).to_be_visible()

    hand(page.get_by_role("link", name="Hashtags"))
    hand(button(page, "Block #Coffee"))
    expect(button(page, "Explore #Coffee")).to_have_count(0)
    hand(button(page, "Unblock #coffee"))
    expect(button(page, "Explore #Coffee")).to_be_visible()
    assert loaded.blocks() == []
    hand(button(page, "Undo"))
    expect(button(page, "Unblock #coffee")).to_be_visible()


def test_undo_keeps_what_was_blocked_before(visit, url, loaded):
    loaded.block("jazz")
    page = visit(f"{url}/?view=hashtags")
    page.get_by_label("or patterns").fill("#Jazz, c*")
    page.keyboard.press("Enter")
    expect(listed(page).get_by_role("rowheader")).to_have_text(["#Roasting", "#Trumpet"])
    button(page, "Undo").click()
    expect(page.locator("#blocks .tag")).to_have_text(["#jazz"])


def test_merging_and_unmerging_can_be_undone(visit, url, loaded, hand):
    page = visit(f"{url}/?view=hashtags", **hand.device)
    hand(button(page, "Merge #Trumpet"))
    field(page, "Into").fill("#cy")
    expect(page.locator("#merge-targets option")).to_have_text(["Cycling"])
    assert_accessible(page)
    field(page, "Into").fill("Cycling")
    hand(button(page.get_by_role("dialog"), "Merge"))
    expect(listed(page).get_by_role("row", name="#Cycling")).to_contain_text("24 uses")
    expect(page.locator("#merges")).to_contain_text("#trumpet counts as #cycling")
    hand(button(page, "Undo"))
    expect(button(page, "Explore #Trumpet")).to_be_visible()
    assert loaded.aliases() == {}

    loaded.alias("trumpet", "jazz")
    page.reload()
    hand(button(page, "Unmerge #trumpet"))
    expect(button(page, "Explore #Trumpet")).to_be_visible()
    hand(button(page, "Undo"))
    expect(button(page, "Unmerge #trumpet")).to_be_visible()
    assert loaded.aliases() == {"trumpet": "jazz"}


def test_a_merge_that_is_refused_or_given_up_changes_nothing(visit, url, loaded):
    loaded.alias("trumpet", "jazz")
    page = visit(f"{url}/?tag=jazz")
    for key in ("Escape", "Enter"):
        button(page, "Merge").click()
        field(page, "Into").fill("trumpet" if key == "Enter" else "coffee")
        button(page.get_by_role("dialog"), "Merge").press(key)
        expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("#toast")).to_contain_text("Unmerge 'trumpet' first.")
    expect(button(page, "Undo")).to_be_hidden()
    settled(page)
    assert loaded.aliases() == {"trumpet": "jazz"}
