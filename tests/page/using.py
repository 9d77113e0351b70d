"""What a person does on the page, and the check that anyone can."""

import threading
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Locator, expect

from kg_hashtag import Recommender

PHONE = {"viewport": {"width": 375, "height": 667}}
LONG_TAG = "InternationalWorldRiverConservationAwarenessDay"
DOUBLE_TAP_MS = 500
DROP = """(target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files))
        dataTransfer.items.add(new File([text], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def draft_of(page):
    return page.get_by_role("textbox", name="Draft")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def field(within, name):
    """A list to choose from, or a box that offers one."""
    return within.get_by_role("combobox", name=name, exact=True)


def completion(page, tag):
    return page.get_by_role("option").filter(has=page.get_by_text(f"#{tag}", exact=True))


def write(page, text, caret=None):
    draft_of(page).fill(text)
    if caret is not None:
        draft_of(page).evaluate("(draft, at) => draft.setSelectionRange(at, at)", caret)
    settled(page)


@contextmanager
def held_up(monkeypatch, verb):
    """The service answers this verb only when the block ends. It gives an event: one has come."""
    has_come, may_go = threading.Event(), threading.Event()
    name = "load" if verb == "load" else "ask"
    answer = getattr(Recommender, name)

    def late(self, request, **options):
        if verb == "load" or request.verb == verb:
            has_come.set()
            may_go.wait()
        return answer(self, request, **options)

    monkeypatch.setattr(Recommender, name, late)
    try:
        yield has_come
    finally:
        may_go.set()


def drop(page, files):
    """`files` has each one's text by its name."""
    page.locator("main").evaluate(DROP, files)


def settled(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def tap(control):
    """Not so soon that it makes a double tap with the last one, nor while the page still moves."""
    control.page.wait_for_timeout(DOUBLE_TAP_MS)
    settled(control.page)
    control.tap()


HANDS = {"mouse": Locator.click, "keyboard": lambda control: control.press("Enter"), "touch": tap}


def assert_accessible(page):
    """By all of axe-core's default rules."""
    settled(page)
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()
