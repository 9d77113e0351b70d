"""Who may ask, and for how much. Every request passes here before any of it is read."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg_hashtag.disk.collections import Collections
from kg_hashtag.errors import InputError
from kg_hashtag.records.collections import PATH_PREFIX, TOKEN_PREFIX, checked_name
from kg_hashtag.records.service import API, MAX_BODY_BYTES, TOKEN_VARIABLE, is_loopback
from kg_hashtag.service.failures import refusal
from kg_hashtag.service.peers import is_own_user

UPLOAD_PATH = f"{API}/load"
OPEN_PATHS = ("", "/", "/openapi.json")
"""Like the page's files, these hold nothing of the posts, nor tell whether a collection exists."""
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
    """It alone reads a collection's name from the address, and notes it in the scope."""

    def __init__(self, app: ASGIApp, access: Access, collections: Collections) -> None:
        self._app, self._access, self._collections = app, access, collections

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *SAFETY_HEADERS]
            await send(message)

        headers = Headers(scope=scope)
        try:
            self._check_site(headers)
            _note_collection(scope)
            if not _is_open(path := route_path(scope), scope["collection"]):
                await self._check_caller(scope, _bearer(headers))
                if token := scope["own_token"]:
                    # A body can be made to last until the token is revoked or the name another's.
                    check = partial(self._check_own_token, scope["collection"], token)
                    receive = _checked_at_end(receive, check)
            limit = self._access.max_upload_bytes if path == UPLOAD_PATH else MAX_BODY_BYTES
            _check_size(int(headers.get("content-length", 0)), limit)
            return await self._app(scope, _limited(receive, limit), send_safely)
        except HTTPException as error:
            return await refusal(error)(scope, receive, send_safely)

    async def _check_caller(self, scope: Scope, token: str) -> None:
        name, secret = scope["collection"], self._access.token
        if secret and secrets.compare_digest(token.encode(), secret.encode()):
            return
        if token.startswith(TOKEN_PREFIX):
            # Whoever shows a collection's token is judged by that alone, even the service's user.
            self._check_own_token(name, token)
            scope["own_token"] = token
        elif secret:
            raise wrong_token()
        elif name:
            # One refusal for both, or other users would learn which collections there are.
            if not await _is_own_user(scope) or self._collections.has_token(name):
                raise wrong_token()
        elif not await _is_own_user(scope):
            raise HTTPException(
                403,
                "This service answers only the user who started it. To let others in, start it"
                f" with a secret in {TOKEN_VARIABLE}, and give them that token.",
            )

    def _check_own_token(self, name: str | None, token: str) -> None:
        if not (name and self._collections.admits(name, token)):
            raise wrong_token()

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


def route_path(scope: Scope) -> str:
    """The address without a collection's prefix."""
    return str(scope["path"].removeprefix(scope["root_path"]))


def wrong_token() -> HTTPException:
    return HTTPException(
        401,
        "The token is missing or wrong. Send it as `Authorization: Bearer TOKEN`.",
        {"WWW-Authenticate": "Bearer"},
    )


def _note_collection(scope: Scope) -> None:
    """Under a `root_path`, Starlette finds the same routes, and keeps it in links and redirects."""
    scope["collection"], scope["own_token"] = None, None
    if scope["path"].startswith(PATH_PREFIX):
        name = scope["path"].removeprefix(PATH_PREFIX).partition("/")[0]
        try:
            scope["collection"], scope["root_path"] = checked_name(name), PATH_PREFIX + name
        except InputError as error:
            raise HTTPException(422, str(error)) from None


def _is_open(path: str, collection: str | None) -> bool:
    return path in OPEN_PATHS or path.startswith("/page/") or (path == "/health" and not collection)


def _bearer(headers: Headers) -> str:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return given if scheme.lower() == "bearer" else ""


async def _is_own_user(scope: Scope) -> bool:
    """Once for each connection, since asking the system can take longer than a suggestion."""
    connection = scope["state"]["connection"]
    if not connection.get("is_own") and scope["client"]:
        connection["is_own"] = await run_in_threadpool(
            is_own_user, scope["client"], scope["server"]
        )
    return bool(connection.get("is_own"))


@lru_cache
def _names_loopback(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(413, f"The request is over its limit of {limit / 2**20:g} MiB.")


def _checked_at_end(receive: Receive, check: Callable[[], None]) -> Receive:
    async def checked() -> Message:
        message = await receive()
        if message["type"] == "http.request" and not message.get("more_body"):
            check()
        return message

    return checked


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
