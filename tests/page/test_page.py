"""The page, from loading a file to exploring a hashtag."""

import json

import pytest
from playwright.sync_api import expect

from tests.engagement.test_performance import account
from tests.page.using import draft_of, drop

MARKUP = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


def test_load_a_file_type_insert_a_tag_and_open_the_graph(visit, serve, recommender, posts):
    page = visit(serve(recommender))
    expect(page.get_by_text("Drop an export of your posts here")).to_be_visible()
    lines = [
        json.dumps({"text": post.text, "author": post.author, "created_at": str(post.created_at)})
        for post in posts
    ]
    drop(page, {"posts.jsonl": "\n".join(lines)})
    expect(page.get_by_text("Loaded posts.jsonl: 36 posts, 36 new.")).to_be_visible()
    expect(page.get_by_text("Layout: JSON with usual names; text from “text”")).to_be_visible()
    expect(page.locator("#stats")).to_have_text("36 posts · 5 hashtags · 3 authors")

    draft_of(page).press_sequentially("The trumpet concert")
    jazz = page.locator("#suggestions > li", has=page.get_by_role("button", name="Add #Jazz"))
    expect(jazz.locator(".confidence")).to_contain_text("%")
    expect(jazz.locator(".kind")).to_have_text("topic")
    expect(jazz.locator(".notes")).to_contain_text("trumpet")
    expect(page.locator("#network-graph .original", has_text="concert")).to_be_visible()

    page.get_by_role("button", name="Add #Trumpet").click()
    expect(draft_of(page)).to_have_value("The trumpet concert #Trumpet ")
    expect(page.get_by_role("button", name="Add #Trumpet")).to_have_count(0)

    jazz.get_by_role("button", name="Explore #Jazz").click()
    expect(page.locator("#tag-history")).to_contain_text("12 uses")
    trumpet = page.locator("#tag-graph").get_by_role("button", name="#Trumpet")
    place = trumpet.get_attribute("transform")
    trumpet.drag_to(page.locator("#tag-graph > svg"), target_position={"x": 5, "y": 5})
    assert trumpet.get_attribute("transform") != place
    expect(page.locator("#tag-title")).to_have_text("#Jazz")
    trumpet.click()
    expect(page.locator("#tag-title")).to_have_text("#Trumpet")
    expect(page.locator("#tag-graph .concept").first).to_be_visible()
    page.evaluate("history.back()")
    expect(page.locator("#tag-title")).to_have_text("#Jazz")


def test_with_no_posts_a_draft_is_asked_with_or_without_new_hashtags(visit, serve, recommender):
    page = visit(serve(recommender))
    with page.expect_request("**/v1/suggest") as asking:
        draft_of(page).fill("Baked my first sourdough loaf")
    assert asking.value.post_data_json["new"] is True
    page.locator("#new").select_option("only mine")
    expect(page.locator("#suggestions > li")).to_have_count(0)
    with page.expect_request("**/v1/suggest") as asking:
        draft_of(page).fill("Baked my second sourdough loaf")
    assert asking.value.post_data_json["new"] is False


def test_markup_in_a_post_or_a_file_name_stays_text(visit, url):
    page = visit(url)
    lines = [json.dumps({"text": f"{MARKUP} zebra {number} #Stripes"}) for number in range(3)]
    file = {"name": "<b>a.jsonl", "mimeType": "text/plain", "buffer": "\n".join(lines).encode()}
    with page.expect_file_chooser() as choosing:
        page.get_by_role("button", name="Load posts").click()
    choosing.value.set_files(file)
    expect(page.get_by_text("Loaded <b>a.jsonl")).to_be_visible()
    expect(page.get_by_text("Found no dates.")).to_be_visible()
    draft_of(page).fill(f"{MARKUP} zebra")
    expect(page.locator("#suggestions")).to_contain_text("<script>window.ran")
    assert page.locator("main :is(script, img, b)").count() == 0
    assert page.evaluate("window.ran") is None


def test_completing_and_exploring_by_keyboard(visit, url):
    page = visit(url)
    draft_of(page).press_sequentially("Espresso beans #c")
    expect(page.get_by_role("listbox").get_by_role("option")).to_contain_text(
        ["#Coffee", "#Cycling"]
    )
    page.keyboard.press("ArrowDown")
    expect(page.locator("#completions [aria-selected=true]")).to_contain_text("#Cycling")
    page.keyboard.press("Enter")
    expect(draft_of(page)).to_have_value("Espresso beans #Cycling ")
    page.keyboard.type("#")
    expect(page.get_by_role("listbox")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_be_hidden()

    page.get_by_label("Open a hashtag").fill("#coffee")
    page.keyboard.press("Enter")
    expect(page.locator("#tag-title")).to_be_focused()
    expect(page.locator("#tag-graph .centre")).to_have_text("#Coffee")
    for key in ("Tab", "Tab", "Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#tag-title")).to_have_text("#Roasting")


def test_performance_is_a_table_with_drawn_intervals(visit, serve, recommender):
    recommender.add(account())
    best = recommender.performance().hashtags[0]
    page = visit(serve(recommender), viewport={"width": 340, "height": 700})
    card = page.get_by_role("region", name="Performance")
    expect(card.get_by_role("rowheader")).to_have_text(["#Herons", "#Tea", "#Taxes"])
    expect(card.get_by_role("columnheader", name="Interval")).to_be_visible()
    expect(card.get_by_role("row", name="#Herons").get_by_role("cell")).to_have_text(
        [str(best.posts), f"{best.beats:.0%}", f"{best.low:.0%} to {best.high:.0%}", "better"]
    )
    expect(card).to_contain_text("association, not cause")
    dot = "cell => parseFloat(getComputedStyle(cell, '::after').left) / cell.offsetWidth"
    assert card.locator(".interval").first.evaluate(dot) == pytest.approx(best.beats, abs=0.02)
    assert page.evaluate("document.documentElement.scrollWidth") == 340

    card.get_by_role("button", name="#Taxes").press("Enter")
    expect(page.locator("#tag-title")).to_have_text("#Taxes")
    card.get_by_role("combobox").select_option("reposts")
    expect(card).to_contain_text("No post has a date and known reposts.")
    expect(card.get_by_role("table")).to_be_hidden()


def test_an_unclear_file_is_explained_and_can_be_tried_again(visit, url):
    page = visit(url)
    expect(page.locator("#stats")).to_contain_text("36 posts")
    drop(page, {"dates.csv": "Date,Text\n01/02/2024,Pruning #Roses\n"})
    expect(page.locator("#loading-status.trouble")).to_contain_text("dates.csv")
    page.locator("[name=day_first]").select_option("Day first")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#stats")).to_contain_text("37 posts")


def test_restricted_posts_are_left_out_and_the_page_says_how_to_take_them(visit, url):
    page = visit(url)
    expect(page.locator("#stats")).to_contain_text("36 posts")
    drop(page, {"mine.csv": "text,visibility\nOnly for friends #Mine,private\n"})
    expect(page.locator("#loading-notes")).to_contain_text("followers only (1)")
    expect(page.locator("#loading-notes")).to_contain_text("--include-restricted")


def test_a_token_is_asked_for_and_a_phone_needs_no_sideways_scrolling(visit, serve, loaded):
    token = "a-secret-of-enough-length"
    phone = {"viewport": {"width": 340, "height": 700}, "color_scheme": "dark"}
    page = visit(serve(loaded, token=token) + "/?tag=trumpet", **phone)
    page.get_by_role("textbox", name="Token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator("#tag-graph .centre")).to_have_text("#Trumpet")
    draft_of(page).fill("The trumpet concert " + "o" * 200)
    expect(page.get_by_role("button", name="Add #Jazz")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 340
