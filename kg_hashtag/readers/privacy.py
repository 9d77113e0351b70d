"""What is public. Every post of every reader passes through `admitted`.

A record's marks say who may see it. A field that exists to say so, such as `visibility` or
`protected`, must be blank or hold a value that is listed here as public. A field that may mean
something else, such as a calendar's "Audience" or "Type", counts when it names a restriction.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from pathlib import PurePath
from typing import Any

from kg_hashtag.errors import InputError
from kg_hashtag.readers.columns import is_blank, is_set, plain_name
from kg_hashtag.readers.dates import MONTH
from kg_hashtag.readers.problems import Audience, Found, Item, shown
from kg_hashtag.records.posts import Skipped
from kg_hashtag.records.reading import ReadOptions

PUBLIC, FOLLOWERS, RESTRICTED, DIRECT = Audience
REASONS = {FOLLOWERS: "followers only", RESTRICTED: "not public", DIRECT: "direct message"}


def _any_of(words: str) -> str:
    return f"({'|'.join(map(plain_name, words.split()))})"


# Values, compared as `plain_name` gives them.
_PUBLIC = (
    "public published unlisted quiet_public home everyone everybody anyone all world open visible"
    " public_to_everyone member_network members_network öffentlich alle publique tout_le_monde"
    " público pública todos pubblico tutti openbaar iedereen publiczny offentlig herkese_açık"
    " публичный все 公開 公开 所有人 공개 전체공개 public_channel public_supergroup"
    # X's `limited_actions` that limit replies or reach, but not reading
    " limited_replies non_compliant freedom_of_speech_not_reach"
    " community_tweet_non_member_public_community"
)
_FOLLOWERS = "private protected followers followers_only connections connections_only"
_RESTRICTED = (
    "friends friends_only all_friends close_friends friends_of_friends mutuals mutual_friends"
    " friends_except friends_except_acquaintances specific_friends besties only_you"
    " only_me self_only circle trusted_friends subscribers_only members_only secret limited"
    " restricted confidential private_channel private_post privat nur_ich freunde privé privée"
    " moi_uniquement amis privado privada privato solo_yo amigos 非公開 私密 비공개"
)
_DIRECT = (
    "dm dms pm group_dm direct specified mentioned_people_only private_mention direct_message"
    " direct_messages private_message private_messages message_create messages_message im mpim"
    " chat_message chat_history personal_chat private_chat bot_chat private_group dm_conversation"
    " private_supergroup saved_messages direct_text_chat direct_group_text_chat direkt"
    " direktnachricht direktnachrichten privatnachricht message_privé messages_privés directo"
    " mensaje_directo mensajes_directos mensaje_privado mensagem_direta messaggio_diretto"
    " ダイレクト ダイレクトメッセージ 私信"
)
_AUDIENCE_OF_VALUE = {
    plain_name(word): audience
    for audience, words in zip(Audience, (_PUBLIC, _FOLLOWERS, _RESTRICTED, _DIRECT), strict=True)
    for word in words.split()
}
_CHAT = re.compile("chatbsky|whatsappchat|chathistory|(direct|private)messages")

# Whole names of a sheet or a JSON list. Fewer than the values: a sheet "PM" is the afternoon's.
_PART_OF_MESSAGES = _any_of(
    "dm messages inbox chat chats private_chats group_chats direktnachrichten privatnachrichten"
    " messages_privés mensajes mensajes_directos mensajes_privados mensagens messaggi 私信"
)
_PRIVATE_PART = _any_of(
    "private protected hidden confidential only_me close_friends friends_only followers_only"
    " privat privé privés privado privados 非公開"
)
ACCOUNT = "(author|user|account|owner|profile|member)"
ACCOUNT_NAME = "(id|idstr|name|username|screenname|handle)"

_EVERYONE = re.compile(r"activitystreams#Public\b|['\"](as:)?Public['\"]")
_DATE = re.compile(rf"\d{{1,4}}[-/.]\d\d?[-/.]\d|\d\d?(:\d\d| [^\W\d])|(?i:{MONTH})\w*\.? \d")
_PROTECTED_IN_TEXT = re.compile(r"""(?i)(protected|private)['"]? ?[:=] ?true""")
_ABOUT_ANOTHER = re.compile("quote|reply|replied|mention|retweet|parent|birth|target")
MAX_DEPTH = 8


def admitted(
    items: Iterable[Item], whole: Audience, name: str, options: ReadOptions
) -> Iterator[Item]:
    """The items, with a `Skipped` for each post that is not public. `whole` is the file's."""
    owners: set[str] = set()
    for item in items:
        if type(item) is not Found or item.audience is whole is PUBLIC:
            yield item
        elif (audience := max(item.audience, whole)) is DIRECT or not options.include_restricted:
            yield Skipped(REASONS[audience])
        else:
            owners |= {item.post.author.casefold()} if item.post.author else set()
            if len(owners) > 1:
                raise InputError(
                    f"{name} has restricted posts by {' and '.join(map(shown, sorted(owners)))}."
                    " --include-restricted is for your own: give it a file of one account."
                )
            yield item


def of_file(name: str, is_of_private_account: bool) -> Audience:
    stem = PurePath(name).name.partition(".")[0]
    if stem == "_chat":  # As WhatsApp names it.
        return DIRECT
    return max(of_part(stem), FOLLOWERS if is_of_private_account else PUBLIC)


def of_name(name: str) -> Audience:
    """Of a file, a folder, a sheet or a JSON list, which may be named for the messages in it."""
    word = plain_name(name)
    return DIRECT if word.endswith(("dms", "dmconversation")) or _CHAT.search(word) else PUBLIC


@lru_cache(maxsize=1024)
def of_part(name: str) -> Audience:
    """Of a file, a sheet or a JSON list, whose whole name may set it apart from the others."""
    word = plain_name(name)
    if of_name(name) or re.fullmatch(_PART_OF_MESSAGES, word):
        return DIRECT
    return RESTRICTED if re.fullmatch(f"{_PRIVATE_PART}(posts|tweets|notes)?", word) else PUBLIC


ListJudge = Callable[[str, Mapping[str, Any]], Audience]


def of_list(name: str, envelope: Mapping[str, Any]) -> Audience:
    """By its name and the fields beside it. A private list beside it is no mark of this one."""
    marks = {key: one for key, one in envelope.items() if not (type(one) is list and of_part(key))}
    is_public_channel = _known(str(envelope.get("type"))) is PUBLIC  # Its posts are "messages".
    named = PUBLIC if is_public_channel and name == "messages" else of_part(name)
    return max(named, of_fields(marks))


def of_fields(fields: Mapping[str, Any], depth: int = 0, has_visibility: bool = False) -> Audience:
    """Of a JSON object, with the objects inside it, such as its author."""
    marks = marks_among(tuple(fields), has_visibility)
    has_visibility = has_visibility or "visibility" in fields
    audience = of_cells(list(fields.values()), marks) if marks else PUBLIC
    for name, value in fields.items():
        if type(value) is dict and depth < MAX_DEPTH and not _ABOUT_ANOTHER.search(name.lower()):
            audience = max(audience, of_fields(value, depth + 1, has_visibility))
    return audience


def has_marks(fields: Mapping[str, Any], besides: re.Pattern[str], depth: int = 0) -> bool:
    """Whether `of_fields` would judge a field whose name does not match `besides`."""
    inner = (value for value in fields.values() if type(value) is dict and depth < MAX_DEPTH)
    names = tuple(name for name in fields if not besides.search(name))
    return bool(marks_among(names)) or any(has_marks(one, besides, depth + 1) for one in inner)


Mark = tuple[Callable[[Sequence[Any]], Any], Callable[[Any], Audience]]
"""How to take a mark from a record's cells, and how to judge it."""


def of_cells(cells: Sequence[Any], marks: list[Mark]) -> Audience:
    audience = PUBLIC
    for take, judge in marks:
        if (said := judge(take(cells))) > audience:
            audience = said
    return audience


@lru_cache(maxsize=1024)
def marks_among(header: tuple[str, ...], has_visibility: bool = False) -> list[Mark]:
    """`has_visibility` is of the record that these fields are part of."""
    names = list(map(plain_name, header))
    marks: list[Mark] = [
        (itemgetter(at), judge)
        for at, name in enumerate(names)
        for pattern, judge in _JUDGES
        if pattern.search(name) and not _ABOUT_ANOTHER.search(name)
    ]
    for pattern, unless, audience in _AMBIGUOUS_FLAGS:
        if not any(map(unless.search, [*names, "visibility"] if has_visibility else names)):
            flags = (at for at, name in enumerate(names) if pattern.fullmatch(name))
            marks += [(itemgetter(at), _if_set(audience)) for at in flags]
    # By itself, "to" is whom a public reply answers.
    if "to" in names and not {"cc", "actor", "attributedto", "published"}.isdisjoint(names):
        lists = [at for at, name in enumerate(names) if name in ("to", "cc")]
        marks.append((lambda cells: [cells[at] for at in lists], of_addressees))
    elif "to" in names and any(re.fullmatch(f"from{_PARTY}?", name) for name in names):
        marks.append((itemgetter(names.index("to")), _of_letter))
    return marks


def of_visibility(value: Any) -> Audience:
    if isinstance(value, list):
        return max(map(of_visibility, value), default=RESTRICTED)
    if isinstance(value, dict):  # Such as Facebook's, in which one field of several is the setting.
        known = [_known(word) for word in value.values() if isinstance(word, str)]
        return max((one for one in known if one is not None), default=RESTRICTED)
    if is_blank(value):
        return PUBLIC
    audience = _known(str(value))
    return RESTRICTED if audience is None else audience


def of_addressees(addressees: object) -> Audience:
    """ActivityPub's `to` and `cc`, together."""
    listed = str(addressees)
    if _EVERYONE.search(listed):
        return PUBLIC
    return FOLLOWERS if re.search(r"/followers['\"]", listed) else DIRECT


@lru_cache(maxsize=1024)
def _known(value: str) -> Audience | None:
    word = plain_name(value.replace("(", " "))  # "Public (members only)" is not "Public".
    return DIRECT if _CHAT.match(word) else _AUDIENCE_OF_VALUE.get(word)


def _of_kind(value: Any) -> Audience:
    return (isinstance(value, str) and _known(value)) or PUBLIC


def _of_letter(to: Any) -> Audience:
    """ "From" and "To" are people, unless they are a calendar's period."""
    return DIRECT if is_set(to) and not _DATE.match(str(to)) else PUBLIC


def _of_account(value: Any) -> Audience:
    """A table made from JSON may have the author's whole object in one cell."""
    is_object = type(value) is str and ":" in value
    return FOLLOWERS if is_object and _PROTECTED_IN_TEXT.search(value) else PUBLIC


def _unless_denied(value: Any) -> Audience:
    return _of_kind(value) if is_blank(value) or is_set(value) else RESTRICTED


def _if_set(audience: Audience) -> Callable[[Any], Audience]:
    return lambda value: audience if is_set(value) else PUBLIC


_VISIBILITY = _any_of(
    "visibility privacy visible_to shared_with who_can_see who_can_view limited_actions"
    " sichtbarkeit privatsphäre visibilité confidentialité visibilidad privacidad visibilidade"
    " privacidade visibilità zichtbaarheid widoczność synlighet görünürlük видимость"
    " 公開範囲 公開設定 可见性 可见范围 공개범위"
)
_PRIVATE = _any_of("protected private privat privé privado privada privato geschützt protegido")
_FOR_A_FEW = (
    "(followers|friends|subscribers|members)only$|closefriends|trustedfriends|^forfriend$"
    "|^(is|twitter)?(circle|secret|onlyme|restricted)(tweet|post)?$|exclusivityinfo"
)
_SENDER_OR_RECIPIENT = _any_of(
    "sender recipient receiver absender empfänger expéditeur destinataire remitente destinatario"
    " remetente mittente afzender ontvanger nadawca odbiorca gönderen alıcı pengirim penerima"
    " отправитель получатель 送信者 受信者 宛先 发送者 发件人 收件人 보낸사람 받는사람 المرسل"
)
_PARTY = f"({ACCOUNT}{ACCOUNT_NAME}?|{ACCOUNT_NAME}|uid|number|phone|email)"
# A flag's whole name, the fields beside which it means something else, and what it means otherwise.
_AMBIGUOUS_FLAGS = [
    # In old collections of tweets, `to_user_id` is whom a public reply answers.
    (re.compile(f"to{_PARTY}"), re.compile("tweet|isolanguagecode|inreplytostatus"), DIRECT),
    # On Mastodon followers need approval, on Reddit replies are closed, in a calendar it is final.
    (
        re.compile(f"(is)?{ACCOUNT}?(is)?locked(account|post)?"),
        re.compile("^visibility$|acct$|^subreddit|schedul|approv"),
        FOLLOWERS,
    ),
    (re.compile("(is)?hidden(post|tweet)?"), re.compile("^subreddit"), RESTRICTED),  # By a reader.
]
# By a field's name, as `plain_name` gives it. Its end counts, for "author.protected".
_JUDGES: list[tuple[re.Pattern[str], Callable[[Any], Audience]]] = [
    (re.compile(pattern), judge)
    for pattern, judge in {
        f"{_VISIBILITY}(settings?|level|status|type|value|this(post)?|(on|for).+)?$": of_visibility,
        f"(?<!un){_PRIVATE}(account|profile|user|status|item|post|tweets?)?$": _if_set(FOLLOWERS),
        _FOR_A_FEW: _if_set(RESTRICTED),
        f"^{_SENDER_OR_RECIPIENT}|(sender|recipient)id$|^dmconversation|^convoid$|^participant(id)?s$"
        "|^visibleuserids$|^is(dm|direct)$|^(is)?(direct|private)message$": _if_set(DIRECT),
        "^(is)?(public|visible)$": _unless_denied,
        "(audience|sharing|scope|access|type|kind|status)$|^(typ|tipo|channel|folder)$": _of_kind,
        "^(user|author|owner)$": _of_account,
        # A Bluesky author's wish not to be shown to people who are not logged in.
        "labels$": lambda value: RESTRICTED if "!no-unauthenticated" in str(value) else PUBLIC,
    }.items()
]
