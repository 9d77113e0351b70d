"""Folders and archives: which of their files hold posts. Nothing is ever unpacked."""

import json
import posixpath
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePath
from typing import IO, NamedTuple, cast

from kg_hashtag.disk.opening import Content, File, check_expansion, file_at, opened
from kg_hashtag.errors import InputError
from kg_hashtag.readers import privacy
from kg_hashtag.readers.formats import SUFFIXES
from kg_hashtag.readers.problems import Audience
from kg_hashtag.records.posts import Skipped

Bundle = dict[str, File]
"""Files by their path inside the folder or archive."""


class Export(NamedTuple):
    """A platform's download. Its messages, likes and contacts are never opened."""

    mark: str
    """A pattern for a path that shows where the export's top folder is."""
    posts: str
    """A pattern for the paths of its files of posts."""
    missing: str
    profiles: tuple[str, ...] = ()
    """Where, from a file of posts, the export says whether the account is private."""
    is_private: Callable[[str], object] = bool
    """Of the text of such a file."""


def _is_protected_on_x(history: str) -> bool:
    changes = [one["protectedHistory"] for one in json.loads(history.partition("=")[2])]
    changes.sort(key=lambda change: change.get("protectedAt", ""))
    return bool(changes) and changes[-1]["action"].lower() != "unprotect"


EXPORTS = [
    Export(
        r"(data/)?(account|manifest|direct-messages?)\.js|data/js/user_details\.js",
        r"(community-)?tweets?(-part\d+)?\.js|tweets/\d{4}_\d\d\.js",
        "an X archive with no tweets.js",
        ("protected-history.js",),
        _is_protected_on_x,
    ),
    Export(r"actor\.json", r"outbox\.json", "a Mastodon archive with no outbox.json"),
    Export(
        r"(your_(instagram|facebook)_activity|[\w'’]+_activity_across_facebook|messages/inbox"
        r"|(personal|profile)_information)/.*|threads/threads_and_replies\.\w+"
        r"|(account_history|seen_content|uploaded_contacts)\.json",
        r"(?<!_insights/)(posts(_\d+)?|reels|igtv_videos|media|threads_and_replies"
        r"|(your|profile)_posts(__\w+|_\d+)?)\.json",
        "an export of Instagram, Threads or Facebook with no posts. Ask Meta for JSON, not HTML",
        (
            "personal_information.json",
            "../../personal_information/personal_information/personal_information.json",
            "../personal_information/personal_information.json",
            "../account_information/personal_information.json",
            "profile.json",
        ),
        re.compile(
            r'(?i)"(private account|privates konto|compte priv|cuenta privada|conta privada'
            r'|account privato|priv[^"]{1,12}account)[^"]*": *({[^}]*"value": *")?'
            r"(true|wahr|vrai|verdade\w+|vero|waar)\b"
        ).search,
    ),
    Export(
        r"user_data_tiktok\.json|(Your )?Activity/(Login|Watch|Browsing) History\.txt",
        r"user_data(_tiktok)?\.json",
        "a TikTok export with no user_data_tiktok.json. Ask TikTok for JSON, not TXT",
    ),
    Export(
        r"(chats/chat_\d+/)?photos/photo_\d+@.*|export_results\.html",
        r"result\.json",
        "a Telegram export with no result.json. Export it as JSON, not HTML",
    ),
    Export(
        r"(Connections|Profile|Invitations|Registration|Reactions(_\d+)?)\.csv",
        r"Shares(_\d+)?\.csv",
        "a LinkedIn export with no Shares.csv. Ask LinkedIn for the larger data archive",
    ),
]

# Old workbooks are listed so that the user hears how to save them.
_DATA_SUFFIXES = SUFFIXES | {".xls", ".ods", ".zip", ".tar", ".tgz"}
_ABOUT_THE_FILES = re.compile(r"(?i)(^|/)(read_?me|licen[cs]e|copying|notice)\b[^/]*$")
_HIDDEN = re.compile(r"(^|/)(\.[^/.]|__MACOSX/|~\$)")
_MESSAGES = re.compile(r"(^|/)(direct-messages?(-group)?(-part\d+)?\.js|messages(\.csv|/.*))$")


def in_folder(folder: Path, name: str) -> Bundle:
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        inner: file_at(path, str(Path(name, inner)))
        for inner, path in paths.items()
        if path.is_file()
    }


def in_archive(content: Content) -> Bundle | None:
    """None if this is no archive, or is a workbook, which is a zip file too."""
    if content.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        members = list(_zip_members(content))
        if any(path in ("xl/workbook.xml", "mimetype") for path, _, _ in members):
            return None
    elif content.head[257:263] in (b"ustar\0", b"ustar "):
        members = list(_tar_members(content))
    else:
        return None
    check_expansion(content.name, content.file.size, sum(size for _, size, _ in members))
    bundle: Bundle = {}

    def beside(path: str, other: str) -> File | None:
        return bundle.get(posixpath.normpath(posixpath.join(path, "..", other)))

    for path, size, open_member in members:
        bundle[path] = File(f"{content.name}/{path}", size, open_member, partial(beside, path))
    return bundle


def choose(bundle: Bundle, name: str) -> tuple[list[File], list[Skipped]]:
    """The files to read, and a note of each file of data that is passed over."""
    visible = [path for path in bundle if not _HIDDEN.search(path)]
    paths = [path for path in visible if bundle[path].suffix in _DATA_SUFFIXES]
    paths = paths or [path for path in visible if not bundle[path].suffix]
    found = {export: tops for export in EXPORTS if (tops := _top_folders(export, visible))}

    def audience_of_folder(path: str) -> Audience:
        folders = path.split("/")[:-1]
        least = privacy.RESTRICTED if "_drafts" in folders else privacy.PUBLIC  # As Jekyll has it.
        return max([least, *map(privacy.of_part, folders)])

    def reason_to_pass_over(path: str) -> str:
        if _MESSAGES.search(path) or audience_of_folder(path) is privacy.DIRECT:
            return "file of direct messages"
        return "file in a private folder" if audience_of_folder(path) else "other file"

    def holds_posts(path: str) -> bool:
        if _ABOUT_THE_FILES.search(path) or audience_of_folder(path):
            return False
        owners = [export for export, tops in found.items() if path.startswith(tops)]
        return not owners or any(re.search(f"(^|/)({owner.posts})$", path) for owner in owners)

    chosen = {path: bundle[path] for path in paths if holds_posts(path)}
    if not chosen:
        what = f"is {next(iter(found)).missing}" if found else "holds no file of posts"
        raise InputError(f"{name} {what}.")
    passed_over = [Skipped(reason_to_pass_over(path)) for path in paths if path not in chosen]
    return list(chosen.values()), passed_over


def is_of_private_account(file: File) -> bool:
    for export in EXPORTS:
        if re.fullmatch(export.posts, PurePath(file.name).name):
            for profile in filter(None, map(file.beside, export.profiles)):
                with opened(profile) as content:
                    return bool(export.is_private(content.head_text))
    return False


def _top_folders(export: Export, paths: Iterable[str]) -> tuple[str, ...]:
    marks = map(re.compile(f"(|.*?/)({export.mark})").fullmatch, paths)
    return tuple({mark[1] for mark in marks if mark})


_Member = tuple[str, int, Callable[[], IO[bytes]]]


def _zip_members(content: Content) -> Iterator[_Member]:
    archive = zipfile.ZipFile(content.stream)
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise InputError(f"{content.name} has a password. Unpack it and load the folder.")
        if not member.is_dir():
            path = posixpath.normpath(member.filename.replace("\\", "/"))
            yield path, member.file_size, partial(archive.open, member)


def _tar_members(content: Content) -> Iterator[_Member]:
    archive = tarfile.TarFile(fileobj=content.stream)
    for member in archive:
        if member.isfile():
            open_member = cast(Callable[[], IO[bytes]], partial(archive.extractfile, member))
            yield posixpath.normpath(member.name), member.size, open_member
