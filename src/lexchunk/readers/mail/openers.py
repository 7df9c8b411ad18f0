"""The lines that mail programs write above an earlier message: a divider, its headers, or `On 3 May, Ada wrote:`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexchunk.text import prose


def _labels(labels: str) -> frozenset[str]:
    return frozenset(label.replace("_", " ") for label in labels.split())


_FROM = _labels(
    "from von de da van fra från frá od nadawca lähettäjä feladó kimden gönderen de_la nuo no saatja dari từ "
    "от от_кого від από מאת من จาก 发件人 寄件者 寄件人 差出人 送信者 "
    "보낸_사람 보낸사람 expéditeur absender mittente afzender"
)
_SENT = _labels("sent gesendet envoyé enviado enviado_el enviada enviada_em inviato verzonden sendt skickat wysłano")
_SUBJECT = _labels("subject betreff objet sujet asunto assunto oggetto onderwerp emne ämne temat předmět aihe тема")
_FIELD = re.compile(r"[*_]{0,2}([^\W\d_][^\d:：*]{0,20}?)[*_\s]{0,3}[:：][*_]{0,2}(?!//)(.*)")
_DIVIDER = re.compile(r"[-_=—]{2,}+(?: ?[^-_=—].{0,200}?[-_=—]{2,})?")
_EARLIER_MESSAGE = re.compile(
    r"forward|weitergeleitet|transféré|réexpédié|reenviado|encaminhad|inoltrato|doorgestuurd|пересл|转发|転送"
    r"|(?:original|reply|previous) (?:e?-?mail|message|appointment)|(?:ursprüngliche|original).?nachricht"
    r"|message d.origine|(?:mensaje|mensagem|messaggio|message) original|oorspronkelijk bericht"
    r"|исходное|原始邮件|元のメ",
    re.IGNORECASE,
)
_APPLE_DIVIDER = re.compile(r"(?:Begin|Anfang|Début|Inici|Iníci|Inizi)[^.:]{5,40}:")
_END = re.compile(r"-+ ?(?:End|Ende|Fin)\b")
_WROTE = re.compile(
    r"\b(?:wrote|writes|quoting|schrieb|écrit|escribió|escreveu|scritto|schreef|geschreven|skrev|kirjoitti|pisze|napisa\w+"
    r"|napsal\w*|írta|scris|yazdı|пишет|\w*писал\w*|έγραψε|כתב|كتب)\b|写道|寫道|書きました|のメール|작성",
    re.IGNORECASE,
)
_TIME = re.compile(r"(?<![\d.])\d\d?(?::|h|\.(?=\d\d(?![./\d])))\d\d")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[/.-]\d\d?[/.-]\d\d")
_ADDRESS = re.compile(r"[<(\[] ?(?:mailto:)?[^\s<>@]++@")
_LONGEST_OPENER = 300
_MOST_WRAPPED_LINES = 30
"""A long list of recipients may be wrapped over this many lines."""
_MOST_FIELDS = 10


class MailLine(NamedTuple):
    start: int
    end: int
    words: str
    """The line without its `>` marks, or space at either end."""
    level: int
    """How many `>` marks it has, and how many HTML quotations it stands in."""
    follows_blank: bool


def candidates(lines: Sequence[MailLine]) -> set[int]:
    """The indexes of the few lines that could open or end an earlier message: each has a colon or dashes."""
    signed = [
        index for index, line in enumerate(lines) if ":" in line.words or "：" in line.words or "--" in line.words
    ]
    ruled = (index for index, line in enumerate(lines) if line.words[0] in "-_=—")
    return {*signed, *(index - 1 for index in signed), *ruled}


def is_divider(words: str) -> bool:
    """`-----Original Message-----`, in any language, or a bare rule."""
    return len(words) < _LONGEST_OPENER and bool(
        _DIVIDER.fullmatch(words) or (_APPLE_DIVIDER.fullmatch(words) and _EARLIER_MESSAGE.search(words))
    )


def names_earlier_message(divider: str) -> bool:
    return bool(_EARLIER_MESSAGE.search(divider))


def ends_earlier_message(divider: str) -> bool:
    return bool(_END.match(divider)) and names_earlier_message(divider)


def headers_end(lines: Sequence[MailLine], first: int, people: Sequence[str]) -> int | None:
    """The index after a block such as Outlook's `From: … Sent: … To: … Subject: …`, if one starts at `first`."""
    fields: dict[str, str] = {}
    end = first
    for index in range(first, len(lines)):
        line = lines[index]
        # In HTML each header may be a paragraph. After the subject, a blank line leads to the body.
        is_complete = len(fields) > 2 and not _SUBJECT.isdisjoint(fields) and not _FROM.isdisjoint(fields)
        is_over = line.level != lines[first].level or (line.follows_blank and is_complete)
        if is_over or len(fields) == _MOST_FIELDS or index - end > _MOST_WRAPPED_LINES:
            break
        field = _FIELD.match(line.words[:_LONGEST_OPENER])
        label, is_sentence = field[1].lower() if field else "", is_complete and prose.ends_closed(line.words)
        if label in _FROM and fields and (line.follows_blank or not _FROM.isdisjoint(fields)):
            break  # The block starts here, below a line such as `No: we refuse.`
        if field and not is_sentence and label not in fields:
            fields[label], end = field[2], index + 1
        elif field or not fields or line.follows_blank or is_complete:
            break
    labels = list(fields)
    sender = next((fields.pop(label) for label in labels if label in _FROM), None)
    if sender is None:  # Lotus Notes writes the sender on a line above, with no label.
        return end if labels[:3] == ["to", "cc", "subject"] else None
    if labels[0] not in _FROM | _SUBJECT | {"date", "datum", "to"} or _TIME.search(sender):
        return None
    is_timed = any(_TIME.search(value) and _DATE.search(value) for value in fields.values())
    has_subject = not _SUBJECT.isdisjoint(fields)
    is_known = has_subject and labels[0] in _FROM and any(person in sender for person in people)
    is_mail = "@" in sender or is_known or (is_timed and (has_subject or len(fields) > 2))
    return end if not _SENT.isdisjoint(fields) or (len(fields) > 1 and is_mail) else None


def attribution_end(lines: Sequence[MailLine], first: int, people: Sequence[str]) -> int | None:
    """The index after `On 3 May 2021 at 9:00, Ada <ada@example.org> wrote:`, which may be wrapped once.

    The sender may write much the same of a letter, so it takes more to believe it where no marked quotation follows.
    """
    for end in (first + 1, first + 2):
        words = " ".join(line.words for line in lines[first:end])
        if end > len(lines) or len(words) > _LONGEST_OPENER:
            return None
        last = lines[end - 1]
        is_wrapped = not last.follows_blank and last.level == lines[first].level and not _DATE.search(last.words)
        if not words.endswith((":", "：", "--")) or (end > first + 1 and not is_wrapped):
            continue
        if not (has_verb := _WROTE.search(words)) and not words.rstrip(" :").endswith(">"):
            return None
        is_known = has_verb and any(person in words for person in people if "@" not in person)
        signs = sum(map(bool, (is_known, _ADDRESS.search(words), _TIME.search(words), _DATE.search(words))))
        is_marked = end < len(lines) and lines[end].level > last.level
        return end if signs >= (1 if is_marked else 2) else None
    return None
