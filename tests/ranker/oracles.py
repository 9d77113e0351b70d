"""The ranker's features in slow, plain Python, from a list of posts and with no index.

Each function answers for one hashtag. They assume an effort that reads every post.
"""

import math
import re
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from statistics import mean

HOUR, DAY, YEAR = timedelta(hours=1), timedelta(days=1), timedelta(days=365.25)
TRACE = 1e-6


def tags_of(post):
    return list(dict.fromkeys(re.findall(r"#(\w+)", post.text.lower())))


def terms_of(text):
    tokens = re.findall(r"[#@]?\w+", text.lower())
    plain = [token for token in tokens if token[0] != "#"]
    kinds = {"#": "typed", "@": "mention"}
    return (
        {(kinds.get(token[0], "word"), token) for token in tokens}
        | {("pair", pair) for pair in pairwise(plain)}
        | {("stem", word[:5]) for word in plain if len(word) >= 5 and word[0] != "@"}
    )


def idf(holders, posts):
    return math.log((posts + 1.5) / (holders + 0.5))


class Case:
    """A draft after its posts, which are named by their numbers."""

    def __init__(self, posts, draft):
        self.posts, self.draft, self.count = posts, draft, len(posts)
        self.tags = [tags_of(post) for post in posts]
        self.terms = [terms_of(post.text) for post in posts]
        self.own = [n for n, post in enumerate(posts) if post.author == draft.author]
        self.clock = min(draft.created_at, posts[-1].created_at + 30 * DAY)
        self.holders = {term: self.holding(term) for term in terms_of(draft.text)}
        self.idf = {term: idf(len(held), self.count) for term, held in self.holders.items()}
        self.known = [term for term, held in self.holders.items() if held]
        self.norm = math.sqrt(1 + sum(weight**2 for weight in self.idf.values()))
        self.latest = range(max(0, self.count - 40), self.count)
        self.neighbours = set(self.latest).union(self.own[-60:], *self.holders.values())

    def holding(self, term):
        return [n for n, terms in enumerate(self.terms) if term in terms]

    def carrying(self, tag):
        return [n for n, tags in enumerate(self.tags) if tag in tags]

    def days(self, n):
        return (self.clock - self.posts[n].created_at) / DAY

    def weight(self, n):
        return min(1, 5 / len(self.tags[n]))

    @cached_property
    def similarity(self):
        found = []
        for n, terms in enumerate(self.terms):
            seen = [
                sum(t in other for other in self.terms[: n + 1]) for t in terms if t[0] != "typed"
            ]
            norm = math.sqrt(1 + sum(idf(holders, n) ** 2 for holders in seen))
            shared = sum(self.idf[term] ** 2 + TRACE for term in self.known if term in terms)
            traces = TRACE * ((n in self.latest) + (n in self.own[-60:]))
            found.append((shared + traces) / (self.norm * norm))
        return found

    @cached_property
    def affinity(self):
        """By post: how alike its author tags to the draft's."""
        by_author = {}
        for n in self.own[-12:]:
            for tag in self.tags[n][:2]:
                uses = self.carrying(tag)
                for other in uses[max(0, uses.index(n) - 12) : uses.index(n) + 12]:
                    author = self.posts[other].author
                    by_author[author] = 0.3 + 0.7 * by_author.get(author, 0)
        by_author.pop(self.draft.author, None)
        return [by_author.get(post.author, 0) for post in self.posts]

    @cached_property
    def phrases(self):
        """Letters, words, whether it opens the draft, and its rarest word's IDF."""
        words = re.findall(r"[#@]?\w+", self.draft.text)
        found = []
        for start in range(len(words)):
            for end in range(start + 1, min(len(words), start + 4) + 1):
                if not any("#" in word for word in words[start:end]):
                    lower = [word.lower() for word in words[start:end]]
                    rarest = max(self.idf["mention" if w[0] == "@" else "word", w] for w in lower)
                    found.append(("".join(lower).replace("@", ""), words[start:end], start, rarest))
        return found

    def uses_with_part(self, letters):
        return [
            typed.lower()
            for post in self.posts
            for typed in re.findall(r"#(\w+)", post.text)
            if letters
            in map(str.lower, [typed, *re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", typed)])
        ]

    def shares(self, tag, votes):
        """From each post's votes by kind."""
        found = {}
        for kind in next(iter(votes.values()), ()):
            cast = {n: self.weight(n) * vote[kind] for n, vote in votes.items()}
            total = found[f"{kind}_total"] = sum(cast.values())
            own = sum(vote for n, vote in cast.items() if tag in self.tags[n])
            found[f"{kind}_share"] = own / (total + 0.01)
        return found


def similar_posts(case, tag, _):
    def votes(n):
        similarity, days, own = case.similarity[n], case.days(n), n in case.own
        held = [term for term in case.known if term in case.terms[n]]
        terms = sum(case.idf[term] / (len(case.holders[term]) + 1) for term in held)
        years = (case.draft.created_at - case.posts[n].created_at) / YEAR
        square = 10 * similarity**2
        return {
            "terms": terms,
            "terms_day": terms / (1 + days),
            "similar": square * similarity,
            "similar_month": square * 3 / (30 + days),
            "similar_day": square / (1 + days),
            "similar_hour": similarity / (1 + 24 * days),
            "similar_latest": square * 10 / (10 + case.count - n),
            "similar_own": square * own,
            "similar_own_day": square * own * 3 / (3 + days),
            "similar_peers": square * case.affinity[n] * 7 / (7 + days),
            "similar_anniversary": square * (years > 0.5 and abs(years - round(years)) < 0.01),
        }

    return case.shares(tag, {n: votes(n) for n in case.neighbours})


def own_posts(case, tag, _):
    votes = {
        n: {"own_latest": 1 / (1 + back), "own_hour": 1 / (1 + 24 * case.days(n))}
        for back, n in enumerate(reversed(case.own[-60:]), 1)
    }
    return case.shares(tag, votes)


def recent_posts(case, tag, _):
    recency = {n: 10 / (10 + case.count - n) for n in case.neighbours}
    votes = {n: {"latest": r**2, "peers_latest": r * case.affinity[n]} for n, r in recency.items()}
    return case.shares(tag, votes)


def spelled(case, tag, _):
    votes = []
    for letters, _, _, rarest in case.phrases:
        uses = case.uses_with_part(letters)[-24:] if len(letters) > 1 else []
        votes += [(use, rarest * min(1, len(letters) / len(use)) / (len(uses) + 1)) for use in uses]
    total = sum(vote for _, vote in votes)
    own = sum(vote for use, vote in votes if use == tag)
    return {"spelled_total": total, "spelled_share": own / (total + 0.01)}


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


def trigrams(letters):
    """As the slots that they are hashed to."""
    triples = zip(letters, letters[1:], letters[2:], strict=False)
    return [(ord(a) * 961 + ord(b) * 31 + ord(c)) % 4096 for a, b, c in triples]


def spelling(case, tag, _):
    words = re.findall(r"[#@]?\w+", case.draft.text)
    in_draft = trigrams("\0\0" + "".join(words).lower().replace("#", "").replace("@", ""))
    initials = "".join(word.lstrip("#")[0] for word in words if word.lstrip("#")[0].isupper())
    runs = "".join("x" if slot in in_draft else " " for slot in trigrams(tag)).split(" ")
    digits = re.sub(r"\D", "", tag)
    years_ago = case.draft.created_at.year - int(digits or 0) - 2000 * (len(digits) == 2)
    return {
        "letters": len(tag),
        "letters_in_draft": min(1, sum(len(run) + 2 for run in runs if len(run) > 1) / len(tag)),
        "longest_run": max(map(len, runs)),
        "opening_run": len(runs[0]),
        "is_initials": len(tag) > 2 and tag in initials.lower(),
        "has_digits": bool(digits),
        "names_this_year": years_ago in (-1, 0),
        "names_past_year": 0 < years_ago <= 10,
    }


def plain_word(case, tag, _):
    posts = case.holding(("word", tag))
    similarities = [case.similarity[n] for n in posts[-32:]] or [0]
    return {
        "plain_posts": len(posts),
        "plain_similarity": mean(similarities),
        "plain_nearest": max(similarities),
        "posts_since_plain": case.count - posts[-1] if posts else 0,
    }


def phrase(case, tag, _):
    names = ["words", "capitals", "is_mention", "is_name", "opens", "idf", "in_tags"]
    values, all_words = [0] * len(names), re.findall(r"[#@]?\w+", case.draft.text)
    for letters, words, start, rarest in case.phrases:
        if letters == tag:
            capitals = [word[0].isupper() for word in words]
            around = all_words[max(0, start - 1) : start] + all_words[start + len(words) :][:1]
            is_name = all(capitals) and not any(word[0].isupper() for word in around)
            values = [len(words), mean(capitals), words[0][0] == "@", is_name, start == 0]
            values += [rarest, len(case.uses_with_part(tag))]
    return {f"phrase_{name}": value for name, value in zip(names, values, strict=True)}


def families(case, tag, listed):
    def borrowed(name):
        sums = [
            sum(one[name] * trigrams(key).count(slot) for key, one in listed.items())
            - listed[tag][name]
            for slot in trigrams(tag)
        ]
        return sum(map(min, pairwise(sums))) / max(1, len(tag) - 3)

    return {"family_prior": borrowed("prior"), "family_habit": borrowed("own_uses_10_posts") / 10}


VOTE_SOURCES = {
    "similar posts": similar_posts,
    "habit": own_posts,
    "recent posts": recent_posts,
    "spelled": spelled,
}
GROUPS = {
    "nearest": nearest,
    "trend": trend,
    "habit": habit,
    "company": company,
    "association": association,
    "spelling": spelling,
    "plain word": plain_word,
    "phrase": phrase,
    "families": families,
}
