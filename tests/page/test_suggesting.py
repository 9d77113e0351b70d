"""The suggestions, the options under the draft, and the words of messages."""

import ast
import json
import re
from pathlib import Path

from playwright.sync_api import expect

import kg_hashtag
from kg_hashtag import Post
from kg_hashtag.methods.table import METHODS
from tests.page.using import button, draft_of, drop, field, held_up, settled, write

MARKUP = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


def row_of(page, tag):
    return page.locator("#suggestions > li", has=button(page, f"Add #{tag}"))


def test_a_suggestion_shows_its_kind_confidence_and_reasons(page):
    write(page, "The trumpet concert")
    expect(row_of(page, "Jazz").locator(".confidence")).to_contain_text("%")
    expect(row_of(page, "Jazz").locator(".kind")).to_have_text("topic")
    expect(row_of(page, "Jazz").locator(".notes")).to_contain_text("trumpet")
    expect(page.get_by_role("list", name="Kinds")).to_contain_text("topic used before")
    expect(page.locator("#network-graph .original", has_text="concert")).to_be_visible()


def test_a_pending_answer_shows(page, monkeypatch):
    with held_up(monkeypatch, "suggest") as has_come:
        draft_of(page).fill("The trumpet concert")
        assert has_come.wait(90)
        expect(page.get_by_text("Looking…")).to_be_visible()
    expect(button(page, "Add #Jazz")).to_be_visible()
    expect(page.get_by_text("Looking…")).to_be_hidden()


def test_with_no_posts_there_are_new_hashtags_unless_turned_off(visit, serve, recommender):
    page = visit(serve(recommender))
    write(page, "Baked my first sourdough loaf")
    expect(page.locator("#suggestions .kind").first).to_have_text("new")
    field(page, "Offer").select_option("only mine")
    expect(page.locator("#suggestions-note")).to_contain_text("“Offer” is set to “only mine”")
    write(page, "of the")
    expect(page.locator("#suggestions-note")).to_contain_text("Load some with “Load posts”.")


def test_research_methods_and_unlikely_hashtags_are_behind_a_fold(visit, site, hand):
    page = visit(site, **hand.device)
    write(page, "The trumpet concert")
    likely = page.locator("#suggestions > li").count()
    expect(field(page, "Method")).to_be_hidden()
    hand(page.get_by_text("More options"))
    field(page, "Unlikely hashtags").select_option("show")
    settled(page)
    assert page.locator("#suggestions > li").count() > likely

    expect(field(page, "Method").locator("optgroup option")).to_have_count(len(METHODS) - 1)
    field(page, "Method").select_option("popular")
    expect(page.locator("#suggestions .confidence").first).to_contain_text("Score")
    page.reload()
    expect(field(page, "Method")).to_be_visible()
    expect(field(page, "Method")).to_have_value("popular")


def test_known_authors_are_offered(page):
    def offered():
        return page.locator("#authors option").evaluate_all("all => all.map(one => one.value)")

    assert offered() == ["ann", "dan", "bob", "cat"]
    expect(field(page, "Author")).to_have_value("")
    field(page, "Author").fill("b")
    expect(page.locator("#authors option")).to_have_count(1)
    assert offered() == ["bob"]


def test_the_only_author_is_chosen_unless_the_person_says_otherwise(visit, serve, recommender):
    recommender.add(Post(f"Fresh espresso, cup {cup} #Coffee", "@Ann") for cup in range(5))
    page = visit(serve(recommender))
    expect(field(page, "Author")).to_have_value("@Ann")
    write(page, "More espresso")
    expect(row_of(page, "Coffee")).to_contain_text("You used it")
    field(page, "Author").fill("")
    page.reload()
    settled(page)
    expect(field(page, "Author")).to_have_value("")


def test_markup_in_a_post_or_a_file_name_stays_text(visit, url):
    page = visit(url)
    posts = [{"text": f"{MARKUP} zebra {number} #Stripes", "author": MARKUP} for number in range(3)]
    drop(page, {"<b>a.jsonl": "\n".join(map(json.dumps, posts))})
    expect(page.get_by_text("Loaded <b>a.jsonl")).to_be_visible()
    write(page, f"{MARKUP} zebra")
    expect(page.locator("#suggestions")).to_contain_text("<script>window.ran")
    assert page.locator("body :is(script, img:not(h1 *), b)").count() == 0
    assert page.evaluate("window.ran") is None


def texts_in(module):
    """Its strings but the docstrings, with "text" for whatever is filled in."""
    tree = ast.parse(module.read_text(encoding="utf-8"))
    passed = {it.value for it in ast.walk(tree) if isinstance(it, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            passed.update(node.values)
            yield "".join(it.value if type(it) is ast.Constant else "text" for it in node.values)
        elif isinstance(node, ast.Constant) and node not in passed:
            yield str(node.value)


def test_no_message_about_a_file_or_a_draft_names_a_flag_or_a_command(page):
    root = Path(kg_hashtag.__file__).parent
    others = ["disk/opening.py", "verbs/suggesting.py", "verbs/tags.py", "store/aliases.py"]
    modules = [*root.glob("readers/**/*.py"), *map(root.joinpath, others)]
    modules.remove(root / "readers/frames.py")  # Only Python passes frames.
    of_the_command = re.compile(r" --[a-z]|`kg-hashtag|minimum score")
    messages = [text for one in modules for text in texts_in(one) if of_the_command.search(text)]
    reworded = page.evaluate(
        "async (all) => all.map((await import(new URL('page/wording.js', location))).inPageWords)",
        messages,
    )
    assert len(messages) > 10
    assert list(filter(of_the_command.search, reworded)) == []
    templates = page.locator("template").evaluate_all("(all) => all.map((one) => one.innerHTML)")
    words = "".join([page.locator("body").text_content(), *templates])
    assert [it for it in re.findall("“(.*?)”", " ".join(reworded)) if it not in words] == []
