"""A calendar of planned posts: hashtags for each row's own platforms, and the finished captions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from kg_hashtag.readers.drafts import DraftFile, NewColumns
from kg_hashtag.records.arguments import values_of
from kg_hashtag.records.calendar import Calendar, CalendarRow
from kg_hashtag.records.suggestions import Suggestion, in_one_line
from kg_hashtag.text.hashtags import extract
from kg_hashtag.text.platform_names import named_in
from kg_hashtag.text.platforms import PLATFORMS, keys_named
from kg_hashtag.verbs.calendar_options import CalendarOptions
from kg_hashtag.verbs.requests import Ranking, SuggestMany

Answers = Sequence[list[Suggestion]]


class Planning:
    """Whoever has the posts answers `questions`, in their own way, and then calls `finished`."""

    def __init__(self, file: DraftFile, options: CalendarOptions) -> None:
        self._file, self._options = file, options
        default = [] if options.platform is None else keys_named(options.platform)
        self._rows: list[CalendarRow] = []
        self._groups: dict[str, list[CalendarRow]] = {}
        for post, place, written in file.drafts:
            author, at = post.author or options.author, post.created_at or options.at
            platforms, note = _platforms_of(written, default)
            draft = replace(post, author=author, created_at=at)
            self._rows.append(row := CalendarRow(draft, place, platforms, [], "", note))
            # An author's habits would fill the place of a record that was left out.
            if post.text:
                self._groups.setdefault(",".join(sorted(platforms)), []).append(row)

    def questions(self) -> list[SuggestMany]:
        """One for each set of platforms."""
        whole = self.as_one_question()
        return [
            replace(whole, posts=[row.draft for row in rows], platform=platforms or None)
            for platforms, rows in self._groups.items()
        ]

    def as_one_question(self) -> SuggestMany:
        """As if no row named a platform."""
        return SuggestMany([row.draft for row in self._rows], **values_of(self._options, Ranking))

    def finished(self, answers: Sequence[Answers], name: str) -> Calendar:
        """`answers` are those to the questions, and `name` is the file's."""
        for rows, found in zip(self._groups.values(), answers, strict=True):
            for row, suggestions in zip(rows, found, strict=True):
                self._finish(row, suggestions)
        file = self._file
        calendar = Calendar(self._rows, file.problems, file.columns)
        if file.with_columns:
            calendar.name = f"{PurePath(name).stem}-tagged{file.suffix}"
            calendar.content = file.with_columns(self._columns())
        return calendar

    def _finish(self, row: CalendarRow, suggestions: list[Suggestion]) -> None:
        text = row.draft.text.rstrip()
        if faults := list(_faults(text, row.platforms)):
            row.note = " ".join([*faults, row.note]).strip()  # Only its author may cut a text.
            return
        row.suggestions = list(suggestions)
        # Measured as it will stand in its cell, where an apostrophe may come before it.
        while row.suggestions and any(_faults(self._file.guarded(_caption(row)), row.platforms)):
            row.suggestions.pop()
        row.caption = _caption(row)

    def _columns(self) -> NewColumns:
        rows = self._rows
        columns = {"Suggested hashtags": [in_one_line(row.suggestions) for row in rows]}
        if self._options.captions:
            columns["Finished caption"] = [row.caption for row in rows]
            columns["Caption notes"] = [row.note for row in rows]
        if self._options.explain:
            columns["Hashtag reasons"] = ["\n".join(map(_reasons, row.suggestions)) for row in rows]
        return columns


def _platforms_of(written: str | None, default: list[str]) -> tuple[list[str], str]:
    """The platforms that a row is fitted to, and what to say if they are not all its own."""
    known, unknown = named_in(written or "")
    platforms = list(known) or default
    names = " and ".join(PLATFORMS[key].name for key in platforms)
    done = f"it is fitted to {names}" if platforms else "its length is not checked"
    if unknown:
        return platforms, f"No limits are known for “{', '.join(unknown)}”, so {done}."
    return platforms, "" if platforms or written is None else f"It names no platform, so {done}."


def _faults(text: str, platforms: list[str]) -> Iterator[str]:
    for platform in map(PLATFORMS.__getitem__, platforms):
        if (length := platform.length(text)) > platform.limit:
            yield f"Too long for {platform.name}: {length:,} characters of {platform.limit:,}."
        if platform.most_tags and (hashtags := len(extract(text))) > platform.most_tags:
            yield f"Too many hashtags for {platform.name}: {hashtags} of {platform.most_tags}."


def _caption(row: CalendarRow) -> str:
    return f"{row.draft.text.rstrip()} {in_one_line(row.suggestions)}".rstrip()


def _reasons(suggestion: Suggestion) -> str:
    return " ".join([f"#{suggestion.tag} ({suggestion.kind}):", *suggestion.reasons])
