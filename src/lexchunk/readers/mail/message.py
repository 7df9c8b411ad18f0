"""A message as a document: the headers that a mail program shows, then its body."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime

from lexchunk.config import Config
from lexchunk.model.source import Mark, SourceDocument, shifted
from lexchunk.readers.content import Content
from lexchunk.readers.decoding import decode_file
from lexchunk.readers.mail.parts import Mail, content, decoded, file_name, header, parse_mail
from lexchunk.readers.markup import read_markup

_PEOPLE = ("from", "to", "cc", "bcc")
_QUOTE_MARKS = re.compile(r"^>(?: ?>)*+", re.MULTILINE)
_SOFT_BREAK = re.compile(r"(?<!^--) \r?\n(?:>++ ?| )?(?=[^\r\n])", re.MULTILINE)
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![ \t\r>]*+\n))*+")


def read_message(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    mail = parse_mail(data, config)
    people = {name: _people(mail.message, name) for name in _PEOPLE}
    subject, sent = header(mail.message, "subject"), header(mail.message, "date")
    shown = {name: "; ".join(" ".join(filter(None, person)) for person in people[name]) for name in _PEOPLE}
    shown |= {
        "date": sent,
        "subject": subject,
        "attachments": "; ".join(filter(None, map(file_name, mail.attachments))),
    }
    lines = "\n".join(f"{name.capitalize()}: {value}" for name, value in shown.items() if value)
    bodies, encoding = _bodies(mail, config)
    whole = _joined([Content(lines), *bodies])
    when = None
    with suppress(ValueError, OverflowError):
        when = parsedate_to_datetime(sent)
    addresses = {name: [address.strip("<>") for _, address in people[name] if address] for name in _PEOPLE}
    metadata = addresses | {
        "from": next(iter(addresses["from"]), None),
        "date": when and when.isoformat(),
        "subject": subject,
        "message_id": header(mail.message, "message-id"),
    }
    return SourceDocument(
        doc_id,
        whole.text,
        encoding=encoding,
        metadata=json.dumps({name: value for name, value in metadata.items() if value}, ensure_ascii=False),
        date_filed=when.date() if when else None,
        doc_type="correspondence",
        title=subject or None,
        parties=tuple(dict.fromkeys(name or address.strip("<>") for key in _PEOPLE for name, address in people[key])),
        marks=whole.marks,
        looks=whole.looks,
    )


def read_web_archive(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    """MHTML: a page with its pictures and styles, packed as a mail is."""
    mail = parse_mail(data, config)
    bodies, encoding = _bodies(mail._replace(body=mail.body[:1]), config)
    return SourceDocument(doc_id, encoding=encoding, **(bodies[0] if bodies else Content(""))._asdict())


def _people(message: Message, name: str) -> list[tuple[str, str]]:
    """Each name and `<address>`. Outlook's exports may have names alone, which are no valid addresses."""
    values = message.get_all(name, [])
    with suppress(RecursionError):
        found = getaddresses([value.replace(";", ",") for value in values])
        if all("@" in address for _, address in found if address) and any(address for _, address in found):
            return [(decoded(person), f"<{address}>") for person, address in found if address]
    return [(decoded(person), "") for value in values for person in value.split(";") if person.strip()]


def _bodies(mail: Mail, config: Config) -> tuple[list[Content], str | None]:
    bodies, encoding = [], None
    for part in mail.body:
        charset, is_html = part.get_content_charset(), part.get_content_subtype() == "html"
        configured = None if charset else config.encoding
        text, encoding = decode_file(content(part), configured, markup=is_html, declared=charset)
        bodies.append(read_markup(text, config) if is_html else _plain(text, part))
    return bodies, encoding


def _plain(text: str, part: Message) -> Content:
    """The `>` before each quoted line would land in the middle of a sentence, so it is marked as no content."""
    if str(part.get_param("format")).lower() == "flowed":
        text = _SOFT_BREAK.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
    text = text.replace("\r\n", "\n").strip("\n")
    return Content(text, tuple(Mark("removed", *match.span(), "markup") for match in _QUOTE_MARKS.finditer(text)))


def _joined(pieces: list[Content]) -> Content:
    """Beside markup, whose blocks are declared, each paragraph of plain text must be declared too."""
    has_blocks = [any(mark.kind in ("paragraph", "row", "heading") for mark in piece.marks) for piece in pieces]
    texts, marks, looks, at = [], [], [], 0
    for piece, is_declared in zip(pieces, has_blocks, strict=True):
        own = list(piece.marks)
        if any(has_blocks) and not is_declared:
            own += [Mark("paragraph", *match.span()) for match in _PARAGRAPH.finditer(piece.text)]
            own.sort(key=lambda mark: mark.start)
        if piece.text:
            marks += shifted(own, at)
            looks += [look._replace(start=look.start + at, end=look.end + at) for look in piece.looks]
            texts.append(piece.text)
            at += len(piece.text) + 2
    return Content("\n\n".join(texts), tuple(marks), looks=tuple(looks))
