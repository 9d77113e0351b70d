"""The feature groups that read a hashtag's letters."""

import re
from itertools import pairwise
from statistics import mean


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
    values = [0] * len(names)
    for letters, words, start, rarest in case.phrases:
        if letters == tag:
            capitals, is_name = mean(w[0].isupper() for w in words), case.is_name(start, words)
            values = [len(words), capitals, words[0][0] == "@", is_name, start == 0]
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
