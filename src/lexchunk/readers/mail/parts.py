"""A MIME message, sorted into what a mail program shows as its body and what it offers as attachments."""

from __future__ import annotations

import codecs
import email
from collections.abc import Iterator
from email import errors
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from typing import NamedTuple, cast

from lexchunk.config import Config
from lexchunk.readers.decoding import decode_file
from lexchunk.readers.limits import check_lines, too_deep
from lexchunk.readers.raw import UnreadableError, storable
from lexchunk.text.prose import squeeze

# The parser recurses, and compares each line with the boundary of every part that is open.
_DEEPEST = 50
# `decode_header` takes time quadratic in a header's length.
_LONGEST_ENCODED_HEADER = 20_000
_BODY_TYPES = ("text/plain", "text/html")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_CUT_SHORT = (errors.CloseBoundaryNotFoundDefect, errors.StartBoundaryNotFoundDefect)


class Mail(NamedTuple):
    message: Message
    body: list[Message]
    attachments: list[Message]


class _Lenient(Compat32):
    """The `email` package's newer policies fail on some malformed headers, and this older one loses their accents."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return squeeze(_text(value.encode("utf-8", "surrogateescape"), None))


def parse_mail(data: bytes, config: Config) -> Mail:
    limit = min(config.max_nesting, _DEEPEST)
    check_lines(data.count(b"\n"), config)
    try:
        message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=_Lenient())
    except RecursionError:
        raise too_deep(limit) from None
    mail = Mail(message, [], [])
    for part in _leaves(message, limit, limit):
        is_attached = part.get_content_disposition() == "attachment"
        kind = part.get_content_type()
        if kind in _BODY_TYPES and not is_attached and not file_name(part):
            mail.body.append(part)
        # A picture that the body refers to is a logo or the like, and a part of the body's look.
        elif kind not in _SIGNATURES and (is_attached or not kind.startswith("image/") or "Content-ID" not in part):
            mail.attachments.append(part)
    return mail


def _leaves(part: Message, room: int, limit: int) -> Iterator[Message]:
    if room < 0:
        raise too_deep(limit)
    if any(isinstance(defect, _CUT_SHORT) for defect in part.defects):
        raise UnreadableError("truncated", "the mail is cut short: fetch it again")
    if part.get_content_type() == "multipart/encrypted" or part.get_content_subtype().endswith("pkcs7-mime"):
        raise UnreadableError("encrypted", "the mail is encrypted or sealed: open it in a mail program and save a copy")
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    inner = cast(list[Message], part.get_payload())
    if part.get_content_subtype() == "alternative":  # The last is the richest.
        shown = [
            item
            for item in inner
            if item.is_multipart() or (item.get_content_type() in _BODY_TYPES and content(item).strip())
        ]
        inner = shown[-1:] or inner[:1]
    for item in inner:
        yield from _leaves(item, room - 1, limit)


def content(part: Message) -> bytes:
    if part.is_multipart():  # a forwarded message
        return b"\n".join(inner.as_bytes() for inner in cast(list[Message], part.get_payload()))
    data = cast(bytes, part.get_payload(decode=True) or b"")
    if any(isinstance(defect, errors.InvalidBase64LengthDefect) for defect in part.defects):
        raise UnreadableError("corrupt", "a part of the mail is damaged or cut short: fetch it again")
    return data


def header(message: Message, name: str) -> str:
    return ", ".join(filter(None, map(decoded, message.get_all(name, []))))


def file_name(part: Message) -> str:
    return decoded(storable(part.get_filename() or ""))


def decoded(value: str) -> str:
    """`=?utf-8?q?Pe=C3=B1a?=` is `Peña`."""
    try:
        words = decode_header(value) if value.isascii() and len(value) < _LONGEST_ENCODED_HEADER else [(value, None)]
    except errors.HeaderParseError:
        return value
    return squeeze("".join(word if isinstance(word, str) else _text(word, charset) for word, charset in words))


def _text(data: bytes, charset: str | None) -> str:
    try:
        return data.decode() if data.isascii() and not charset else decode_file(data, None, declared=charset)[0]
    except UnreadableError:
        return data.decode(errors="replace")
