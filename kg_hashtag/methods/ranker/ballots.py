"""A draft's neighbours vote for their hashtags, and the best supported are shortlisted."""

from typing import NamedTuple

import numpy as np

from kg_hashtag.index.index import FULL_WEIGHT_TAGS
from kg_hashtag.index.postings import first_at_least, newest_before
from kg_hashtag.methods.ranker.neighbours import LATEST_POSTS, OWN_POSTS, age_in_days, is_own
from kg_hashtag.methods.ranker.signals import BALLOTS
from kg_hashtag.methods.ranker.views import Archive, Draft, Scratch
from kg_hashtag.numeric.arrays import Floats, Ints, Record, Records
from kg_hashtag.numeric.compiling import compiled, compiled_in_place
from kg_hashtag.records.moments import DAY

WIDTH = len(BALLOTS)
(
    TERMS, TERMS_DAY, SIMILAR, SIMILAR_MONTH, SIMILAR_DAY, SIMILAR_HOUR, SIMILAR_LATEST,
    SIMILAR_OWN, SIMILAR_OWN_DAY, SIMILAR_KIN, SIMILAR_ANNIVERSARY,
    OWN_LATEST, OWN_HOUR, LATEST, KIN_LATEST, SPELLED,
) = range(WIDTH)  # fmt: skip
ABSTENTION = 0.01
"""Added to each turnout, so that winning a ballot in which few vote counts for little."""
PART_USES = 24
YEAR_DAYS = 365.25

ENTRY = np.dtype([("tag", "i4"), ("nearest_post", "i4"), ("nearest", "f4"), ("nearest_own", "f4")])


class Tally(NamedTuple):
    """A row for each tag that has a vote."""

    entries: Records
    votes: Floats
    """A column for each ballot."""
    priors: Floats


@compiled
def empty_tally(tags: int) -> Tally:
    return Tally(
        np.empty(tags, ENTRY), np.empty((tags, WIDTH), np.float32), np.empty(tags, np.float32)
    )


@compiled_in_place
def choose_voters(
    archive: Archive, draft: Draft, posts: Ints, scratch: Scratch, most: int, strengths: Floats
) -> int:
    """Move at most `most` of the strongest neighbours to the front, and return how many.

    The author's and everyone's last posts come first in `posts`, and always vote.
    """
    own = newest_before(archive.author_posts, draft.author, draft.horizon, OWN_POSTS)
    certain, count = min(len(posts), LATEST_POSTS + len(own)), len(posts)
    for at in range(certain, count):
        post = posts[at]
        close = scratch.closeness[post]
        freshness = np.float32(300) / np.float32(300 + draft.horizon - post)
        boost = np.float32(1) + freshness + np.float32(is_own(archive, draft, post))
        strengths[at] = close.similarity * boost + close.term_votes * np.float32(0.02)
    # Dropping those below the mean, round by round, is much quicker than sorting.
    while count - certain > most:
        mean, kept = np.float32(0), certain
        for at in range(certain, count):
            mean += strengths[at]
        mean /= np.float32(count - certain)
        for at in range(certain, count):
            posts[at], posts[kept], strength = posts[kept], posts[at], strengths[at]
            strengths[kept] = strength
            kept += strength > mean
        if kept in (certain, count):
            return certain + most
        count = kept
    return count


@compiled_in_place
def count_votes(
    archive: Archive,
    draft: Draft,
    voters: Ints,
    scratch: Scratch,
    about: Record,
    tally: Tally,
    ballot: Floats,
) -> int:
    """Return the number of rows. Each tag's row is left in `scratch.place`."""
    offsets, post_tags = archive.post_tags
    own_posts = newest_before(archive.author_posts, draft.author, draft.horizon, OWN_POSTS)
    turnouts, count = about.turnouts, 0
    for post in voters:
        own = is_own(archive, draft, post)
        _fill_ballot(archive, draft, post, own_posts, scratch, ballot)
        for column in range(len(ballot)):
            turnouts[column] += ballot[column]
        similarity = scratch.closeness[post].similarity
        for use in range(offsets[post], offsets[post + 1]):
            count = _enter(tally, scratch.place, post_tags[use], count)
            row = scratch.place[post_tags[use]] - 1
            votes, entry = tally.votes[row], tally.entries[row]
            for column in range(len(ballot)):
                votes[column] += ballot[column]
            if similarity > entry.nearest:
                entry.nearest, entry.nearest_post = similarity, post
            entry.nearest_own = max(entry.nearest_own, similarity * own)
    return count


@compiled_in_place
def _fill_ballot(
    archive: Archive, draft: Draft, post: int, own_posts: Ints, scratch: Scratch, ballot: Floats
) -> None:
    """The factors of ten only bring the turnouts to one scale."""
    offsets, close = archive.post_tags.offsets, scratch.closeness[post]
    weight = min(1.0, FULL_WEIGHT_TAGS / (offsets[post + 1] - offsets[post]))
    days, own = age_in_days(archive, draft, post), is_own(archive, draft, post)
    kinship = scratch.kinship[archive.post_author[post]]
    square = weight * close.similarity**2
    by_day, by_hour, by_post = 1 / (1 + days), 1 / (1 + 24 * days), 10 / (10 + draft.horizon - post)
    years = (draft.moment - archive.post_moment[post]) * (1 / (YEAR_DAYS * DAY))
    is_anniversary = (years > 0.5) & (abs(years - np.rint(years)) < 0.01)
    ballot[TERMS] = weight * close.term_votes
    ballot[TERMS_DAY] = weight * close.term_votes * by_day
    ballot[SIMILAR] = 10 * square * close.similarity
    ballot[SIMILAR_MONTH] = square * 30 / (30 + days)
    ballot[SIMILAR_DAY] = 10 * square * by_day
    ballot[SIMILAR_HOUR] = weight * close.similarity * by_hour
    ballot[SIMILAR_LATEST] = 10 * square * by_post
    ballot[SIMILAR_OWN] = 10 * square * own
    ballot[SIMILAR_OWN_DAY] = 10 * square * own * 3 / (3 + days)
    ballot[SIMILAR_KIN] = 10 * square * kinship * 7 / (7 + days)
    ballot[SIMILAR_ANNIVERSARY] = 10 * square * is_anniversary
    ballot[LATEST] = weight * by_post**2
    ballot[KIN_LATEST] = weight * by_post * kinship
    ballot[OWN_LATEST] = ballot[OWN_HOUR] = ballot[SPELLED] = 0
    if own and post >= own_posts[0]:
        later_posts = len(own_posts) - first_at_least(own_posts, 0, len(own_posts), post)
        ballot[OWN_LATEST] = weight / (1 + later_posts)
        ballot[OWN_HOUR] = weight * by_hour


@compiled_in_place
def count_phrase_votes(
    archive: Archive,
    draft: Draft,
    phrases: Records,
    scratch: Scratch,
    about: Record,
    tally: Tally,
    count: int,
) -> int:
    """A phrase votes for the hashtags it is part of, the more so the more of them it spells."""
    bounds = archive.tag_letters.offsets
    for phrase in phrases:
        if not phrase.in_tags:
            continue
        uses = newest_before(archive.part_uses, phrase.key, draft.use_horizon, PART_USES)
        for use in uses:
            tag = archive.post_tags.values[use]
            count = _enter(tally, scratch.place, tag, count)
            spelled = min(1, phrase.letters / max(1, bounds[tag + 1] - bounds[tag]))
            vote = phrase.rarity * spelled / (len(uses) + 1)
            tally.votes[scratch.place[tag] - 1, SPELLED] += vote
            about.turnouts[SPELLED] += vote
    return count


@compiled_in_place
def _enter(tally: Tally, place: Ints, tag: int, count: int) -> int:
    if place[tag]:
        return count
    entry = tally.entries[count]
    entry.tag, entry.nearest_post, entry.nearest, entry.nearest_own = tag, -1, 0, 0
    for column in range(WIDTH):
        tally.votes[count, column] = 0
    place[tag] = count + 1
    return count + 1


@compiled_in_place
def declare_result(tally: Tally, count: int, about: Record, says: Floats, worth: Floats) -> None:
    """Turn the votes into shares, and blend those into priors. `worth` is work space."""
    for column in range(WIDTH):
        worth[column] = 1 / (about.turnouts[column] + ABSTENTION)
    for row in range(count):
        prior = 0.0
        for column in range(WIDTH):
            tally.votes[row, column] *= worth[column]
            prior += tally.votes[row, column] * says[column]
        tally.priors[row] = prior


@compiled
def best_rows(values: Floats, most: int) -> Ints:
    """The rows of the highest values above zero, best first. The earlier row wins a tie."""
    rows = np.empty(most + 1, np.int64)
    found = 0
    for row in range(len(values)):
        if values[row] <= 0:
            continue
        place = found
        while place and values[rows[place - 1]] < values[row]:
            rows[place] = rows[place - 1]
            place -= 1
        rows[place] = row
        found = min(found + 1, most)
    return rows[:found]
