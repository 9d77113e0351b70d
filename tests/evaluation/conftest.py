import random
from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from kg_hashtag import Post

START = datetime(2024, 1, 1, tzinfo=UTC)
TOPICS = {
    "baking": "bread oven flour dough yeast crust loaf butter",
    "cycling": "bicycle wheel pedal saddle helmet road chain hill",
    "garden": "tomato seed soil compost weed flower spade rain",
    "music": "guitar piano song concert chord drum melody band",
}


@pytest.fixture(scope="session")
def topical_posts():
    """400 invented posts, six hours apart, whose words give their one hashtag away."""
    generator = random.Random(1)
    posts = []
    for number in range(400):
        tag = generator.choice(list(TOPICS))
        words = " ".join(generator.sample(TOPICS[tag].split(), 5))
        when = START + timedelta(hours=6 * number)
        posts.append(Post(f"{words} #{tag}", f"author{number % 3}", when, f"post-{number}"))
    return posts


@pytest.fixture(scope="session")
def topical_file(topical_posts, tmp_path_factory):
    file = tmp_path_factory.mktemp("evaluation") / "posts.jsonl"
    file.write_bytes(msgspec.json.Encoder().encode_lines(topical_posts))
    return file
