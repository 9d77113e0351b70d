import pytest

from kg_hashtag.text.scanner import EMOJI, HOST, MENTION
from kg_hashtag.text.tokens import tokenise, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fish &amp; Chips, l’Été #tag @name", ["fish", "chips", "l", "été"]),
        ("read https://example.org/long-story now", ["read", "now"]),
        ("𝗕𝗼𝗹𝗱 news", ["bold", "news"]),
        ("東京タワー 猫", ["東京", "京タ", "タワ", "ワー", "猫"]),
        ("กินข้าว", ["กิน", "นข้", "ข้า", "าว"]),
        ("आज किताबें", ["आज", "किताबें"]),
        ("Hi @ann@birds.example.org, owls!", ["hi", "owls"]),
        ("cc @jo-ann.bsky.social and @a.b@my-host.town.", ["cc", "and"]),
        ("A @CNN-hosted talk with @ann.Thanks", ["a", "hosted", "talk", "with", "thanks"]),
        ("@ann.https://example.org/#owls", []),
        ("", []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_mentions_emoji_and_hosts_are_tokens_of_their_own():
    tokens = tokenise(["@Bird_Club 🦉🇫🇷 https://www.Example.org/owls me@home"])
    found = [tokens.of_kind(kind).named(tokens.folded)[0] for kind in (MENTION, EMOJI, HOST)]
    assert found == [["@bird_club"], ["🦉", "🇫🇷"], ["example.org"]]
