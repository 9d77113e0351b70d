"""`mcp`: the verbs that only read, for an assistant."""

import typer

from kg_hashtag.cli.options import Home, open_home
from kg_hashtag.errors import InputError

commands = typer.Typer()


@commands.command()
def mcp(home: Home = None) -> None:
    """Let an assistant ask for hashtags, by the Model Context Protocol. It can change nothing."""
    try:
        from kg_hashtag.assistants import serve
    except ImportError as error:
        raise InputError("`mcp` needs an extra: pip install 'kg-hashtag[mcp]'.") from error

    serve(lambda: open_home(home))
