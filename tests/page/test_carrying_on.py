"""Reloads, Back, a restarted service and a token cost the person nothing."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from kg_hashtag import Post
from tests.page.using import assert_accessible, button, draft_of, drop, field, settled, write
from tests.service.conftest import served

TOKEN = "a-secret-of-enough-length"


def test_the_draft_author_and_platform_outlast_a_reload_and_back(page, site):
    def check():
        expect(draft_of(page)).to_have_value("The trumpet\nconcert #Jazz")
        expect(page.locator("#backdrop mark")).to_have_text("#Jazz")
        expect(field(page, "Author")).to_have_value("cat")
        expect(field(page, "Platform")).to_have_value("bluesky")
        expect(button(page, "Add #Trumpet")).to_be_visible()

    field(page, "Author").fill("cat")
    field(page, "Platform").select_option("Bluesky")
    write(page, "The trumpet\nconcert #Jazz")
    page.reload()
    check()
    page.get_by_role("link", name="Files").click()
    expect(draft_of(page)).to_be_hidden()
    page.evaluate("history.back()")
    check()
    page.goto(f"{site}/?view=hashtags")
    page.get_by_role("link", name="Write").click()
    check()


def test_each_tab_keeps_its_own_draft_and_a_new_one_gets_the_latest(page, site):
    write(page, "The first")
    other = page.context.new_page()
    other.goto(site)
    expect(draft_of(other)).to_have_value("The first")
    write(other, "The second")
    page.reload()
    settled(page)
    expect(draft_of(page)).to_have_value("The first")


def test_the_page_recovers_by_itself_when_the_service_is_back(visit, loaded):
    with served(loaded.corpus.folder) as address:
        page = visit(address)
        field(page, "Platform").select_option("X")
        expect(page.locator("#room")).to_contain_text("280")
    write(page, "The trumpet concert")
    expect(page.get_by_role("alert")).to_contain_text("The service does not answer.")
    expect(page.locator("#room")).to_be_empty()
    assert_accessible(page)
    loaded.add([Post("Meanwhile #Rain")])
    with served(loaded.corpus.folder, port=urlsplit(address).port):
        expect(button(page, "Add #Jazz")).to_be_visible()
        expect(page.locator("#stats")).to_contain_text("37 posts")
        expect(page.locator("#room")).to_contain_text("261")
        expect(page.get_by_role("alert")).to_have_count(0)


def test_posts_loaded_elsewhere_show_when_the_person_comes_back(visit, url, loaded):
    page = visit(url)
    loaded.add([Post("Meanwhile #Rain")])
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#stats")).to_contain_text("37 posts")


def test_a_wrong_token_is_refused_and_escape_leaves_a_way_back(visit, serve, loaded, hand):
    page = visit(serve(loaded, token=TOKEN) + "/?tag=trumpet", **hand.device)
    dialog, token = page.get_by_role("dialog"), page.get_by_role("textbox", name="Token")
    token.fill("a-guess")
    hand(button(page, "Continue"))
    expect(dialog.get_by_role("alert")).to_contain_text("That token is wrong.")
    assert_accessible(page)

    page.keyboard.press("Escape")
    write(page, "The trumpet concert")
    expect(dialog).to_be_hidden()
    hand(button(page, "Enter the token"))
    token.fill(f" {TOKEN} ")
    hand(button(page, "Continue"))
    expect(page.locator("#tag-graph .centre")).to_have_text("#Trumpet")
    expect(button(page, "Add #Jazz")).to_be_visible()
    expect(button(page, "Enter the token")).to_be_hidden()
    page.reload()
    expect(button(page, "Add #Jazz")).to_be_visible()


def test_a_collection_has_its_own_posts_token_and_draft(visit, url, loaded):
    token = loaded.issue_token("ann")
    page = visit(url)
    write(page, "For the main posts")
    page.goto(f"{url}/c/ann/")
    page.get_by_role("textbox", name="Token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator("#stats")).to_have_text("No posts yet")
    expect(page.get_by_role("heading", level=1)).to_have_text("kg-hashtag ann")
    expect(draft_of(page)).to_have_value("")

    drop(page, {"garden.csv": "Date,Text\n2024-02-13,Planted tomatoes #Garden\n"})
    expect(page.locator("#stats")).to_contain_text("1 post ")
    write(page, "More tomatoes")
    button(page, "Explore #Garden").click()
    expect(page).to_have_url(f"{url}/c/ann/?tag=Garden")
    expect(page.locator("#tag-graph .centre")).to_have_text("#Garden")

    with page.expect_request("**/v1/stats*") as asking:
        page.goto(url)
    assert "authorization" not in asking.value.headers
    expect(page.locator("#stats")).to_contain_text("36 posts")
    expect(draft_of(page)).to_have_value("For the main posts")
