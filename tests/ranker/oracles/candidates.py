"""The candidate sources."""

from functools import cache

from kg_hashtag.methods.ranker import candidates
from kg_hashtag.methods.ranker.pipeline import VOTES
from tests.ranker.oracles.case import YEAR
from tests.ranker.oracles.understanding import VOCABULARY
from tests.ranker.oracles.vectors import WORDS, cosine, hashtag_vector

STOP_WORDS = {"a", "and", "by", "in", "my", "now", "of", "the", "well", "with"}
"""Those of the drafts."""


def shares(tag, kind, votes):
    """Each vote comes with the hashtags that it goes to."""
    total, own = sum(vote for _, vote in votes), sum(vote for tags, vote in votes if tag in tags)
    return {f"{kind}_total": total, f"{kind}_share": own / (total + 0.01)}


def shares_by_post(case, tag, votes):
    """From each post's votes by kind."""
    found = {}
    for kind in next(iter(votes.values()), ()):
        cast = [(case.tags[n], case.weight(n) * vote[kind]) for n, vote in votes.items()]
        found |= shares(tag, kind, cast)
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

    return shares_by_post(case, tag, {n: votes(n) for n in case.neighbours})


def own_posts(case, tag, _):
    votes = {
        n: {"own_latest": 1 / (1 + back), "own_hour": 1 / (1 + 24 * case.days(n))}
        for back, n in enumerate(reversed(case.own[-60:]), 1)
    }
    return shares_by_post(case, tag, votes)


def recent_posts(case, tag, _):
    recency = {n: 10 / (10 + case.count - n) for n in case.neighbours}
    votes = {n: {"latest": r**2, "peers_latest": r * case.affinity[n]} for n, r in recency.items()}
    return shares_by_post(case, tag, votes)


def spelled(case, tag, _):
    votes = []
    for letters, _, _, rarest in case.phrases:
        uses = case.uses_with_part(letters)[-24:] if len(letters) > 1 else []
        votes += [(use, rarest * min(1, len(letters) / len(use)) / (len(uses) + 1)) for use in uses]
    return shares(tag, "spelled", [([use], vote) for use, vote in votes])


def meaning(case, tag, _):
    limits = candidates.meaning
    own, latest = case.own[-limits.OWN_POSTS :], range(case.count)[-limits.LATEST_POSTS :]
    backs = {n: back for posts in (latest, own) for back, n in enumerate(reversed(posts), 1)}
    votes = {}
    for n, back in backs.items():
        closeness = cosine(case.vectors[n], case.meaning.vector)
        vote = closeness**4 * (closeness > limits.LEAST_COSINE)
        votes[n] = {"meaning": vote, "meaning_latest": vote * 10 / (10 + back)}
    return shares_by_post(case, tag, votes)


def concepts(case, tag, _):
    limits, by_name, by_post = candidates.concepts, [], []
    for concept, reached in case.meaning.concepts.items():
        is_sure = reached.strongest.strength >= limits.SURE_STRENGTH
        if reached.promise < limits.LEAST_PROMISE and not is_sure:
            continue
        for name in VOCABULARY[concept].names:
            for letters in (name, f"{name}s"):
                uses = case.uses_with_part(letters)[-limits.NEWEST_USES :]
                vote = reached.promise**2 / (len(uses) + 1)
                by_name += [([use], vote * (use == letters or limits.PART_WEIGHT)) for use in uses]
            if reached.strongest.steps and reached.activation >= limits.LEAST_ACTIVATION:
                posts = case.holding(("word", name))[-limits.NEWEST_POSTS :]
                vote = reached.activation / (len(posts) + 1)
                by_post += [(case.tags[n], case.weight(n) * vote) for n in posts]
    return shares(tag, "concept_names", by_name) | shares(tag, "concept_posts", by_post)


@cache
def support(case, tag):
    """Its prior from every source before `paths`."""
    found = {}
    for oracle in VOTE_SOURCES.values():
        found |= {} if oracle is paths else oracle(case, tag, None)
    votes = (weight * found.get(f"{kind}_share", 0) for kind, weight in VOTES.items())
    return sum(votes) / sum(VOTES.values())


def paths(case, tag, _):
    votes, tags = [], {one for own in case.tags for one in own}
    for seed in sorted(tags, key=lambda one: -support(case, one))[: candidates.paths.SEEDS]:
        uses = case.carrying(seed)[-candidates.paths.NEWEST_USES :]
        for n in uses:
            vote = support(case, seed) * case.weight(n) / (len(uses) + 1)
            votes += [([other], vote) for other in case.tags[n] if other != seed]
    return shares(tag, "paths", votes)


def best_unlisted(promises, listed, most):
    keys = (key for key, promise in sorted(promises, key=lambda pair: -pair[1]) if promise > 0)
    return [key for key in dict.fromkeys(keys) if key not in listed][:most]


def vocabulary(case, listed):
    limits, promises = candidates.vocabulary, []
    for concept, reached in case.meaning.concepts.items():
        for place, key in enumerate(VOCABULARY[concept].keys):
            closeness = cosine(hashtag_vector(key), case.meaning.vector)
            if reached.promise >= limits.LEAST_PROMISE:
                promise = reached.promise * limits.PLACE_DECAY**place + 0.3 * closeness
                promises.append((key, promise))
    return best_unlisted(promises, listed, limits.MOST)


def phrases(case, listed):
    limits, promises = candidates.phrases, []
    for letters, words, start, rarest in case.phrases:
        is_name = case.is_name(start, words)
        is_sure = is_name and (start > 0 or len(words) > 1)
        promise = rarest * min(len(letters), 8) * (1 + is_name + is_sure)
        if len(words) > 1:
            promise *= is_name
        else:
            is_noun = case.meaning.noun_shares[start] >= limits.LEAST_NOUN_SHARE
            promise *= max(0.5, case.meaning.salience[start]) * (letters not in STOP_WORDS)
            promise *= is_sure or is_noun or words[0].lower() not in WORDS
        promises.append((letters, promise * (len(letters) >= limits.SHORTEST)))
    return best_unlisted(promises, listed, limits.MOST)


VOTE_SOURCES = {
    "similar posts": similar_posts,
    "habit": own_posts,
    "recent posts": recent_posts,
    "spelled": spelled,
    "meaning": meaning,
    "concepts": concepts,
    "paths": paths,
}
NEW_TAG_SOURCES = {"vocabulary": vocabulary, "phrases": phrases}
