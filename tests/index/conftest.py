import mmap

import numpy as np
import pytest

from kg_hashtag.index.places import LARGEST_ARENA


@pytest.fixture
def largest_arena(tmp_path):
    """8 GB of address space. Only the pages that a test touches take memory or disk."""
    with (tmp_path / "arena").open("w+b") as file:
        file.truncate(4 * LARGEST_ARENA)
        return np.frombuffer(mmap.mmap(file.fileno(), 0), np.int32)
