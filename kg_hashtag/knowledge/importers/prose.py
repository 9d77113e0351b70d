"""Running text for word vectors: a Wikipedia dump, WikiExtractor's output, or plain text."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import iterparse

from kg_hashtag.disk.opening import Content
from kg_hashtag.errors import InputError
from kg_hashtag.knowledge.cooccurrence import Cooccurrences
from kg_hashtag.knowledge.lexicon import Lexicon
from kg_hashtag.knowledge.reading import read_tokens
from kg_hashtag.knowledge.vectors import WordVectors
from kg_hashtag.text.tokens import tokenise

BATCH_CHARACTERS = 20_000_000
_VERBATIM = re.compile(r"<(math|chem|nowiki|pre|code|source|syntaxhighlight)\b[^<>/]*>[^<]*+")
"""A formula's `{{` is no template's, and must not pair with the `}}` of a later formula."""
_BRACKETS = re.compile(r"\{\{|\}\}|\{\||\|\}(?!\})|<ref(?=\b[^<>]*(?<!/)>)|</ref>|<!--|-->")
_OPENER_OF = {"}}": "{{", "|}": "{|", "</ref>": "<ref", "-->": "<!--"}
_MARKUP = re.compile(
    r"\[\[(?:File|Image|Category):[^\[\]]*"  # the link's own name and options
    r"|\[\[[^\[\]|]*\|"  # a link's target, where other words are shown
    r"|<[^<>]*>|^=.*$",
    re.MULTILINE,
)


def is_dump(source: Content) -> bool:
    return "<mediawiki" in source.head_text[:200]


def is_prose(source: Content) -> bool:
    return source.suffix == ".txt" or is_dump(source) or source.head_text.startswith("<doc ")


def vectors_from(source: Content, lexicon: Lexicon) -> WordVectors:
    if "\0" in source.head_text:
        raise InputError(f"{source.name} is not UTF-8 text. Save it as UTF-8.")
    counts = Cooccurrences()
    for paragraphs in _batches(_dump_lines(source) if is_dump(source) else source.lines()):
        reading = read_tokens(lexicon, tokenise(paragraphs))
        counts.add(reading.rows, reading.lemmas)
    return counts.vectors()


def _batches(lines: Iterator[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for line in lines:
        if line.strip() and not line.startswith(("<doc ", "</doc>")):
            batch.append(line)
            size += len(line)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _dump_lines(source: Content) -> Iterator[str]:
    """Of articles only: no redirects, and no talk, template or other pages."""
    events = iterparse(source.stream, events=("start", "end"))
    _, root = next(events)
    for event, page in events:
        if event == "end" and page.tag.endswith("page"):
            if page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None:
                yield from plain_text(page.findtext("{*}revision/{*}text", "")).splitlines()
            root.clear()


def plain_text(wikitext: str) -> str:
    """Without templates, tables, references and comments, which nest, and without link targets.

    A bracket with no partner is text, as in MediaWiki. On 5.7 MB of Wikipedia this takes 0.07 s,
    and counting the words 0.3 s; wikitextparser takes 1.3 s and mwparserfromhell 3.0 s.
    """
    wikitext = _VERBATIM.sub(" ", wikitext)
    unclosed: dict[str, list[int]] = {opener: [] for opener in _OPENER_OF.values()}
    spans = []
    for bracket in _BRACKETS.finditer(wikitext):
        if bracket[0] in unclosed:
            unclosed[bracket[0]].append(bracket.start())
        elif starts := unclosed[_OPENER_OF[bracket[0]]]:
            spans.append((starts.pop(), bracket.end()))
    pieces, resume = [], 0
    for start, end in sorted(spans):
        pieces.append(wikitext[resume:start])
        resume = max(resume, end)
    return _MARKUP.sub(" ", " ".join([*pieces, wikitext[resume:]]))
