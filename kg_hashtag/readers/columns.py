"""The usual names of each part of a post, as a spreadsheet's column or a JSON object's field."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from kg_hashtag.text.folding import bare_letters, fold


def _joined(firsts: str, lasts: str) -> str:
    return " ".join(first + last for first in firsts.split() for last in lasts.split()) + " "


_EVENTS = "created creation published publish publication posted posting post tweet sent scheduled"
_WHEN_PUBLISHED = (
    "takenat takenattimestamp createtime createtimeiso pubdate uploaddate dateutc"
    " veröffentlichungsdatum veröffentlichungszeitpunkt veröffentlichtam erstelltam"
    " datedepublication heuredepublication datedecréation publiéle fechadepublicación"
    " horadepublicación fechadecreación fechayhora datadepublicação datadapublicação"
    " horáriodepublicação dataehora datadipubblicazione orariodipubblicazione dataeora"
    " publicatiedatum datapublikacji dato tarih tanggal дата датапубликации 日付 日時 投稿日"
    " 投稿日時 日期 发布时间 發佈時間 时间 날짜 작성일 게시일 التاريخ "
)
_COUNT = "s count scount "
_IN_METRICS = "publicmetrics metrics stats statistics total num number numberof n post "
_DESCRIPTION = (
    "description desc postdescription videodescription videotitle selftext beschreibung"
    " descripción descrição descrizione beschrijving opis açıklama описание 説明 描述 설명"
)

# For each part, its usual names without spaces or punctuation, the most telling first.
_USUAL_NAMES = {
    "text": "fulltext text sharecommentary rawcontent "
    + _joined("post tweet status message caption draft", "text content body copy message caption")
    + "caption content message body copy tweet toot commentary"
    " texte texto testo tekst inhalt beitrag contenu contenido mensaje legende post draft"
    " contenttext contenthtml"
    " beitragstext bildunterschrift nachricht textedelapublication textodelapublicación"
    " textodelpost textodopost textodapublicação conteúdo legenda mensagem leyenda contenuto"
    " didascalia messaggio inhoud bericht treść metin içerik teks konten текст сообщение"
    " 本文 投稿内容 投稿本文 ツイート本文 テキスト キャプション 内容 內容 正文 文本 微博正文"
    " 본문 내용 텍스트 النص " + _DESCRIPTION,
    "author": "author username screenname handle acct user account "
    + _joined("author user account owner", "username screenname handle name")
    + "postedby createdby profile auteur autor autore userposted authorid userid"
    " uniqueid authoruniqueid authormeta authormetaname pagename uploader"
    " benutzername verfasser utilisateur nomdutilisateur usuario nombredeusuario nomedeusuário"
    " nombredeusuariodelacuenta nombredelapágina nomedeusuáriodaconta nomedapágina autora utente"
    " nomeutente gebruikersnaam yazar penulis автор пользователь 投稿者 ユーザー名 作者 用户名"
    " 작성자",
    "date": _joined(_EVENTS, "at on date datetime utc")
    + "datetime dateandtime timestamp date "
    + _joined("date", _EVENTS)
    + "created published posted datum fecha "
    + _joined(_EVENTS, "time timestamp")
    + _WHEN_PUBLISHED
    + "time",
    "clock": "time " + _joined(_EVENTS, "time") + "uhrzeit heure hora horário ora tijd время 時刻",
    "id": "idstr tweetid postid statusid id beitragsid identificadordelapublicación",
    "tags": "hashtags tags хэштеги ハッシュタグ 해시태그",
    "edited_at": "editedat",
    "repost": "retweetedstatusid retweetedstatus isretweet isrepost reblog",
    "likes": _joined("like favorite favourite digg reaction", _COUNT)
    + _joined(_IN_METRICS, "likes likecount diggcount favorites reactions")
    + "like favs hearts gefälltmir gefälltmirangaben reaktionen jaime mentionsjaime réactions"
    " megusta reacciones curtidas gostos reações mipiace polubienia beğeni beğeniler suka лайки"
    " いいね いいね数 点赞 点赞数 좋아요",
    "reposts": _joined("repost retweet reblog boost renote share", _COUNT)
    + _joined(_IN_METRICS, "reposts retweets shares repostcount retweetcount sharecount")
    + "forwards geteilt geteilteinhalte partages compartidos vecesquesecompartió"
    " compartilhamentos partilhas condivisioni репосты リポスト リツイート 转发 转发数 공유",
}
BLANKS = {"", "-", "–", "n/a", "#n/a", "nan", "nat", "null"}
_FALSE = {"false", "0", "0.0", "no", "n", "none", "falsch", "nein", "faux", "non", "falso", "não"}
_ASIDE = re.compile(r"\([^()]*\)|[\W_]")


class Columns(NamedTuple):
    """Positions; None for a part that is absent."""

    text: int | None
    author: int | None
    date: int | None
    clock: int | None
    """The time of day, where it stands apart from the date."""
    id: int | None
    tags: int | None
    edited_at: int | None
    repost: int | None
    """Whether the record is one."""
    likes: int | None
    reposts: int | None


@lru_cache(maxsize=1024)
def find_columns(
    header: tuple[str, ...], named: tuple[tuple[str, str | None], ...] = ()
) -> Columns:
    """`named` gives some parts their headings. A part that is given None is left without one."""
    found = {part: None if name is None else position_of(header, name) for part, name in named}
    for part in _USUAL_NAMES:
        free = (at for at in candidates(header, part) if at not in found.values())
        found.setdefault(part, next(free, None))
    # Anything may have a description. A post's comes with a date, hashtags or likes.
    text, has_more = found["text"], {found[part] for part in ("date", "tags", "likes")} != {None}
    if text is not None and "text" not in dict(named) and is_description(header[text]):
        found["text"] = text if has_more or position_of(header, "data") is not None else None
    return Columns(**found)


def candidates(header: tuple[str, ...], part: str) -> list[int]:
    """The positions of the headings that may mean this part, the likeliest first."""
    ranks, positions = _ranks(part), _positions(header)
    return [positions[name] for name in sorted(positions.keys() & ranks, key=ranks.__getitem__)]


def position_of(header: tuple[str, ...], name: str) -> int | None:
    if name in header:
        return header.index(name)
    return None if "*" in name else _positions(header).get(plain_name(name))  # That is a path.


def usual_field(fields: Mapping[str, Any], part: str) -> Any:
    at = getattr(find_columns(tuple(fields)), part)
    return None if at is None else list(fields.values())[at]


def is_description(name: str) -> bool:
    return _ranks("text").get(plain_name(name), 0) >= _ranks("text")["description"]


def plain_name(name: object) -> str:
    """The same for "Created at (UTC)", "createdAt" and "created_at"."""
    letters = bare_letters(fold(str(name)[:200]))
    return _ASIDE.sub("", letters) or letters.strip()


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and cell.strip().lower() in BLANKS)


def is_set(cell: object) -> bool:
    """Whether a cell holds anything but a blank or a no."""
    return bool(cell) and not is_blank(cell) and str(cell).strip().lower() not in _FALSE


@cache
def _ranks(part: str) -> dict[str, int]:
    names = dict.fromkeys(map(plain_name, _USUAL_NAMES[part].split()))
    return {name: rank for rank, name in enumerate(names)}


@lru_cache(maxsize=1024)
def _positions(header: tuple[str, ...]) -> dict[str, int]:
    return {plain_name(name): at for at, name in reversed(list(enumerate(header)))}
