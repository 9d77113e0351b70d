"""Loading files, mending a refused one, and removing one."""

from playwright.sync_api import expect

from tests.page.using import assert_accessible, button, drop, field, held_up

GOOD = "Date,Text\n2024-02-13,Planted tomatoes #Garden\n"
UNCLEAR = "When,Words\n01/02/2024,Pruning #Roses\n"


def load_of(page, name):
    return page.get_by_role("list", name="Loads").get_by_role("listitem", name=name, exact=True)


def test_a_chosen_file_is_loaded_listed_and_removed(visit, serve, recommender, hand, tmp_path):
    (file := tmp_path / "garden.csv").write_text(GOOD)
    page = visit(serve(recommender), **hand.device)
    with page.expect_file_chooser() as choosing:
        hand(button(page, "Choose a file"))
    choosing.value.set_files(file)
    expect(load_of(page, "garden.csv")).to_contain_text("Loaded garden.csv: 1 post, 1 new.")
    expect(load_of(page, "garden.csv")).to_contain_text("text from “Text”, date from “Date”")
    expect(page.locator("#stats")).to_have_text("1 post · 1 hashtag · 0 authors")
    hand(button(page, "Dismiss garden.csv"))

    hand(page.get_by_role("link", name="Files"))
    expect(page.locator("#files-list li")).to_have_text(["garden.csv1 postRemove"])
    hand(button(page, "Remove garden.csv"))
    expect(page.get_by_role("dialog")).to_contain_text("There is no undo")
    assert_accessible(page)
    hand(button(page, "Cancel"))
    hand(button(page, "Remove garden.csv"))
    assert recommender.stats().posts == 1
    hand(button(page, "Remove"))
    expect(page.locator("#toast")).to_contain_text("Removed garden.csv and 1 post.")
    expect(page.get_by_text("No file is loaded yet.")).to_be_visible()
    assert recommender.stats().posts == 0


def test_files_after_a_bad_one_load_and_each_refusal_has_its_own_form(visit, url, loaded, hand):
    page = visit(url, **hand.device)
    drop(page, {"a.csv": UNCLEAR, "empty.csv": "", "b.csv": "Note,N\nHi #B,1\n", "c.csv": GOOD})
    expect(load_of(page, "c.csv")).to_contain_text("Loaded c.csv")
    expect(load_of(page, "empty.csv")).to_contain_text("empty.csv is empty.")
    first, second = load_of(page, "a.csv"), load_of(page, "b.csv")
    expect(first).to_contain_text("Choose the “Text column”")
    expect(field(first, "Text column").locator("option")).to_have_text(
        ["automatic", "When", "Words"]
    )
    assert_accessible(page)

    field(first, "Text column").select_option("Words")
    field(first, "Date column").select_option("When")
    hand(button(first, "Try again"))
    expect(first).to_contain_text("Choose “Day first” or “Month first” under “Dates”.")
    field(first, "Dates").select_option("Day first")
    hand(button(first, "Try again"))
    expect(first).to_contain_text("Loaded a.csv")
    assert loaded.hashtags(containing="roses")[0].last_used.month == 2

    drop(page, {"d.csv": UNCLEAR})
    for other in (second, load_of(page, "d.csv")):
        expect(field(other, "Text column")).to_have_value("")
        expect(field(other, "Dates")).to_have_value("")


def test_a_loaded_file_can_be_read_another_way(visit, url, loaded):
    page = visit(url)
    drop(page, {"a.csv": "Day,text,visibility\n2024-02-13,One #A,public\n2024-02-14,Two,private\n"})
    row = load_of(page, "a.csv")
    expect(row).to_contain_text("Found no dates.")
    expect(row).to_contain_text("followers only (1)")
    row.get_by_text("Read it another way", exact=True).click()
    row.get_by_role("checkbox", name="Also my followers-only posts").check()
    field(row, "Date column").select_option("Day")
    button(row, "Try again").click()
    expect(row).to_contain_text("Loaded a.csv: 2 posts")
    expect(page.locator("#stats")).to_contain_text("38 posts")
    assert loaded.hashtags(containing="a", order="name")[0].last_used.day == 13


def test_a_reload_finds_its_load_again_and_names_what_was_cut_off(visit, url, monkeypatch):
    page = visit(url)
    with held_up(monkeypatch, "load") as has_come:
        drop(page, {"a.csv": GOOD, "b.csv": GOOD})
        expect(load_of(page, "b.csv")).to_contain_text("Waiting to load b.csv")
        assert has_come.wait(90)
        page.reload()
        expect(load_of(page, "b.csv")).to_contain_text("b.csv was cut off. Load it again")
        expect(load_of(page, "a.csv")).to_contain_text("Reading a.csv")
        expect(page.locator("#stats")).to_contain_text("36 posts")
        assert_accessible(page)
    expect(load_of(page, "a.csv")).to_contain_text("Loaded a.csv: 1 post, 1 new.")
    expect(page.locator("#stats")).to_contain_text("37 posts")


def test_a_file_over_the_limit_is_refused_and_the_next_loads(visit, url):
    page = visit(url)
    drop(page, {"big.csv": GOOD * 30_000, "small.csv": GOOD})
    expect(load_of(page, "big.csv")).to_contain_text("over the service's limit of 1 MiB")
    expect(load_of(page, "small.csv")).to_contain_text("Loaded small.csv")
