"""What a person does on the page, and the check that anyone can."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DROP = """(target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files))
        dataTransfer.items.add(new File([text], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def draft_of(page):
    return page.get_by_role("textbox", name="Draft")


def drop(page, files):
    """`files` has each one's text by its name."""
    page.locator("main").evaluate(DROP, files)


def settled(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def assert_accessible(page):
    """By all of axe-core's default rules."""
    settled(page)
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()
