"""Only what the person chose changes the draft."""

import pytest
from playwright.sync_api import expect

from tests.page.using import button, completion, draft_of, held_up, settled, write

CONCERT = "The trumpet concert"


def accept(page, tag, hand=None):
    expect(completion(page, tag)).to_be_visible()
    settled(page)
    if hand and hand.name != "keyboard":
        return hand(completion(page, tag))
    names = page.get_by_role("listbox").locator(".tag").all_inner_texts()
    for key in ["ArrowDown"] * (names.index(f"#{tag}") + 1) + ["Enter"]:
        page.keyboard.press(key)
    return None


def second_click(page, x, y):
    """Of a double click, after whatever the first has set off."""
    if page.context.browser.browser_type.name == "chromium":
        page.mouse.down(click_count=2)
        return page.mouse.up(click_count=2)
    # Playwright cannot tell a stock Firefox the number of a click.
    return page.evaluate(
        """([x, y]) => ["mousedown", "click"].map((type) => document.elementFromPoint(x, y)
        .dispatchEvent(new MouseEvent(type, { detail: 2, bubbles: true, cancelable: true })))""",
        [x, y],
    )


def first_click(page, control):
    box = control.bounding_box()
    page.mouse.click(*(place := (box["x"] + 20, box["y"] + box["height"] / 2)))
    return place


def test_a_completion_keeps_the_word_after_it(visit, site, hand):
    page = visit(site, **hand.device)
    write(page, "I love photographs of cats", caret=7)
    page.keyboard.type("#str")
    accept(page, "StreetPhotography", hand)
    expect(draft_of(page)).to_have_value("I love #StreetPhotography photographs of cats")
    expect(draft_of(page)).to_be_focused()
    page.keyboard.press("ControlOrMeta+z")
    expect(draft_of(page)).to_have_value("I love #strphotographs of cats")


@pytest.mark.parametrize(
    ("before", "typed", "after", "tag", "result"),
    [
        ("", "#ね", "今日は写真を撮りました。", "ねこ", "#ねこ |今日は写真を撮りました。"),
        ("Good ", "#cof", ", thanks", "Coffee", "Good #Coffee|, thanks"),
        ("Good ", "#cof", " today", "Coffee", "Good #Coffee |today"),
        ("Good ", "#cof", "\nToday", "Coffee", "Good #Coffee|\nToday"),
        ("Good ", "#cof", "#Jazz", "Coffee", "Good #Coffee |#Jazz"),
        ("😀 ", "#cof", "", "Coffee", "😀 #Coffee |"),
    ],
    ids=["japanese", "comma", "space", "line", "hashtag", "end"],
)
def test_a_completion_adds_a_space_only_where_one_belongs(page, before, typed, after, tag, result):
    write(page, before + after, caret=len(before.encode("utf-16-le")) // 2)
    page.keyboard.type(typed)
    accept(page, tag)
    page.keyboard.type("|")
    expect(draft_of(page)).to_have_value(result)


def test_a_completion_is_taken_in_the_middle_of_composing(visit, site, phone):
    """As with Japanese input, and with every word on an Android keyboard."""
    page = visit(site, **phone)
    write(page, "今日は写真", caret=0)
    page.keyboard.type("#")
    composing = {"text": "ね", "selectionStart": 1, "selectionEnd": 1}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composing)
    settled(page)
    completion(page, "ねこ").tap()
    page.keyboard.insert_text("と")
    expect(draft_of(page)).to_have_value("#ねこ と今日は写真")


@pytest.mark.parametrize(("key", "text"), [("Enter", "Look #Art\n"), ("Tab", "Look #Art")])
def test_a_finished_hashtag_stays_when_nothing_was_chosen(page, key, text):
    draft_of(page).press_sequentially("Look #Art")
    expect(completion(page, "Artemis")).to_be_visible()
    page.keyboard.press(key)
    expect(page.get_by_role("listbox")).to_be_hidden()
    expect(draft_of(page)).to_have_value(text)


def test_a_list_closes_when_the_caret_goes_to_another_hashtag(page):
    write(page, "#Jazz and ")
    page.keyboard.type("#co")
    expect(completion(page, "Coffee")).to_be_visible()
    page.keyboard.press("ArrowDown")
    draft_of(page).evaluate("draft => draft.setSelectionRange(5, 5)")
    page.keyboard.press("Enter")
    expect(draft_of(page)).to_have_value("#Jazz\n and #co")


def test_a_slow_list_is_narrowed_meanwhile_and_stays_shut_after_escape(page, monkeypatch):
    draft_of(page).press_sequentially("#c")
    expect(completion(page, "Cycling")).to_be_visible()
    page.keyboard.press("ArrowDown")
    with held_up(monkeypatch, "complete") as has_come:
        page.keyboard.type("o")
        expect(page.get_by_role("listbox").locator(".tag")).to_have_text(["#Coffee"])
        expect(page.get_by_role("listbox").get_by_role("option", selected=True)).to_have_count(0)
        assert has_come.wait(90)
        page.keyboard.press("Escape")
    settled(page)
    expect(page.get_by_role("listbox")).to_be_hidden()


def test_a_suggestion_is_added_and_undo_takes_back_just_that(visit, site, hand):
    page = visit(site, **hand.device)
    draft_of(page).press_sequentially(CONCERT)
    settled(page)
    hand(button(page, "Add #Trumpet"))
    expect(draft_of(page)).to_have_value(f"{CONCERT} #Trumpet ")
    expect(button(page, "Add #Trumpet")).to_have_count(0)
    draft_of(page).press("ControlOrMeta+z")
    expect(draft_of(page)).to_have_value(CONCERT)
    draft_of(page).press("ControlOrMeta+Shift+z")
    expect(draft_of(page)).to_have_value(f"{CONCERT} #Trumpet ")


def test_a_double_click_adds_one_hashtag(page):
    write(page, CONCERT)
    first = page.locator("#suggestions .insert").first
    tag = first.inner_text()
    place = first_click(page, first)
    expect(first).not_to_have_text(tag)
    second_click(page, *place)
    settled(page)
    expect(draft_of(page)).to_have_value(f"{CONCERT} {tag} ")


def test_a_double_click_on_a_completion_selects_no_word_beneath_it(page):
    write(page, "\n" + "A long line that lies beneath the list\n" * 3, caret=0)
    page.keyboard.type("#cof")
    expect(completion(page, "Coffee")).to_be_visible()
    second_click(page, *first_click(page, completion(page, "Coffee")))
    page.keyboard.type("!")
    assert draft_of(page).input_value().startswith("#Coffee!\nA long line that")


def test_a_hashtag_is_not_added_twice_from_a_list_that_is_out_of_date(page, monkeypatch):
    write(page, CONCERT)
    with held_up(monkeypatch, "suggest"):
        for _ in range(2):
            button(page, "Add #Jazz").press("Enter")
        expect(page.locator("#toast")).to_contain_text("The draft has #Jazz already.")
    expect(draft_of(page)).to_have_value(f"{CONCERT} #Jazz ")


def test_copy_confirms_and_leaves_the_caret_where_it_was(visit, site, hand):
    page = visit(site, **hand.device)
    write(page, CONCERT, caret=3)
    hand(button(page, "Copy"))
    expect(button(page, "Copied ✓")).to_be_visible()
    draft_of(page).focus()
    page.keyboard.type("!")
    expect(draft_of(page)).to_have_value("The! trumpet concert")
    expect(button(page, "Copy")).to_be_visible()
    page.get_by_label("Open a hashtag").press("ControlOrMeta+v")
    expect(page.get_by_label("Open a hashtag")).to_have_value(CONCERT)
