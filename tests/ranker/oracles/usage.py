"""The feature groups that read how a hashtag has been used."""

import re
from itertools import pairwise
from statistics import mean

from tests.ranker.oracles.case import DAY, HOUR, YEAR


def nearest(case, tag, _):
    posts = case.carrying(tag)
    return {
        "nearest": max(case.similarity[n] for n in posts),
        "nearest_own": max(case.similarity[n] * (n in case.own) for n in posts),
    }


def trend(case, tag, _):
    def within(posts, days):
        return sum(case.days(n) <= days for n in posts)

    def a_year_ago(days):
        then = case.draft.created_at - YEAR
        return sum(-days <= (case.posts[n].created_at - then) / DAY < days for n in uses)

    uses, posts = case.carrying(tag), range(case.count)
    spans = {"hour": 1 / 24, "day": 1, "week": 7, "60_days": 60}
    return {
        **{f"uses_{span}": within(uses, days) for span, days in spans.items()},
        **{f"posts_{span}": within(posts, days) for span, days in spans.items()},
        "uses": len(uses),
        "uses_100_posts": sum(n >= case.count - 100 for n in uses),
        "uses_2000_posts": sum(n >= case.count - 2000 for n in uses),
        "uses_year_ago": a_year_ago(2),
        "uses_season_year_ago": a_year_ago(15),
        "days_since_last": case.days(uses[-1]),
        "days_since_first": case.days(uses[0]),
        "posts_since_last": case.count - uses[-1],
        "posts": case.count,
        "days_since_archive": min(YEAR, case.draft.created_at - case.posts[-1].created_at) / DAY,
        "tags_per_post": mean(map(len, case.tags[-100:])),
    }


def habit(case, tag, _):
    own, uses = case.own, [n for n in case.carrying(tag) if n in case.own]
    openers = [(at, case.tags[n][0]) for at, n in enumerate(own)][-16:]
    found = {
        "own_posts": len(own),
        "own_posts_day": sum(case.days(n) <= 1 for n in own),
        "own_days_idle": case.days(own[-1]),
        "own_tags_per_post": mean(len(case.tags[n]) for n in own[-16:]),
        "own_repeats": mean(at > 0 and first in case.tags[own[at - 1]] for at, first in openers),
        "own_novelty": mean(
            all(first not in case.tags[n] for n in own[:at]) for at, first in openers
        ),
    }
    return found | {
        "own_uses": len(uses),
        "own_uses_day": sum(case.days(n) <= 1 for n in uses),
        "own_uses_month": sum(case.days(n) <= 30 for n in uses),
        "own_uses_10_posts": len(set(uses) & set(own[-10:])),
        "own_uses_100_posts": len(set(uses) & set(own[-100:])),
        "own_days_since_last": case.days(uses[-1]) if uses else 0,
        "own_posts_since_last": len(own) - own.index(uses[-1]) if uses else 0,
        "own_last_similarity": case.similarity[uses[-1]] if uses else 0,
        "own_mean_similarity": mean([case.similarity[n] for n in uses[-12:]] or [0]),
        "own_streak": sum(a == b for a, b in zip(uses[:-13:-1], reversed(own), strict=False)),
    }


def company(case, tag, listed):
    uses = case.carrying(tag)[-20:]
    posts = [case.posts[n] for n in uses]
    fresh = 0
    for n in uses:
        fresh = 0.7 * fresh + 0.3 * case.similarity[n]
    ages = [age for post in posts if (age := case.draft.created_at - post.created_at) > DAY / 2]
    others = [[other for other in case.tags[n] if other != tag] for n in uses]
    priors = {key: features["prior"] for key, features in listed.items()}
    return {
        "last_similarity": case.similarity[uses[-1]],
        "mean_similarity": mean(case.similarity[n] for n in uses),
        "fresh_similarity": fresh,
        "author_changes": (1 + sum(a.author != b.author for a, b in pairwise(posts))) / len(uses),
        "peer_affinity": mean(case.affinity[n] for n in uses),
        "co_tags": mean(map(len, others)),
        "co_tag_prior": mean(max([0, *(priors.get(key, 0) for key in keys)]) for keys in others),
        "same_weekday": sum((age + DAY / 2) % (7 * DAY) < DAY for age in ages) / (len(ages) + 1),
        "same_hour": sum((age + HOUR) % DAY < 2 * HOUR for age in ages) / (len(ages) + 1),
        "days_spanned": case.days(uses[0]),
        "bursts": sum(b.created_at - a.created_at > DAY / 2 for a, b in pairwise(posts)),
    }


def association(case, tag, _):
    def chance(term, weight, padding):
        together = sum(weight(n) for n in case.holders[term] if tag in case.tags[n])
        return together / (sum(map(weight, case.holders[term])) + padding)

    def weighted(values):
        return sum(case.idf[term] * value for term, value in values.items()) / all_idf

    all_idf = 1 + sum(case.idf[term] for term in case.known)
    together = {t: sum(tag in case.tags[n] for n in case.holders[t]) for t in case.known}
    plain = {t: chance(t, lambda n: 1, 1) for t in case.known}
    day = {t: chance(t, lambda n: 1 / (1 + case.days(n)), 0.3) for t in case.known}
    month = {t: chance(t, lambda n: 30 / (30 + case.days(n)), 0.7) for t in case.known}
    own = {t: chance(t, lambda n: n in case.own, 1) for t in case.known}
    bonds = [plain[t] * together[t] / (len(case.carrying(tag)) + 1) for t in case.known]
    found = {
        "term_best": max(plain.values()),
        "term_second": sorted([0, *plain.values()])[-2],
        "term_sum": 10 * weighted({term: value**2 for term, value in plain.items()}),
        "terms_met": weighted({term: count > 0 for term, count in together.items()}),
        "terms_met_twice": weighted({term: count > 1 for term, count in together.items()}),
        "bond_best": max(bonds),
        "bond_sum": sum(bonds),
    }
    for name, values in {"day": day, "month": month, "own": own}.items():
        found |= {f"term_{name}_best": max(values.values()), f"term_{name}_sum": weighted(values)}
    for kind in ("mention", "pair", "word", "typed"):
        found[f"{kind}_best"] = max([0, *(value for t, value in month.items() if t[0] == kind)])
    return found


def placement(case, tag, _):
    ranks = []
    for n in case.carrying(tag)[-12:]:
        closing = re.search(r"( #\w+)*$", case.posts[n].text.lower())[0].split()
        ranks.append(1 / (1 + closing.index(f"#{tag}")) if f"#{tag}" in closing else 0)
    return {
        "closing": mean(rank > 0 for rank in ranks),
        "last_was_closing": ranks[-1] > 0,
        "closing_rank": mean(ranks),
        "hashtags": case.draft.text.count("#"),
    }


def flooding(case, tag, _):
    """The index says which posts are copies, since it looks for their originals by sampling."""
    uses = case.carrying(tag)[-20:]
    last = case.posts[uses[-1]].author
    theirs = [n for n in uses if case.posts[n].author == last != case.draft.author]
    return {
        "copies": mean(n in case.copies for n in uses),
        "stranger_copies": sum(n in case.copies for n in theirs),
    }
