"""Ontologies, semantic networks and similarity."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kg_hashtag.cli.options import AsJson, Home, open_home, spread, verb_command
from kg_hashtag.cli.output import say, say_json, say_table, warn
from kg_hashtag.records.knowledge import Concept, Network, Ontology, Similarity
from kg_hashtag.verbs import requests

commands = typer.Typer()
ontology = typer.Typer(no_args_is_help=True)
commands.add_typer(
    ontology, name="ontology", help="Load, list, show, correct and remove knowledge."
)

Tag = Annotated[str, typer.Argument(help="A hashtag.")]
CONCEPT_HELP = "An IRI, a word, or WORD:2 for the second sense in `ontology show WORD`."


class Format(StrEnum):
    TREE = "tree"
    SVG = "svg"
    TURTLE = "turtle"
    OWL = "owl"
    OWL_XML = "owlxml"


@commands.command(help=requests.Network.__doc__)
@spread
def network(
    asked: requests.Network,
    format: Annotated[
        Format, typer.Option(help="owl is OWL in RDF/XML; owlxml is OWL 2's own XML syntax.")
    ] = Format.TREE,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    with open_home(home) as recommender:
        found = recommender.ask(asked)
    if as_json:
        say_json(found)
    elif found.nodes or format != Format.TREE:
        say(_written(found, format).rstrip())
    else:
        warn("The text has no words that stand for concepts.")


@verb_command(commands, requests.Similar)
def say_similarity(_: object, found: Similarity) -> None:
    rows = [(name, f"{s:.3f}", f"{found.weights[name]:.2f}") for name, s in found.layers.items()]
    say_table([("layer", "score", "weight"), *rows, ("total", f"{found.score:.3f}", "")])
    for sentence in found.bridges:
        say(sentence)


@ontology.command("load")
def load_ontology(
    file: Annotated[Path, typer.Argument(help="A file, compressed or not, or a WordNet folder.")],
    name: Annotated[
        str | None, typer.Option(help="What to call it. [default: the file's name]")
    ] = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Import OWL, SKOS, OBO, DBpedia's facts, a Wikipedia dump, plain text or WordNet."""
    with open_home(home) as recommender:
        report = recommender.load_ontology(file, name)
    if as_json:
        say_json(report)
        return
    say(f"Loaded {report.name}: {_contents(report)}.")
    if report.kind == "ontology":
        say(f"Aligned to WordNet: {report.aligned:,}.")
    if examples := report.unaligned_examples:
        alone = report.concepts - report.aligned
        say(f"Kept as concepts of their own: {alone:,}, such as {'; '.join(examples)}.")
    if report.left_out:
        counts = (f"{property} {count:,}" for property, count in report.left_out.items())
        say(f"Statements left out: {', '.join(counts)}.")
    if report.relations_over_limit:
        warn(
            f"{report.relations_over_limit:,} RELATED relations are over the limit for one file and"
            " were left out. Load the part of it that your posts are about."
        )
    for iri in report.imports_not_followed:
        say(f"Not fetched: {iri}. If you need it, download it and load it too.")


@ontology.command("list")
def list_ontologies(as_json: AsJson = False, home: Home = None) -> None:
    """List the WordNet in use, every import, and the starter vocabulary."""
    with open_home(home) as recommender:
        reports = recommender.ontologies()
    if as_json:
        say_json(reports)
    else:
        say_table((one.name, _contents(one), one.file or "built in") for one in reports)


@ontology.command()
def show(
    word: Annotated[str, typer.Argument(help="A word, a phrase or a #hashtag.")],
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Show a word's senses, their relations, and the words that go with it."""
    with open_home(home) as recommender:
        found = recommender.word(word)
    if as_json:
        say_json(found)
        return
    for number, concept in enumerate(found.concepts, start=1):
        say(f"{number}. {_defined(concept)}")
        if concept.confidence:
            say(f"   what {word.strip()} means here, with confidence {concept.confidence:.2f}")
        _list("   same as", concept.synonyms)
        _list("   is a", concept.parents)
        _list("   includes", concept.children)
        _list("   part of", concept.wholes)
        _list("   has parts", concept.parts)
        for predicate, others in concept.related.items():
            _list(f"   {predicate}", others)
        for predicate, others in concept.related_from.items():
            stated = concept.related.get(predicate, [])
            _list(f"   {predicate} of", [other for other in others if other not in stated])
        _list("   hashtags", [f"#{tag}" for tag in concept.hashtags])
    _list("Occurs with", found.occurs_with)
    _list("Used like", found.used_like)
    if not found.concepts:
        warn(f"No ontology knows {word!r}.")


@ontology.command()
def link(
    tag: Tag,
    concept: Annotated[str, typer.Argument(help=CONCEPT_HELP)],
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Say what a hashtag means, for the graph and for suggestions."""
    with open_home(home) as recommender:
        _say_meanings(tag, recommender.link(tag, concept), as_json)


@ontology.command()
def unlink(
    tag: Tag,
    concept: Annotated[str | None, typer.Argument(help=f"{CONCEPT_HELP} [default: any]")] = None,
    as_json: AsJson = False,
    home: Home = None,
) -> None:
    """Say that a hashtag does not mean a concept."""
    with open_home(home) as recommender:
        _say_meanings(tag, recommender.unlink(tag, concept), as_json)


@ontology.command()
def remove(
    name: Annotated[str, typer.Argument(help="As `ontology list` shows it.")], home: Home = None
) -> None:
    """Remove an import, or the starter vocabulary. `ontology load starter` brings that back."""
    with open_home(home) as recommender:
        recommender.remove_ontology(name)
    say(f"Removed {name}.")


def _say_meanings(tag: str, concepts: list[Concept], as_json: bool) -> None:
    if as_json:
        say_json(concepts)
        return
    for meaning in [*map(_defined, concepts)] or ["no concept."]:
        say(f"#{tag.strip().lstrip('#')} means {meaning}")


def _defined(concept: Concept) -> str:
    return f"{concept.label} ({concept.source}) {concept.definition}".rstrip()


def _written(found: Network, format: Format) -> str:
    from kg_hashtag.knowledge import drawing

    if format in (Format.TREE, Format.SVG):
        return drawing.as_tree(found) if format == Format.TREE else drawing.as_svg(found)
    from kg_hashtag.knowledge import export

    if format == Format.TURTLE:
        return export.as_turtle(found)
    return export.as_rdf_xml(found) if format == Format.OWL else export.as_owl_xml(found)


def _contents(report: Ontology) -> str:
    if report.kind == "vectors":
        return f"vectors for {report.words:,} words"
    relations = (f"{count:,} {kind}" for kind, count in report.relations.items())
    hashtags = [f"{report.hashtags:,} hashtags"] if report.hashtags else []
    return ", ".join([f"{report.concepts:,} concepts", *relations, *hashtags])


def _list(heading: str, words: list[str]) -> None:
    if words:
        say(f"{heading}: {', '.join(words)}")
