"""Any mix of posting, editing, deleting and faults ends in step, once the server works again."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.feeds.test_faults import FAULTS, empty_page


@pytest.mark.parametrize("seed", range(2))
def test_faults_at_random_lose_nothing(seed, site, source, recommender, stored, is_in_step):
    chance, deleted = random.Random(seed), set()
    site.post(120)
    recommender.follow(source)
    for step in range(10):
        held = {post.id for post in stored()}
        site.post(chance.choice([1, 3, 130]))
        edited, *gone = chance.sample(list(site.posts)[:-1], 3)
        site.posts[edited].text += f" #Step{step}"
        site.posts[edited].edited_at = datetime(2025, 1, 1, tzinfo=UTC) + timedelta(step)
        deleted |= {str(site.posts.pop(number).number) for number in gone}
        site.faults.clear()
        site.fail("", lambda right: right, chance.randrange(6))
        site.fail(r"statuses\?|timelines|getAuthorFeed", empty_page, chance.random() < 0.3)
        site.fail("", chance.choice(list(FAULTS.values())), chance.choice([2, 4]))
        recommender.refresh()
        lost = held - {post.id for post in stored()}
        assert {id.rpartition("/")[2] for id in lost} <= deleted
    site.faults.clear()
    for _ in range(12):  # Two rounds, at most.
        recommender.refresh()
    assert is_in_step()
