"""The page takes a calendar and gives it back."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

from benchmarks.exports import workbook
from tests.page.using import assert_accessible, drop, settled

ROWS = [
    ["Platform", "Caption", "Owner"],
    ["Threads", "Rode my bicycle", "007"],
    ["IG + FB", "<img src=x> Scales on the trumpet", "=1+1"],
    ["Twitter", "b" * 281, ""],
]
CSV = "".join(",".join(row) + "\n" for row in ROWS)
# Firefox's downloads cannot be driven, so there the link's own bytes are caught as they are made.
KEEP_BLOBS = """() => {
    const [blobs, create] = [(window.blobs = {}), URL.createObjectURL];
    URL.createObjectURL = (blob) => { const url = create(blob); blobs[url] = blob; return url; };
}"""
BYTES = "async (link) => [...new Uint8Array(await blobs[link.href].arrayBuffer())]"


@pytest.fixture
def page(visit, url):
    settled(opened := visit(f"{url}/?view=calendar"))
    opened.evaluate(KEEP_BLOBS)
    return opened


def status_of(page):
    return page.locator("#calendar-status")


def captions_of(page):
    return page.get_by_role("list", name="Captions").locator(".caption")


def link_of(page):
    return page.get_by_role("link", name="Download")


def offered(page):
    return bytes(link_of(page).evaluate(BYTES))


def test_a_dropped_calendar_is_shown_and_given_back_but_not_loaded(page, loaded, tmp_path):
    before = loaded.stats()
    drop(page, {"plan.csv": CSV})
    expect(status_of(page)).to_have_text("plan.csv: hashtags for 2 of 3 drafts. 1 row to check.")
    expect(captions_of(page).first).to_have_text("Rode my bicycle #Cycling")
    expect(captions_of(page).nth(1)).to_contain_text("<img src=x> Scales on the trumpet #")
    expect(page.get_by_text("Instagram, Facebook")).to_be_visible()
    expect(page.get_by_text("Too long for X: 281 characters of 280.")).to_be_visible()
    expect(page.get_by_role("button", name="Copy the caption")).to_have_count(2)
    (file := tmp_path / "plan.csv").write_text(CSV)
    assert offered(page) == loaded.suggest_calendar(file, captions=True).content
    assert loaded.stats() == before
    assert_accessible(page)


def test_the_file_follows_the_options(page):
    drop(page, {"plan.csv": "Text\nScales on the trumpet\n"})
    expect(captions_of(page).locator(".tag")).to_have_count(2)
    page.get_by_label("Platform, where a row has none").select_option("Threads")
    expect(captions_of(page).locator(".tag")).to_have_count(1)
    page.get_by_label("Finished captions").uncheck()
    page.get_by_role("checkbox", name="Reasons").press("Space")
    assert offered(page).startswith(b"Text,Suggested hashtags,Hashtag reasons\n")


def test_a_refusal_offers_the_remedy_and_the_next_file_starts_afresh(page):
    drop(page, {"plan.csv": "Date,Words,Goes on\n01/04/2024,Rode my bicycle,Threads\n"})
    expect(status_of(page)).to_contain_text("Choose the “Text column”")
    assert_accessible(page)
    page.get_by_label("Text column").select_option("Words")
    expect(status_of(page)).to_contain_text("Choose “Day first” or “Month first”")
    page.get_by_label("Dates").select_option("Day first")
    page.get_by_label("Platform column").select_option("Goes on")
    page.get_by_label("Finished captions").uncheck()
    assert offered(page).endswith(b",Threads,#Cycling\n")

    drop(page, {"next.csv": CSV})
    expect(link_of(page)).to_have_text("Download next-tagged.csv")
    expect(page.get_by_label("Text column")).to_have_value("")
    expect(page.get_by_label("Finished captions")).not_to_be_checked()

    drop(page, {"notes.txt": "One\nTwo\n"})
    expect(status_of(page)).to_contain_text("notes.txt is not a spreadsheet")
    expect(link_of(page)).to_have_count(0)
    drop(page, {"a.csv": CSV, "b.csv": CSV})
    expect(status_of(page)).to_have_text("Choose one calendar at a time.")


def test_the_author_is_at_first_the_one_who_writes(page):
    page.get_by_role("link", name="Write").click()
    page.get_by_role("combobox", name="Author").fill("bob")
    page.get_by_role("link", name="Calendar").click()
    with page.expect_request(lambda asked: "v1/calendar?author=bob&" in asked.url):
        drop(page, {"plan.csv": CSV})


def test_with_no_posts_only_the_calendar_asks_for_a_file(visit, serve, recommender):
    page = visit(serve(recommender))
    expect(invitation := page.get_by_text("Drop an export of your posts here")).to_be_visible()
    page.get_by_role("link", name="Calendar").click()
    expect(invitation).to_be_hidden()
    drop(page, {"plan.csv": CSV})
    expect(link_of(page)).to_be_visible()


def test_a_caption_is_copied_whole(page):
    drop(page, {"plan.csv": 'Text,Platform\n"Rode my\n\nbicycle",Threads\n'})
    (button := page.get_by_role("button", name="Copy the caption of line 2")).click()
    expect(button).to_have_text("Copied ✓")
    page.get_by_role("link", name="Write").click()
    (draft := page.get_by_role("textbox", name="Draft")).press("ControlOrMeta+v")
    expect(draft).to_have_value("Rode my\n\nbicycle #Cycling")


@pytest.mark.parametrize("way", ["click", "tap", "press"])
def test_a_workbook_is_chosen_and_downloaded(visit, url, browser, tmp_path, way):
    if browser.browser_type.name == "firefox":
        pytest.skip("Firefox's taps and downloads cannot be driven")
    (file := tmp_path / "März.xlsx").write_bytes(workbook(Plan=[row[:2] for row in ROWS]))
    phone = {"viewport": {"width": 375, "height": 667}, "has_touch": True}
    page = visit(f"{url}/?view=calendar", **phone if way == "tap" else {})

    def use(control):
        control.press("Enter") if way == "press" else getattr(control, way)()

    settled(page)
    with page.expect_file_chooser() as chooser:
        use(page.get_by_role("button", name="Choose a calendar"))
    chooser.value.set_files(file)
    with page.expect_download() as download:
        use(link_of(page))
    assert download.value.suggested_filename == "März-tagged.xlsx"
    sheet = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))["Plan"]
    assert [cell.value for cell in sheet[2]][:4] == [
        *ROWS[1][:2],
        "#Cycling",
        "Rode my bicycle #Cycling",
    ]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
