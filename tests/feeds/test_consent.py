"""What authors do not want kept, and what the user forgot."""

import json

import pytest

from kg_hashtag import Post
from kg_hashtag.errors import FeedError, InputError
from tests.feeds.platforms import Answer

OPT_OUTS = [
    {"indexable": False},
    {"discoverable": False},
    {"noindex": True},
    {"note": '<p>Birder <a href="/tags/nobot">#<span>NoBot</span></a></p>'},
]


@pytest.fixture
def folder_holds(recommender):
    def holds(text):
        files = filter(lambda path: path.is_file(), recommender.corpus.folder.rglob("*"))
        return any(text.encode() in file.read_bytes() for file in files)

    return holds


def test_only_public_posts_are_taken_even_of_ones_own(site, ann, recommender, stored):
    for visibility in ("public", "unlisted", "private", "direct", "limited"):
        site.post(text=visibility, visibility=visibility)
    recommender.follow(ann, mine=True)
    assert [post.text for post in stored()] == ["public", "unlisted"]
    site.posts[1].visibility = "private"
    assert recommender.refresh()[0].deleted == 1
    assert [post.text for post in stored()] == ["unlisted"]


@pytest.mark.parametrize("opt_out", OPT_OUTS)
def test_an_opt_out_holds_for_all_but_ones_own_account(opt_out, site, ann, birds, recommender):
    site.post(2)
    site.post(author="bob")
    site.profiles["ann"] |= opt_out
    with pytest.raises(FeedError, match="--mine"):
        recommender.follow(ann)
    assert recommender.follows() == []
    report = recommender.follow(birds)
    assert (report.added, report.skipped) == (1, {"author opted out": 2})
    assert recommender.follow(ann, mine=True).added == 2
    assert [report.deleted for report in recommender.refresh()] == [0, 0]
    with pytest.raises(InputError, match="many people's"):
        recommender.follow(birds, mine=True)


def test_a_server_that_knows_no_opt_outs_gives_its_posts(site, ann, recommender):
    site.post()
    site.profiles["ann"] = {"discoverable": None}
    assert recommender.follow(ann).added == 1


def test_a_later_opt_out_erases_all_of_an_authors_posts(site, birds, recommender, folder_holds):
    site.post(text="A bittern boomed #birds")
    site.post(400, author="bob")
    site.post()
    recommender.follow(birds)
    assert folder_holds("bittern")
    site.profiles["ann"]["indexable"] = False
    assert recommender.refresh()[0].deleted == 2
    assert recommender.stats().posts == 400
    assert not folder_holds("bittern")


def test_an_account_may_opt_out_and_in_again(site, account, recommender, is_in_step, folder_holds):
    site.post(700, "A bittern boomed {} times #birds")
    recommender.follow(account)
    site.profiles["ann"]["indexable"], site.labels = False, ["!no-unauthenticated"]
    [report] = recommender.refresh()
    assert (report.deleted, report.requests, recommender.stats().posts) == (700, 1, 0)
    assert report.error == recommender.follows()[0].error is not None
    assert not folder_holds("bittern")
    site.profiles["ann"]["indexable"], site.labels = True, []
    recommender.refresh()
    assert is_in_step()


def test_bluesky_posts_for_logged_in_readers_are_never_taken(site, recommender):
    site.labels = ["!no-unauthenticated"]
    with pytest.raises(FeedError, match="logged in"):
        recommender.follow(site.handle, mine=True)


def test_a_bluesky_account_may_keep_out_of_recommendations(site, recommender):
    site.post(2)
    site.declaration = {"hideFromAlgorithmicRecommendations": False}
    recommender.follow(site.handle)
    site.declaration = {"hideFromAlgorithmicRecommendations": True}
    assert recommender.refresh()[0].deleted == 2
    assert recommender.follow(site.handle, mine=True).added == 2


@pytest.mark.parametrize("mine", [True, False])
def test_a_closed_account_takes_away_only_a_strangers_posts(mine, site, account, recommender):
    site.post(3)
    recommender.follow(account, mine=mine)
    site.profiles["ann"]["suspended"] = True
    site.fail("getProfile", Answer({"error": "AccountDeactivated"}, 400))
    assert "deleted" in recommender.refresh()[0].error
    assert recommender.stats().posts == (3 if mine else 0)


def test_a_suspension_during_a_refresh_costs_no_export_its_posts(site, ann, recommender, tmp_path):
    site.post(3)
    (outbox := tmp_path / "outbox.json").write_text(json.dumps(site.outbox()))
    recommender.load(outbox)
    site.post(2)
    recommender.follow(ann)
    site.fail("id-ann$", lambda right: site.profiles["ann"].update(suspended=True) or right)
    assert recommender.refresh()[0].deleted == 2
    assert recommender.stats().sources == {str(outbox): 3}


def test_a_forgotten_post_stays_away(site, source, recommender, stored, folder_holds):
    site.post(text="A bittern boomed #birds")
    site.post(2)
    recommender.follow(source)
    assert recommender.forget(post=site.posts[1].text).forgotten == 1
    site.posts[1].text += " again"
    assert recommender.refresh(everything=True)[0].skipped == {"forgotten": 1}
    recommender.unfollow(source)
    recommender.follow(source)
    assert len(stored()) == 2
    assert not folder_holds("bittern")


def test_a_forgotten_entry_of_a_feed_stays_away(site, recommender):
    site.post(2)
    recommender.follow(site.publish())
    recommender.forget(post=site.posts[1].text)
    site.post()
    site.publish()
    assert recommender.refresh()[0].added == 1


def test_so_does_one_forgotten_before_it_was_fetched(site, ann, recommender, stored):
    author = recommender.follow(ann).author
    site.post()
    recommender.add([Post(site.posts[1].text, author, site.posts[1].time)])
    recommender.forget(post=site.posts[1].text)
    recommender.refresh()
    assert stored() == []


def test_a_forgotten_author_stays_away(site, ann, birds, recommender, stored, folder_holds):
    site.post(2)
    site.post(author="bob")
    recommender.follow(birds)
    author = recommender.follow(ann).author
    assert recommender.forget(author=author).forgotten == 2
    assert [followed.source for followed in recommender.follows()] == [birds]
    site.post()
    recommender.refresh()
    assert len(stored()) == 1
    assert not folder_holds(author)
    assert recommender.follow(ann).added == 3


def test_forgetting_a_source_unfollows_it_even_during_a_refresh(site, source, recommender, stored):
    site.post(3)
    recommender.follow(source)
    site.post(150)
    site.fail("max_id|cursor", lambda right: recommender.forget(source=source) and right)
    assert not recommender.refresh()[0].is_complete
    assert stored() == recommender.follows() == []
    assert recommender.stats().sources == {}
    assert recommender.follow(source).added == 153
