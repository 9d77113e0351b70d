"""The command that trains the ranker."""

from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

import typer

from kg_hashtag.errors import KgHashtagError
from kg_hashtag.training.archives import posts_in, trainable_posts
from kg_hashtag.training.learning import train
from kg_hashtag.training.mixture import mixture_for


def main(
    files: Annotated[list[Path], typer.Argument(help="One corpus of posts each.")],
    output: Annotated[Path, typer.Option(help="Where to write the model.")],
    accounts: Annotated[
        Path | None, typer.Option(help="A folder with one account's posts in each file.")
    ] = None,
    everyday: Annotated[
        Path | None, typer.Option(help="Posts on many subjects, to ask as off-topic drafts.")
    ] = None,
    effort: Literal["normal", "low"] = "normal",
    validation: Annotated[
        bool, typer.Option(help="Also leave out the stretch before each test tail, to tune on it.")
    ] = False,
) -> None:
    """Train the ranker on what precedes each file's test tail."""
    try:
        corpora = [trainable_posts(file, keep_validation_out=validation) for file in files]
        people = [posts_in(file) for file in sorted(accounts.glob("*"))] if accounts else []
        mixture = mixture_for(effort, posts_in(everyday) if everyday else [])
    except KgHashtagError as error:
        raise typer.BadParameter(str(error)) from error
    parts = [
        *chain(
            *map(mixture.of_corpus, corpora), mixture.of_accounts(people), mixture.of_newcomers()
        )
    ]
    count = sum(len(part.labels) for part in parts)
    train(parts, mixture.replay.encoder, effort).save(output)
    typer.echo(f"Trained on {count:,} drafts: {output}")


typer.run(main)
