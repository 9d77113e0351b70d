"""Who may ask, and for how much. Every request passes here before any of it is read."""

import secrets
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg_hashtag.records.service import API, MAX_BODY_BYTES, TOKEN_VARIABLE, is_loopback
from kg_hashtag.service.failures import refusal
from kg_hashtag.service.peers import is_own_user

UPLOAD_PATH = f"{API}/load"
OPEN_PATHS = ("/", "/health", "/openapi.json")
"""Like the page's files, these hold nothing of the posts."""
SAFETY_HEADERS = [
    (
        b"content-security-policy",
        # Trusted Types make the browser refuse any string that a script tries to use as markup.
        b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
        b" require-trusted-types-for 'script'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"private, no-cache"),
]


@dataclass(frozen=True)
class Access:
    max_upload_bytes: int
    token: str | None = None
    origins: tuple[str, ...] = ()
    """Other sites whose pages may call the service."""


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *SAFETY_HEADERS]
            await send(message)

        headers, path = Headers(scope=scope), scope["path"]
        limit = self._access.max_upload_bytes if path == UPLOAD_PATH else MAX_BODY_BYTES
        try:
            self._check_site(headers)
            if not (path in OPEN_PATHS or path.startswith("/page/")):
                if token := self._access.token:
                    _check_token(headers, token)
                else:
                    await _check_user(scope)
            _check_size(int(headers.get("content-length", 0)), limit)
            return await self._app(scope, _limited(receive, limit), send_safely)
        except HTTPException as error:
            return await refusal(error)(scope, receive, send_safely)

    def _check_site(self, headers: Headers) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        # Any site can point its own name at loopback, and so pass for the page. It cannot know
        # the token, so with one the service may go by whatever name a proxy gives it.
        if not self._access.token and not _names_loopback(host):
            raise HTTPException(
                403, "Without a token the service answers only to localhost or a loopback address."
            )
        if origin and origin.partition("://")[2] != host and origin not in self._access.origins:
            raise HTTPException(
                403, "A page of another site may not call the service. See serve --allow-origin."
            )


def _check_token(headers: Headers, token: str) -> None:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode(), token.encode()):
        raise HTTPException(
            401,
            "The token is missing or wrong. Send it as `Authorization: Bearer TOKEN`.",
            {"WWW-Authenticate": "Bearer"},
        )


async def _check_user(scope: Scope) -> None:
    """Once for each connection, since asking the system can take longer than a suggestion."""
    connection = scope["state"]["connection"]
    if not connection.get("is_own") and scope["client"]:
        connection["is_own"] = await run_in_threadpool(
            is_own_user, scope["client"], scope["server"]
        )
    if not connection.get("is_own"):
        raise HTTPException(
            403,
            "This service answers only the user who started it. To let others in, start it with a"
            f" secret in {TOKEN_VARIABLE}, and give them that token.",
        )


@lru_cache
def _names_loopback(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(413, f"The request is over its limit of {limit / 2**20:g} MiB.")


def _limited(receive: Receive, limit: int) -> Receive:
    """Count as well, since a chunked body declares no length."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _check_size(size, limit)
        return message

    return counted
