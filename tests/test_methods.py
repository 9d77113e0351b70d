"""What every method in the table promises."""

from dataclasses import fields

import pytest

from kg_hashtag import Post
from kg_hashtag.errors import InputError
from kg_hashtag.methods.table import DEFAULT_METHOD, METHODS, method_class

pytestmark = pytest.mark.parametrize("method", METHODS)


def test_suggestions_are_ranked_explained_and_new_to_the_draft(recommender, example_posts, method):
    recommender.load(example_posts)
    draft = "Solar panels for the school roof #communityenergy"
    found = recommender.suggest(draft, k=3, method=method, explain=True)
    scores = [suggestion.score for suggestion in found]
    assert 0 < len(found) <= 3
    assert scores == sorted(scores, reverse=True)
    assert all(suggestion.reasons and suggestion.score > 0 for suggestion in found)
    assert "CommunityEnergy" not in [suggestion.tag for suggestion in found]
    assert method == "popular" or found[0].tag == "SolarPower"


def test_an_empty_folder_suggests_only_new_hashtags(recommender, method):
    assert recommender.suggest("my kitten", method=method, new=False) == []
    assert bool(recommender.suggest("my kitten", method=method)) == (method == DEFAULT_METHOD)


def test_a_new_post_counts(recommender, example_posts, method):
    recommender.load(example_posts)
    recommender.suggest("quince jelly", method=method)
    recommender.add(Post(f"Quince jelly, jar {n} #Preserves") for n in range(20))
    assert recommender.suggest("quince jelly", method=method)[0].tag == "Preserves"


def test_an_unknown_setting_is_named(recommender, method):
    with pytest.raises(InputError, match="no setting 'colour'"):
        recommender.suggest("draft", method=method, settings={"colour": "red"})


def test_what_is_declared_as_a_file_setting_is_a_setting(method):
    kind = method_class(method)
    assert set(kind.file_settings) <= {field.name for field in fields(kind.Settings)}
