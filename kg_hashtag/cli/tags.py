"""Commands that look hashtags up, block them and join them."""

import typer

from kg_hashtag.cli.options import verb_command
from kg_hashtag.cli.output import say, say_table, warn
from kg_hashtag.records.performance import Performance, TagPerformance
from kg_hashtag.records.posts import Author
from kg_hashtag.records.suggestions import Room
from kg_hashtag.records.tags import Completion, History, TagSummary, Trend
from kg_hashtag.verbs import requests

commands = typer.Typer()

BAR_WIDTH, INTERVAL_STEPS = 40, 20
_LABEL_LENGTHS = {"hour": 16, "day": 10, "week": 10, "month": 7, "year": 4}


@verb_command(commands, requests.Complete)
def say_completions(asked: requests.Complete, found: list[Completion]) -> None:
    if found:
        say_table((f"#{each.tag}", f"{each.score:.3f}", f"{each.uses:,} uses") for each in found)
    else:
        warn(f"No hashtag to offer begins with {asked.prefix!r}.")


@verb_command(commands, requests.Room)
def say_room(_: object, room: Room) -> None:
    say(f"Characters left on {room.platform}: {room.left:,} of {room.limit:,}.")
    if room.hashtags_left is not None:
        say(f"Hashtags left: {room.hashtags_left}.")
    say_table((f"#{tag}", length or "not valid there") for tag, length in room.lengths.items())


@verb_command(commands, requests.Hashtags)
def say_hashtags(asked: requests.Hashtags, found: list[TagSummary]) -> None:
    if not found:
        warn("No post has such a hashtag, or it is blocked.")
        return
    rows = [
        (
            f"#{one.tag}",
            f"{one.uses:,}",
            one.last_used.date() if one.last_used else "",
            f"{one.recent_uses:,}",
            one.trend or "",
            f"{one.performance.beats:.0%} {one.performance.verdict}" if one.performance else "",
        )
        for one in found
    ]
    say_table([("hashtag", "uses", "last", f"in {asked.days:g} days", "trend", "beat"), *rows])


@verb_command(commands, requests.Authors)
def say_authors(_: object, found: list[Author]) -> None:
    if found:
        rows = [(one.name, f"{one.tagged_posts:,}") for one in found]
        say_table([("author", "tagged posts"), *rows])
    else:
        warn("No post with hashtags has such an author.")


@verb_command(commands, requests.Trending)
def say_trends(asked: requests.Trending, trends: list[Trend]) -> None:
    if trends:
        rows = [(f"#{one.tag}", one.uses, f"{one.expected:.1f}", one.authors) for one in trends]
        say_table([("hashtag", "uses", "expected", "authors"), *rows])
    else:
        warn(f"No hashtag rose in those {asked.days:g} days. Try a larger --days.")


@verb_command(commands, requests.History)
def say_history(_: object, found: History) -> None:
    if most := max((bucket.uses for bucket in found.buckets), default=0):
        say(f"#{found.tag}")
        first_used = next(place for place, bucket in enumerate(found.buckets) if bucket.uses)
        rows = [
            (
                bucket.start.isoformat(" ")[: _LABEL_LENGTHS[found.period]],
                bucket.uses,
                bucket.authors,
                "█" * -(-BAR_WIDTH * bucket.uses // most),
            )
            for bucket in found.buckets[first_used:]
        ]
        say_table([(found.period, "uses", "authors", ""), *rows])
    else:
        warn(f"No dated post of that time has #{found.tag}.")


@verb_command(commands, requests.Performance)
def say_performance(_: object, found: Performance) -> None:
    if not found.hashtags:
        warn(found.note)
        return
    rows = [
        (
            f"#{one.tag}",
            f"{one.posts:,}",
            f"{one.beats:.0%}",
            f"{one.low:.0%} to {one.high:.0%}",
            _interval(one),
            one.verdict,
        )
        for one in found.hashtags
    ]
    say_table([("hashtag", "posts", "beat", "interval", "", "verdict"), *rows])
    say(f"\nPosts compared: {found.posts:,}. Hashtags tested: {found.tested:,}.")
    say(f"50% is as many {found.measure} as the same author's posts of about that time.")
    say(found.note)


def _interval(one: TagPerformance) -> str:
    """As `───●──┼`, where the upright stroke is 50%."""
    low, beats, high = (round(INTERVAL_STEPS * share) for share in (one.low, one.beats, one.high))
    cells = ["─" if low <= step <= high else " " for step in range(INTERVAL_STEPS + 1)]
    cells[INTERVAL_STEPS // 2] = "┼" if one.verdict == "unclear" else "│"
    cells[beats] = "●"
    return "".join(cells)


@verb_command(commands, requests.Blocks)
@verb_command(commands, requests.Unblock)
@verb_command(commands, requests.Block)
def say_blocks(_: object, entries: list[str]) -> None:
    say("\n".join(f"#{entry}" for entry in entries) or "Nothing is blocked.")


@verb_command(commands, requests.Aliases)
@verb_command(commands, requests.Unalias)
@verb_command(commands, requests.Alias)
def say_aliases(_: object, targets: dict[str, str]) -> None:
    if targets:
        say_table((f"#{key}", "counts as", f"#{target}") for key, target in targets.items())
    else:
        say("There are no aliases.")
