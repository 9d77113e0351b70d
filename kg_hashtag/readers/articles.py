"""What a blog's feed and its Markdown sources share: a title, a body and labels."""

import re
from collections.abc import Iterable

_BETWEEN_WORDS = re.compile(r"[\s/&,:_-]+")
_NO_LABEL = re.compile(r"(?i)uncategori[sz]ed$|https?://")


def text_of(title: str, body: str) -> str:
    """A short post's title is often only the beginning of its body."""
    return body if body.startswith(title.rstrip(".… ")) else f"{title}\n\n{body}".strip()


def as_hashtags(labels: Iterable[str]) -> list[str]:
    """The label "sour dough" would be posted as #SourDough."""
    tags = []
    for label in labels:
        words = list(filter(None, _BETWEEN_WORDS.split(label.strip().lstrip("#"))))
        if words and not _NO_LABEL.match(label.strip()):
            capitalised = (word[0].upper() + word[1:] for word in words)
            tags.append("".join(capitalised) if len(words) > 1 else words[0])
    return list(dict.fromkeys(tags))
