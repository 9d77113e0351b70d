"""One hashtag's history and graph."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from kg_hashtag import Post
from tests.page.using import button, settled, write

UNKNOWN = "None of your posts has this hashtag."


def node(page, name):
    return page.locator("#tag-graph").get_by_role("button", name=name)


def centre_of(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, start, end):
    """With a finger. Playwright itself can only tap."""
    session = page.context.new_cdp_session(page)
    for step in range(11):
        x, y = (one + (other - one) * step / 10 for one, other in zip(start, end, strict=True))
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", touch)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_hashtag_and_its_neighbour_open_and_back_returns(visit, site, hand):
    page = visit(site, **hand.device)
    write(page, "The trumpet concert")
    hand(button(page, "Explore #Jazz"))
    expect(page.locator("#tag-history")).to_contain_text("12 uses")
    expect(page.locator("#tag-title")).to_be_in_viewport()
    settled(page)
    hand(node(page, "#Trumpet"))
    expect(page.locator("#tag-title")).to_have_text("#Trumpet")
    expect(page.locator("#tag-graph .concept").first).to_be_visible()
    page.evaluate("history.back()")
    expect(page.locator("#tag-title")).to_have_text("#Jazz")
    hand(button(page, "Close"))
    expect(button(page, "Explore #Jazz")).to_be_focused()


def test_the_keys_alone_lead_from_a_name_through_the_graph(page):
    page.get_by_label("Open a hashtag").fill("#coffee")
    page.keyboard.press("Enter")
    expect(page.locator("#tag-title")).to_be_focused()
    settled(page)
    for key in ["Tab"] * 6 + ["ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#tag-title")).to_have_text("#Roasting")


def test_a_node_can_be_moved_without_opening_it_or_scrolling(visit, site, hand):
    page = visit(f"{site}/?tag=jazz", **hand.device)
    picture = page.locator("#tag-graph > svg")
    picture.evaluate("picture => picture.scrollIntoView({block: 'center'})")
    (x, y), scrolled = centre_of(node(page, "#Trumpet")), page.evaluate("scrollY")
    down = 64 if y < centre_of(picture)[1] else -64
    if hand.name == "touch":
        swipe(page, (x, y), (x, y + down))
    elif hand.name == "mouse":
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x, y + down, steps=4)
        page.mouse.up()
    else:
        for _ in range(4):
            node(page, "#Trumpet").press("Shift+ArrowDown" if down > 0 else "Shift+ArrowUp")
    page.evaluate("new Promise(requestAnimationFrame)")
    assert centre_of(node(page, "#Trumpet")) == pytest.approx((x, y + down), abs=2)
    assert page.evaluate("scrollY") == scrolled
    expect(page.locator("#tag-title")).to_have_text("#Jazz")


def test_a_bar_can_be_read(visit, serve, recommender, hand):
    months = [(2021, 5, "ann"), (2021, 5, "bob"), (2024, 4, "ann")]
    recommender.add(Post("A mural #Art", who, datetime(*on, 9, tzinfo=UTC)) for *on, who in months)
    page = visit(f"{serve(recommender)}/?tag=art", **hand.device)
    chart, bars = page.locator("#tag-history"), page.get_by_role("slider")
    expect(chart).to_contain_text("3 uses in 36 months")
    expect(chart.locator(".axis span")).to_have_text(["May 2021", "Apr 2024"])
    expect(chart).to_contain_text("Apr 2024: 1 use, 1 author")
    if hand.name == "keyboard":
        bars.press("Home")
    else:
        hand(bars.locator("span").first)
    expect(chart).to_contain_text("May 2021: 2 uses, 2 authors")
    expect(bars).to_have_attribute("aria-valuetext", "May 2021: 2 uses, 2 authors")
    bars.press("ArrowRight")
    expect(chart).to_contain_text("Jun 2021: 0 uses")


def test_empty_undated_unknown_old_and_blocked_each_say_what_they_are(visit, serve, recommender):
    address = serve(recommender)
    page = visit(f"{address}/?tag=Rain")
    card = page.locator("#tag")

    def show(tag):
        page.goto(f"{address}/?tag={tag}")
        settled(page)
        expect(card.locator(".trouble")).to_have_count(0)

    expect(page.locator("#tag-note")).to_have_text(UNKNOWN)
    recommender.add([Post("Wet again #Rain #Weather")])
    show("rain")
    expect(card).to_contain_text("1 use, in posts without a date.")
    expect(node(page, "#Weather")).to_be_visible()

    dated = {"Wet then #Rain": 2015, "Dry now #Sun": 2024}
    recommender.add(Post(text, None, datetime(dated[text], 1, 9, tzinfo=UTC)) for text in dated)
    show("rain")
    expect(card).to_contain_text("1 use in 10 years, and 1 without a date")
    show("NeverUsed")
    expect(page.locator("#tag-title")).to_have_text("#NeverUsed")
    expect(page.locator("#tag-note")).to_have_text(UNKNOWN)
    expect(page.get_by_role("slider")).to_be_hidden()

    button(card, "Block").click()
    expect(card).to_contain_text("That hashtag is blocked. Unblock it under “Hashtags”")
