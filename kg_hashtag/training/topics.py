"""Lay out the built-in topic graph: `python -m kg_hashtag.training.topics --output FILE`."""

from pathlib import Path
from typing import Annotated

import typer

from kg_hashtag.disk.arrays import write_arrays
from kg_hashtag.knowledge.sources import built_in
from kg_hashtag.knowledge.topic_building import build_topic_graph


def main(output: Annotated[Path, typer.Option(help="Where to write it.")]) -> None:
    """It is shipped, since building it would take a new install several seconds."""
    write_arrays(output, build_topic_graph(built_in()))


if __name__ == "__main__":
    typer.run(main)
