"""Signals from when, by whom and beside what each candidate has been used."""

import numpy as np

from kg_hashtag.index.index import AUTHOR_SHIFT
from kg_hashtag.index.postings import first_at_least, newest_before
from kg_hashtag.methods.ranker.neighbours import age_in_days
from kg_hashtag.methods.ranker.views import Archive, Draft, Scratch
from kg_hashtag.numeric.arrays import Ints, Record, Records
from kg_hashtag.numeric.compiling import compiled_in_place
from kg_hashtag.records.moments import DAY, HOUR

NEWEST_USES, NEWEST_OWN_USES, NEWEST_OWN_POSTS = 20, 12, 16
ALL = 2**31
WEEK, YEAR = 7 * DAY, 365 * DAY + 6 * HOUR


@compiled_in_place
def _first_post_from(archive: Archive, draft: Draft, moment: int) -> int:
    return first_at_least(archive.post_moment, 0, draft.horizon, moment)


@compiled_in_place
def _count_from(rising: Ints, value: int) -> int:
    return len(rising) - first_at_least(rising, 0, len(rising), value)


@compiled_in_place
def measure_trend(
    archive: Archive, draft: Draft, tags: Ints, signals: Records, about: Record
) -> None:
    first_use, horizon = archive.post_tags.offsets, draft.horizon
    hour = _first_post_from(archive, draft, draft.clock - HOUR)
    day = _first_post_from(archive, draft, draft.clock - DAY)
    week = _first_post_from(archive, draft, draft.clock - WEEK)
    months = _first_post_from(archive, draft, draft.clock - 60 * DAY)
    eve = _first_post_from(archive, draft, draft.moment - YEAR - 2 * DAY)
    morrow = _first_post_from(archive, draft, draft.moment - YEAR + 2 * DAY)
    early = _first_post_from(archive, draft, draft.moment - YEAR - 15 * DAY)
    late = _first_post_from(archive, draft, draft.moment - YEAR + 15 * DAY)
    hundred, thousands = max(0, horizon - 100), max(0, horizon - 2000)
    about.posts, about.posts_hour, about.posts_day = horizon, horizon - hour, horizon - day
    about.posts_week, about.posts_60_days = horizon - week, horizon - months
    about.tags_per_post = (draft.use_horizon - first_use[hundred]) / (horizon - hundred)
    about.days_since_archive = (
        min(max(0, draft.moment - archive.post_moment[horizon - 1]), YEAR) / DAY
    )
    for row in range(len(tags)):
        signal = signals[row]
        uses = newest_before(archive.tag_uses, np.int64(tags[row]), draft.use_horizon, ALL)
        signal.uses = len(uses)
        signal.uses_hour = _count_from(uses, first_use[hour])
        signal.uses_day = _count_from(uses, first_use[day])
        signal.uses_week = _count_from(uses, first_use[week])
        signal.uses_60_days = _count_from(uses, first_use[months])
        signal.uses_100_posts = _count_from(uses, first_use[hundred])
        signal.uses_2000_posts = _count_from(uses, first_use[thousands])
        older = uses[: len(uses) - _count_from(uses, first_use[late])]
        signal.uses_season_year_ago = _count_from(older, first_use[early])
        signal.uses_year_ago = _count_from(older, first_use[eve]) - _count_from(
            older, first_use[morrow]
        )
        signal.days_since_first = age_in_days(archive, draft, archive.use_post[uses[0]])
        signal.days_since_last = age_in_days(archive, draft, archive.use_post[uses[-1]])
        signal.posts_since_last = horizon - archive.use_post[uses[-1]]


@compiled_in_place
def measure_company(
    archive: Archive, draft: Draft, tags: Ints, scratch: Scratch, signals: Records
) -> None:
    """What the newest posts with each hashtag are like."""
    offsets, post_tags = archive.post_tags
    for row in range(len(tags)):
        signal = signals[row]
        uses = newest_before(archive.tag_uses, np.int64(tags[row]), draft.use_horizon, NEWEST_USES)
        part, older, last_author = 1 / len(uses), 1, -2
        previous = archive.post_moment[archive.use_post[uses[0]]]
        signal.days_spanned = (draft.clock - previous) / DAY
        for use in uses:
            post = archive.use_post[use]
            author, moment = archive.post_author[post], archive.post_moment[post]
            similarity = scratch.closeness[post].similarity
            signal.last_similarity = similarity
            signal.mean_similarity += part * similarity
            signal.fresh_similarity += 0.3 * (similarity - signal.fresh_similarity)
            signal.author_changes += part * (author != last_author)
            signal.kinship += part * scratch.kinship[author]
            signal.fellow_tags += part * (offsets[post + 1] - offsets[post] - 1)
            best_fellow = 0.0
            for fellow in range(offsets[post], offsets[post + 1]):
                if fellow != use and scratch.place[post_tags[fellow]]:
                    best_fellow = max(
                        best_fellow, signals[scratch.place[post_tags[fellow]] - 1].prior
                    )
            signal.fellow_prior += part * best_fellow
            signal.bursts += moment - previous > DAY // 2
            previous, last_author = moment, author
            age = draft.moment - moment
            if age > DAY // 2:
                older += 1
                signal.same_weekday += (age + DAY // 2) % WEEK < DAY
                signal.same_hour += (age + HOUR) % DAY < 2 * HOUR
        signal.same_weekday /= older
        signal.same_hour /= older


@compiled_in_place
def measure_habit(
    archive: Archive, draft: Draft, tags: Ints, scratch: Scratch, signals: Records, about: Record
) -> None:
    first_use, by_author = archive.post_tags.offsets, draft.author << AUTHOR_SHIFT
    posts = newest_before(archive.author_posts, draft.author, draft.horizon, ALL)
    if not len(posts):
        return
    day = _first_post_from(archive, draft, draft.clock - DAY)
    month = _first_post_from(archive, draft, draft.clock - 30 * DAY)
    ten, hundred = posts[max(0, len(posts) - 10)], posts[max(0, len(posts) - 100)]
    about.own_posts, about.own_posts_day = len(posts), _count_from(posts, day)
    about.own_days_idle = age_in_days(archive, draft, posts[-1])
    recent = min(len(posts), NEWEST_OWN_POSTS)
    for at in range(len(posts) - recent, len(posts)):
        use = first_use[posts[at]]
        earlier = newest_before(
            archive.author_tag_uses, by_author | archive.post_tags.values[use], use, 1
        )
        about.own_tags_per_post += (first_use[posts[at] + 1] - use) / recent
        if len(earlier):
            about.own_repeats += (archive.use_post[earlier[0]] == posts[at - 1]) / recent
        else:
            about.own_novelty += 1 / recent
    for row in range(len(tags)):
        uses = newest_before(archive.author_tag_uses, by_author | tags[row], draft.use_horizon, ALL)
        if not len(uses):
            continue
        signal, newest = signals[row], archive.use_post[uses[-1]]
        signal.own_uses = len(uses)
        signal.own_uses_day = _count_from(uses, first_use[day])
        signal.own_uses_month = _count_from(uses, first_use[month])
        signal.own_uses_10_posts = _count_from(uses, first_use[ten])
        signal.own_uses_100_posts = _count_from(uses, first_use[hundred])
        signal.own_days_since_last = age_in_days(archive, draft, newest)
        signal.own_posts_since_last = _count_from(posts, newest)
        signal.own_last_similarity = scratch.closeness[newest].similarity
        recent = min(len(uses), NEWEST_OWN_USES)
        for back in range(1, recent + 1):
            post = archive.use_post[uses[-back]]
            signal.own_mean_similarity += scratch.closeness[post].similarity / recent
            signal.own_streak += post == posts[-back]
