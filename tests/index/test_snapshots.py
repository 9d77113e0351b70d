from kg_hashtag.index.snapshots import Snapshots
from tests.streams import stream


def test_a_snapshot_is_built_again_only_when_its_own_posts_change(recommender):
    corpus, built = recommender.corpus, []
    snapshots = Snapshots(corpus, lambda *key: built.append(key))

    def is_built(*key):
        corpus.refresh()
        built.clear()
        snapshots.at(*key)
        return built == [key]

    posts = stream(40)
    recommender.add(posts[:15] + posts[16:30])
    assert [is_built(10), is_built(29), is_built(10)] == [True, True, False]
    recommender.add(posts[30:])
    assert [is_built(10), is_built(29)] == [False, False]
    recommender.add([posts[15]])
    assert [is_built(10), is_built(29)] == [False, True]
    assert [is_built(29, "other settings"), is_built(29), is_built(10)] == [True, False, True]
    recommender.alias("Club1", "Club2")
    assert is_built(10)
    recommender.forget(author=posts[0].author)
    assert is_built(10)
