"""HTML becomes the text that its reader would see."""

import re

from selectolax.lexbor import LexborHTMLParser

MAX_ELEMENTS = 5_000
"""In one post's HTML, whose parsing takes time quadratic in the depth."""

_BREAK = re.compile(r"<br\s*/?>|</li>")
_OTHER_PARAGRAPH_END = re.compile(r"</(?:blockquote|pre|h\d)>")
_BLOCK_END = re.compile(r"</(?:div|t[dhr]|d[td]|figcaption)>|<hr\s*/?>")
_AROUND_BREAK = re.compile(r" ?\n ?")
_BLANK_LINES = re.compile(r"\n{3,}")
_SPACES = re.compile(r"[ \t\r]+")
# A post about HTML says "wrap it in <p>" or "use <br> here". Markup stands tight against its text.
_IS_MARKUP = re.compile(
    r"""(?s)\A\s*<(p|div|span|h\d|ul|blockquote)\b[^<>]*>.*</\w+>\s*\Z"""
    r"""|<a [^<>]*href=[^<>]*>(<span[^<>]*>)?([#@]|http)"""
    r"""|[^\s`'"(]<br ?/?>[^`'")]|<br ?/?>[\w#]"""
)


def page_of(html: str) -> LexborHTMLParser:
    """Parsed, with line breaks where the markup shows them."""
    if html.count("<") > 2 * MAX_ELEMENTS:
        raise ValueError(f"its HTML has over {MAX_ELEMENTS:,} elements")
    html = _BREAK.sub("\n", html).replace("</p>", "\n\n</p>")
    return LexborHTMLParser(_OTHER_PARAGRAPH_END.sub(lambda end: f"\n\n{end[0]}", html))


def as_plain_text(text: str) -> str:
    """Of a field that may hold either plain text or HTML."""
    return prose_of(text, without="script, style") if _IS_MARKUP.search(text) else text


def prose_of(html: str, without: str = "script, style, pre, code") -> str:
    """Code is left out, since its `#include` and `#ffaa00` are no hashtags."""
    page = page_of(_BLOCK_END.sub("\n\\g<0>", html))
    for element in reversed(page.css(without)):  # Inner ones first, while they still exist.
        element.decompose()
    text = _AROUND_BREAK.sub("\n", _SPACES.sub(" ", page.text()))
    return _BLANK_LINES.sub("\n\n", text).strip()
