"""`kg-hashtag mcp`, started and asked by the SDK's own client."""

import asyncio
import json
import os
import subprocess
import sys

import msgspec
import pytest
from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

from kg_hashtag import Post, Recommender
from kg_hashtag.records.arguments import arguments_of
from kg_hashtag.verbs.base import VERBS
from kg_hashtag.verbs.request import Change

DRAFT = "Dawn walk to count the birds by the river"
EXAMPLES = {
    "text": DRAFT,
    "posts": [DRAFT, "Sourdough"],
    "prefix": "bi",
    "first": "A trumpet",
    "second": "A trombone",
    "tag": "BirdCount",
    "platform": "x",
}
COMMAND = ("-m", "kg_hashtag", "mcp")
# The command, in a program that has one more verb, which is careless with standard output.
WITH_A_NEW_VERB = """
import os
from kg_hashtag.cli import main
from kg_hashtag.verbs.base import verb
from kg_hashtag.verbs.request import Lookup

class Twice(Lookup[int]):
    "Double a number."
    number: int

@verb(Twice)
def twice(self, asked):
    print("stray"), os.write(1, b"stray")
    return 2 * asked.number

main()
"""


def converse(talk, *arguments, **options):
    async def run():
        server = StdioServerParameters(
            command=sys.executable, args=list(map(str, arguments)), env=dict(os.environ)
        )
        async with Client(server, **options) as client:
            return await talk(client)

    return asyncio.run(run())


def test_every_read_verb_is_a_tool_and_answers_as_the_library_does(recommender, example_posts):
    recommender.load(example_posts)
    before = recommender.stats()

    async def talk(client):
        answers = {}
        for tool in (await client.list_tools()).tools:
            arguments = {name: EXAMPLES[name] for name in tool.input_schema.get("required", ())}
            # The client checks each answer against the tool's output schema.
            answers[tool.name] = tool, arguments, await client.call_tool(tool.name, arguments)
        return answers

    answers = converse(talk, *COMMAND)
    assert {"suggest", "suggest_many", "trending", "neighbours", "stats"} <= answers.keys()
    assert answers.keys().isdisjoint({"add", "forget", "block", "load", "export", "cypher"})
    for name, (tool, arguments, answer) in answers.items():
        Draft202012Validator(tool.input_schema).validate(arguments)
        assert (tool.annotations.read_only_hint, answer.is_error) == (True, False)
        assert tool.description
        assert all(one["description"] for one in tool.input_schema["properties"].values())
        assert "settings" not in tool.input_schema["properties"]
        assert json.loads(answer.content[0].text) == answer.structured_content
        expected = json.loads(msgspec.json.encode(getattr(recommender, name)(**arguments)))
        if name.startswith("suggest") or name == "complete":  # Scores move with the clock.
            assert tags_in(answer.structured_content["result"]) == tags_in(expected) != []
        else:
            assert answer.structured_content["result"] == expected
    assert recommender.stats() == before


def tags_in(found):
    return [tags_in(one) if isinstance(one, list) else one["tag"] for one in found]


def test_no_read_verb_takes_a_file():
    reads = [kind for kind in VERBS if not issubclass(kind, Change)]
    hints = [str(one.hint) for kind in reads for one in arguments_of(kind).values()]
    assert [hint for hint in hints if "Path" in hint] == []


def test_a_mistake_is_named_and_the_server_goes_on(tmp_path):
    mistakes = {
        "'text' is missing": {},
        "k must be a whole number from 1 to 100": {"text": "a", "k": 0},
        "no platform 'fax'": {"text": "a", "platform": "fax"},
        "no argument 'autor'": {"text": "a", "autor": "ann"},
        "'soon' is not a time": {"text": "a", "at": "soon"},
        "No tool takes settings": {"text": "a", "settings": {"model": str(tmp_path / "a")}},
    }

    async def talk(client):
        for words, arguments in mistakes.items():
            answer = await client.call_tool("suggest", arguments)
            assert (answer.is_error, words in answer.content[0].text) == (True, True)
        with pytest.raises(MCPError, match="no tool 'forget'"):
            await client.call_tool("forget", {"author": "ann"})
        return await client.call_tool("blocks")

    assert converse(talk, *COMMAND, mode="legacy").structured_content == {"result": []}


def test_it_answers_from_the_named_folder_as_it_is_now(tmp_path):
    async def talk(client):
        for number in range(2):
            assert (await client.call_tool("stats")).structured_content["result"]["posts"] == number
            with Recommender(tmp_path / "other") as other:
                other.add([Post(f"Moth {number} #MothNight")])

    converse(talk, *COMMAND, "--home", tmp_path / "other")


def test_it_keeps_to_its_collection_and_lets_that_be_removed(recommender):
    recommender.add([Post("One #root")])
    for name in ("ann", "bob"):
        with Recommender(collection=name) as own:
            own.add([Post(f"One #{name}")])

    async def talk(client):
        async def hashtags():
            return tags_in((await client.call_tool("hashtags")).structured_content["result"])

        assert await hashtags() == ["ann"]
        assert await asyncio.to_thread(recommender.remove_collection, "ann")
        assert await hashtags() == []

    converse(talk, *COMMAND, "--collection", "ann")
    assert [one.name for one in recommender.collections()] == ["bob"]


def test_a_new_read_verb_appears_by_itself_and_its_prints_miss_the_wire():
    strays = []

    async def note(message):
        strays.append(message)

    async def talk(client):
        answer = await client.call_tool("twice", {"number": 21})
        return (await client.list_tools()).tools[0], answer

    tool, answer = converse(talk, "-c", WITH_A_NEW_VERB, "mcp", message_handler=note)
    assert (tool.description, answer.structured_content) == ("Double a number.", {"result": 42})
    assert strays == []


def test_it_ends_silently_with_its_input():
    done = subprocess.run([sys.executable, *COMMAND], input=b"", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_without_the_extra_it_says_what_to_install(cli, monkeypatch):
    monkeypatch.delitem(sys.modules, "kg_hashtag.assistants", raising=False)
    monkeypatch.setitem(sys.modules, "mcp", None)
    done = cli("mcp")
    assert (done.returncode, done.stdout, "kg-hashtag[mcp]" in done.stderr) == (1, "", True)
