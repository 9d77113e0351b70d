"""Asking one site for replies: patiently, within limits, and never asking another."""

import logging
import math
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any, NamedTuple, TypeVar

import httpx
import msgspec
from dateutil.parser import isoparse

from kg_hashtag.errors import FeedError
from kg_hashtag.records.service import is_loopback

SILENCE_SECONDS = 20.0
REPLY_SECONDS = 60.0
"""For a whole reply, which a server could otherwise send a byte at a time."""
MAX_REPLY_BYTES = 32 * 2**20
MOST_REDIRECTS = 5
SECONDS_BEFORE_RETRIES = (1.0, 2.0, 4.0)
LONGEST_WAIT_SECONDS = 360
"""Mastodon's allowance is renewed every five minutes. A longer pause ends the refresh."""
LONGEST_PAUSE_SECONDS = 7 * 86_400
NOTABLE_WAIT_SECONDS = 5

_REMEDIES = {
    **dict.fromkeys((400, 404, 410), " Check the name or address."),
    **dict.fromkeys((401, 403, 422), " Only what it shows without a login can be followed."),
}

Value = TypeVar("Value")


class PostponedError(FeedError):
    """The time is up, or the server has asked for a pause that is too long to wait for."""


class RefusedError(FeedError):
    """An answer such as 404, which asking again would not change."""

    def __init__(self, reply: "Reply") -> None:
        said = _Complaint()
        with suppress(ValueError, RecursionError):
            said = msgspec.json.decode(reply.body, type=_Complaint)
        self.status, self.code, self.detail = reply.status, said.error, said.message
        """Only an API gives a `code`: a proxy's error page has none."""
        cause = said.message or said.error or httpx.codes.get_reason_phrase(reply.status)
        remedy = _REMEDIES.get(reply.status, "")
        super().__init__(f"{site_of(reply.url)} answered {reply.status} ({cause:.100}).{remedy}")


class _Complaint(msgspec.Struct):
    error: str = ""
    message: str = ""


class _PassingError(Exception):
    """A fault that may be over by the next attempt."""


class Reply(NamedTuple):
    url: httpx.URL
    """After any redirects."""
    status: int
    headers: httpx.Headers
    links: Mapping[str | None, Mapping[str, str]]
    """Of the `Link` header, by relation."""
    body: bytes
    has_moved: bool = False
    """Whether it came by redirects, all of them permanent."""


class Fetcher:
    """For one refresh of one source. With `seconds`, it starts no request after that long."""

    def __init__(self, seconds: float | None, paused_until: float) -> None:
        self.requests = 0
        self.paused_until = paused_until
        """Seconds since 1970 before which the server wants no request."""
        self.before_waiting: Callable[[], None] = lambda: None
        self._deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        self._client: httpx.Client | None = None

    def close(self) -> None:
        if self._client:
            self._client.close()

    def get_json(self, address: str, kind: type[Value], **query: Any) -> Value:
        return self.get(address, lambda reply: msgspec.json.decode(reply.body, type=kind), query)

    def get(
        self,
        address: str,
        parse: Callable[[Reply], Value],
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Value:
        """A ValueError from `parse` counts as a reply that was cut short, and is tried again."""
        try:
            url = httpx.URL(address, params=query) if query else httpx.URL(address)
        except httpx.InvalidURL as error:
            raise FeedError(f"{address:.200} cannot be asked: {error}.") from error
        for rest in (0.0, *SECONDS_BEFORE_RETRIES):
            if rest and not self.paused_until and time.monotonic() + rest > self._deadline:
                break
            self._wait(url, rest)
            try:
                reply = self._through_redirects(url, headers)
                if reply.status in (408, 429, 500) or reply.status > 501:
                    raise _PassingError(RefusedError(reply))
                if reply.status not in (200, 304):
                    raise RefusedError(reply)
                return parse(reply)
            except _PassingError as error:
                fault = str(error)
            except (ValueError, OverflowError, RecursionError, zlib.error) as error:
                fault = f"{site_of(url)} gave no usable reply ({str(error).rstrip('.'):.200})."
        raise FeedError(f"{fault} Try again later.")

    def _wait(self, url: httpx.URL, rest: float = 0) -> None:
        pause = self.paused_until - time.time()
        rest = max(rest, pause)
        if rest > min(LONGEST_WAIT_SECONDS, self._deadline - time.monotonic()):
            cause = f"asks for a pause of {math.ceil(pause):,} s" if pause > 0 else "took too long"
            raise PostponedError(f"{site_of(url)} {cause}. Try again later.")
        if rest > NOTABLE_WAIT_SECONDS:
            self.before_waiting()
            logging.getLogger(__name__).warning("Waiting %.0f s, as %s asks.", rest, site_of(url))
        time.sleep(rest)

    def _through_redirects(self, url: httpx.URL, headers: Mapping[str, str] | None) -> Reply:
        target, statuses = url, set[int]()
        for _ in range(MOST_REDIRECTS + 1):
            reply = self._request(target, headers)
            if reply.status not in (301, 302, 303, 307, 308) or "location" not in reply.headers:
                return reply._replace(has_moved=bool(statuses) and statuses <= {301, 308})
            statuses.add(reply.status)
            target = within_site(url, target, reply.headers["location"])
            self._wait(target)
        raise FeedError(f"{site_of(url)} redirects in a circle. Check the address.")

    def _request(self, url: httpx.URL, headers: Mapping[str, str] | None) -> Reply:
        if self._client is None or self._client.is_closed:
            self._client = _new_client(url)
        # httpx limits each silence but not their sum, so a watchdog hangs up.
        watchdog = threading.Timer(REPLY_SECONDS, self._client.close)
        watchdog.start()
        self.requests += 1
        try:
            with self._client.stream("GET", url, headers=headers) as response:
                pause = min(pause_asked(response.headers), LONGEST_PAUSE_SECONDS)
                self.paused_until = time.time() + pause if pause > 0 else 0.0
                body = _body(response)
                return Reply(url, response.status_code, response.headers, response.links, body)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            is_slow = isinstance(error, httpx.TimeoutException) or self._client.is_closed
            cause = "it took too long" if is_slow else str(error).rstrip(".")
            raise _PassingError(f"{site_of(url)} gave no whole reply ({cause:.200}).") from error
        finally:
            watchdog.cancel()


def site_of(url: httpx.URL | str) -> str:
    return httpx.URL(url).netloc.decode()


def within_site(followed: httpx.URL, page: httpx.URL, link: str) -> httpx.URL:
    """Where a page's link or redirect leads, if that is the followed host or a name under it."""
    try:
        target = page.join(link)
    except (httpx.InvalidURL, ValueError) as error:
        raise FeedError(
            f"{site_of(followed)} leads to {link!r:.100}, which is no address."
        ) from error
    if not (
        f".{target.host}".endswith(f".{followed.host.removeprefix('www.')}")
        and target.port == followed.port
        and target.scheme in (followed.scheme, "https")
        and not target.userinfo
    ):
        raise FeedError(
            f"{site_of(followed)} leads to {target!s:.200}, which you do not follow."
            " If you trust it, follow that address instead."
        )
    return target


def pause_asked(headers: httpx.Headers) -> float:
    """In seconds, by `Retry-After` or by an allowance that is used up."""
    ends = [headers.get("retry-after", "")]
    for prefix in ("x-ratelimit", "ratelimit"):
        if headers.get(f"{prefix}-remaining") == "0":
            ends.append(headers.get(f"{prefix}-reset", ""))
    # By the server's clock, which this machine's may not agree with.
    now = _time_of(headers.get("date", ""), 0) or time.time()
    return max(_time_of(end, now) - now for end in ends)


def _time_of(text: str, now: float) -> float:
    """From seconds to go, seconds since 1970, or a date in ISO's or HTTP's form. Else `now`."""
    with suppress(ValueError, OverflowError):
        if text.replace(".", "", 1).isdecimal():
            return float(text) if float(text) > 1e9 else now + float(text)
        return (isoparse(text) if text[:4].isdecimal() else parsedate_to_datetime(text)).timestamp()
    return now


def _new_client(url: httpx.URL) -> httpx.Client:
    return httpx.Client(
        headers={"User-Agent": f"kg-hashtag/{version('kg-hashtag')}", "Accept-Encoding": "gzip"},
        timeout=SILENCE_SECONDS,
        trust_env=not is_loopback(url.host),
    )


def _body(response: httpx.Response) -> bytes:
    """Unpacked here, because httpx would unpack any amount."""
    body = _at_most(response.iter_raw(), response.url)
    if body and response.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip"):
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
        body = _at_most([unpacker.decompress(body, MAX_REPLY_BYTES + 1)], response.url)
        if not unpacker.eof:
            raise ValueError("it was cut short")
    return body


def _at_most(chunks: Iterable[bytes], url: httpx.URL) -> bytes:
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise FeedError(
                f"{site_of(url)} sent more than {MAX_REPLY_BYTES // 2**20} MiB in one reply."
                " If that is a feed, download it and use `load`."
            )
    return bytes(body)
