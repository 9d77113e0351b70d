"""What the service and its client agree on, besides the records of the verbs."""

from dataclasses import dataclass
from ipaddress import ip_address
from typing import Literal

from msgspec import UNSET, UnsetType

from kg_hashtag.records.posts import LoadReport

DEFAULT_PORT = 8765
TOKEN_VARIABLE = "KG_HASHTAG_TOKEN"
API = "/v1"
JSON_LINES = "application/x-ndjson"
RETRY_KEY = "Idempotency-Key"
"""A write that is sent again under the same key gets the first one's answer."""
REVISION_HEADER = "Graph-Revision"

MAX_BODY_BYTES = 16 * 2**20


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(slots=True)
class Failure:
    """The body of every refusal."""

    error: str
    """The name of a class in `kg_hashtag.errors`."""
    message: str
    columns: list[str] | UnsetType = UNSET
    """Of a refused file, if naming one as `text_column` or the like may help."""


@dataclass(slots=True)
class LoadEvent:
    """One line of the answer to an upload. The last has a report or a failure."""

    done: int = 0
    total: int = 0
    """Bytes of the file."""
    report: LoadReport | None = None
    failure: Failure | None = None


@dataclass(slots=True)
class Health:
    revision: int
    """Of the store. Every write raises it."""
    graph: Literal["current", "behind", "failing"]
    graph_revision: int | None
    """The revision of the store that graph answers reflect."""


@dataclass(slots=True)
class Choices:
    """What a request may name."""

    methods: dict[str, str]
    """Each with its summary."""
    default_method: str
    platforms: list[str]
    max_upload_bytes: int
    platform_names: dict[str, str]
    """Each platform as people write it."""
    formats: list[str]


@dataclass(slots=True)
class MastodonDay:
    """Mastodon writes these numbers as strings."""

    day: str
    """Midnight UTC, in seconds since 1970."""
    uses: str
    accounts: str


@dataclass(slots=True)
class MastodonTag:
    name: str
    url: str
    history: list[MastodonDay]
    """The last seven days, today first."""
