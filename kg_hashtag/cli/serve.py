"""`serve`: the HTTP service and its web page."""

import gc
import os
from typing import Annotated

import typer

from kg_hashtag.cli.options import WholeHome, open_home
from kg_hashtag.cli.output import say
from kg_hashtag.disk.home import data_folder
from kg_hashtag.records.service import DEFAULT_PORT, TOKEN_VARIABLE

commands = typer.Typer()

MOST_WORKERS = 4
"""So many keep up with the one process that speaks HTTP."""


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = DEFAULT_PORT,
    host: Annotated[
        str, typer.Option(help=f"Any but a loopback address needs a secret in {TOKEN_VARIABLE}.")
    ] = "127.0.0.1",
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="A site whose pages may call; may be repeated."),
    ] = None,
    max_upload: Annotated[
        int, typer.Option(min=1, metavar="MIB", help="The largest file that may be uploaded.")
    ] = 4096,
    workers: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=64,
            help="Processes for plain suggestions; with 0, one process does everything."
            f" [default: 2 to {MOST_WORKERS}, by the cores]",
        ),
    ] = None,
    home: WholeHome = None,
) -> None:
    """Answer over HTTP, and serve a page to paste drafts into."""
    from kg_hashtag.service import server
    from kg_hashtag.service.guard import Access

    access = Access(max_upload * 2**20, os.environ.get(TOKEN_VARIABLE), tuple(allow_origin or ()))
    if workers is None:
        workers = max(2, min(MOST_WORKERS, (os.cpu_count() or 1) - 2))
    with server.listen(host, port, access) as listener:

        def announce() -> None:
            # What is loaded by now stays; looking through much for garbage would pause requests.
            gc.freeze()
            gc.set_threshold(1_000)
            say(f"Serving on {server.address_of(listener)} (Ctrl+C stops it)")

        if workers:
            server.WithWorkers(data_folder(home), access, workers, announce).run([listener])
            return
        from kg_hashtag.service.warming import warm_up

        with open_home(home) as recommender:
            warm_up(recommender)
            running = server.in_one_process(recommender, access)
            announce()
            running.run([listener])
