"""Count how customary hashtags are: `python -m kg_hashtag.training.customs POSTS --output FILE`."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from kg_hashtag.disk.arrays import write_arrays
from kg_hashtag.knowledge.customs import Customs
from kg_hashtag.numeric.arrays import code_points
from kg_hashtag.numeric.hashing import letter_keys, numbering
from kg_hashtag.text.folding import bare_letters
from kg_hashtag.text.hashtags import key_of
from kg_hashtag.training.archives import posts_in
from kg_hashtag.training.strangers import labelled_drafts

DISCOUNTS = (3, 1)
"""Taken off each count. The ranker trains on these drafts, and must not find its answers here."""


def main(
    everyday: Annotated[Path, typer.Argument(help="Posts on many subjects.")],
    output: Annotated[Path, typer.Option(help="Where to write the counts.")],
) -> None:
    """Write each hashtag's key, but not its letters, with its uses."""
    # Spam repeats one list of hashtags, so each list counts once unless it is a single hashtag.
    lists = [post.tags for post in posts_in(everyday)]
    lists = [
        *(tags for tags in lists if "\n" not in tags),
        *{tags for tags in lists if "\n" in tags},
    ]
    counts = (
        _counts(tags.split("\n") for tags in lists),
        _counts(one.tags for one in labelled_drafts()[0]),
    )
    names = sorted({name for own in counts for name in own})
    uses = np.array([[own[name] for own in counts] for name in names]) - DISCOUNTS
    is_kept = (uses > 0).any(axis=1)
    slots, keys, _ = numbering(letter_keys(code_points(names))[is_kept])
    write_arrays(output, Customs(slots, keys, uses[is_kept].clip(0).astype(np.int32))._asdict())
    typer.echo(f"{is_kept.sum():,} hashtags: {output}")


def _counts(lists: Iterable[list[str]]) -> Counter[str]:
    return Counter(name for tags in lists for name in {bare_letters(key_of(tag)) for tag in tags})


if __name__ == "__main__":
    typer.run(main)
