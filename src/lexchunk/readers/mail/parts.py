"""A MIME message, sorted into what a mail program shows as its body and what it offers as attachments."""

import codecs
import email
import re
from email import errors
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from typing import cast
from urllib.parse import unquote

from lexchunk.config import Config
from lexchunk.readers.decoding import decode_file
from lexchunk.readers.limits import check_lines, too_deep
from lexchunk.readers.raw import UnreadableError, storable
from lexchunk.text.prose import squeeze

# The parser recurses, and compares each line with the boundary of every part that is open.
_DEEPEST = 50
# `decode_header` takes time quadratic in a header's length.
_LONGEST_ENCODED_HEADER = 20_000
_LARGEST_LOGO = 100_000
"""In bytes. A larger picture in the body may be a scan or a screenshot."""
_PICTURE = re.compile(rb"""(?i)(?:src=|background=|url\()["']?cid:([^\s"'<>)]+)""")
_ENCRYPTED = "the mail is encrypted: open it in a mail program, and save a copy that is not"
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_CUT_SHORT = (errors.CloseBoundaryNotFoundDefect, errors.StartBoundaryNotFoundDefect)


class _Part(Message):
    def get_content_type(self) -> str:
        """A forwarded message is kept as bytes. The parser would descend into it, even if it is in base64."""
        return super().get_content_type().replace("message/", "application/")


class _Lenient(Compat32):
    """The `email` package's newer policies fail on some malformed headers, and this older one loses their accents."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return squeeze(_text(value.encode("utf-8", "surrogateescape"), None))


def parse_mail(data: bytes, config: Config) -> Message:
    limit = min(config.max_nesting, _DEEPEST)
    check_lines(data.count(b"\n"), config)
    try:
        message = _parsed(data)
    except RecursionError:
        raise too_deep(limit) from None
    _open(message, limit, limit, is_whole=True)
    return message


def _parsed(data: bytes) -> Message:
    return email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), _Part, policy=_Lenient())


def _open(part: Message, room: int, limit: int, *, is_whole: bool) -> None:
    """Checks the parts, and takes a signed message out of its wrapper. `is_whole` if the mail has nothing else."""
    if room < 0:
        raise too_deep(limit)
    if any(isinstance(defect, _CUT_SHORT) for defect in part.defects):
        raise UnreadableError("truncated", "the mail is cut short: fetch it again")
    if part.get_content_type() == "multipart/encrypted":
        if is_whole:
            raise UnreadableError("encrypted", _ENCRYPTED)
        # As an attached message, it fails alone.
        part.replace_header("Content-Type", "message/rfc822")
        part.set_payload("Content-Type: multipart/encrypted\n\n")
    elif (
        is_whole and part.get_content_subtype().endswith("pkcs7-mime") and file_name(part).lower() in ("", "smime.p7m")
    ):
        part.set_payload([_parsed(signed_content(content(part)))])
        part.replace_header("Content-Type", "multipart/mixed")
    for inner in children(part):
        _open(inner, room - 1, limit, is_whole=is_whole and len(children(part)) == 1)


def signed_content(data: bytes) -> bytes:
    """What is inside a CMS signature (RFC 5652), as in S/MIME and `.p7m` files. The signature is not checked."""
    from asn1crypto import cms

    try:
        wrapper = cms.ContentInfo.load(data)
        if wrapper["content_type"].native != "signed_data":
            raise UnreadableError("encrypted", _ENCRYPTED)
        return bytes(wrapper["content"]["encap_content_info"]["content"].native)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise UnreadableError("corrupt", "the signed file is damaged or cut short: fetch it again") from None


def children(part: Message) -> list[Message]:
    return cast(list[Message], part.get_payload()) if part.is_multipart() else []


def is_body(part: Message) -> bool:
    is_attached = part.get_content_disposition() == "attachment" or file_name(part)
    return part.get_content_type() in ("text/plain", "text/html") and not is_attached


def attachments(message: Message) -> list[Message]:
    """Not signatures, other forms of the body, or small pictures that the body shows, such as logos."""
    parts = list(message.walk())
    pages = (content(part) for part in parts if is_body(part) and part.get_content_subtype() == "html")
    pictures = {unquote(name.decode("latin-1")) for page in pages for name in _PICTURE.findall(page)}
    alternatives = [children(part) for part in parts if part.get_content_type() == "multipart/alternative"]
    passed_over = {part for forms in alternatives if any(map(is_body, forms)) for part in forms if not file_name(part)}
    shown = (part for part in parts if part.get("Content-ID", "").strip("<>") in pictures)
    passed_over.update(part for part in shown if len(content(part)) < _LARGEST_LOGO)
    return [
        part
        for part in parts
        if not (part.is_multipart() or is_body(part) or part.get_content_type() in _SIGNATURES)
        and (part not in passed_over or part.get_content_disposition() == "attachment")
    ]


def content(part: Message) -> bytes:
    data = cast(bytes, part.get_payload(decode=True) or b"")
    if any(isinstance(defect, errors.InvalidBase64LengthDefect) for defect in part.defects):
        raise UnreadableError("corrupt", "a part of the mail is damaged or cut short: fetch it again")
    return data


def text_of(part: Message, config: Config, *, is_html: bool) -> tuple[str, str]:
    """With its encoding. What the part declares beats the setting."""
    charset = part.get_content_charset()
    return decode_file(content(part), None if charset else config.encoding, markup=is_html, declared=charset)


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
