"""The documents in a message or a mailbox."""

import hashlib
import re
from collections.abc import Iterator
from email.message import Message
from itertools import chain, pairwise
from typing import BinaryIO

from lexchunk.config import Config
from lexchunk.readers.archives import clean_name, distinct_names
from lexchunk.readers.decoding import decode_file
from lexchunk.readers.formats import named_format
from lexchunk.readers.limits import document_limit
from lexchunk.readers.mail.parts import attachments, content, file_name, parse_mail, signed_content
from lexchunk.readers.raw import Member, UnreadableError
from lexchunk.readers.streams import BLOCK, OpenFile
from lexchunk.text.prose import ends_closed

_EXTENSIONS = {"plain": "txt", "rfc822": "eml", "global": "eml", "msword": "doc"}
_LONGEST_NAME = 200
_CUT_SHORT = "the mailbox is cut short inside its last message: fetch it again"
# Not every program escapes a `From ` in a body, so a message starts only at one with a date, above a header.
_SEPARATOR = re.compile(
    rb"From [^\r\n]{0,200}?(?:\b[A-Z][a-z]{2},? ++(?:[A-Z][a-z]{2} ++\d|\d\d? [A-Z][a-z]{2} )|\d{4}-\d\d-)"
    rb"[^\r\n]{0,9}\d:\d\d[^\r\n]{0,40}\r?\n"
)
_HEADER = re.compile(rb"[!-9;-~]++:|>From ")
_ESCAPED_FROM = re.compile(rb">+From ")
_IDENTITY = re.compile(
    rb"^(?:message-id|date|from|to|cc|bcc|subject):.*+(?:\n[ \t].*+)*+", re.IGNORECASE | re.MULTILINE
)


def message_members(file: OpenFile) -> Iterator[Member]:
    return _members(file.read(), file.config)


def outlook_members(file: OpenFile) -> Iterator[Member]:
    from lexchunk.readers.mail.outlook import as_mime  # Only `.msg` files need its libraries.

    return _members(as_mime(file.read(), file.config), file.config)


def signed_members(file: OpenFile) -> Iterator[Member]:
    """`deed.pdf.p7m` holds `deed.pdf`, and `smime.p7m` a message."""
    name = file.origin.name.rpartition("/")[2].rpartition(".")[0]
    yield Member("smime.eml" if name.lower().startswith("smime") else name, [signed_content(file.read())])


def _members(data: bytes, config: Config) -> Iterator[Member]:
    parts = attachments(parse_mail(data, config))
    yield Member("", [data], "message")
    for name, part in zip(distinct_names([_name(part) for part in parts]), parts, strict=True):
        yield Member(name, _attached(part))


def _name(part: Message) -> str:
    usual = _EXTENSIONS.get(subtype := part.get_content_subtype(), subtype)
    # With a leading dot it would be skipped, as a hidden file is.
    name = clean_name(file_name(part)).rpartition("/")[2].lstrip(".~")[-_LONGEST_NAME:]
    name = name or clean_name(f"attachment.{'p7m' if usual.endswith('pkcs7-mime') else usual}")
    return f"{name}.eml" if usual == "eml" and named_format(name) != "eml" else name


def _attached(part: Message) -> Iterator[bytes]:
    data, charset = content(part), part.get_content_charset()
    if (
        charset
        and part.get_content_type() in ("text/plain", "text/csv")
        and file_name(part).lower().endswith((".txt", ".csv"))
    ):
        data = decode_file(data, None, declared=charset)[0].encode("utf-8-sig")
    yield data


def mailbox_members(file: OpenFile) -> Iterator[Member]:
    """A message is named by a hash, so that its id outlasts the deletion of others and its being marked as read."""
    if named_format(file.origin.name) == "eml":  # Some programs save one message with a mailbox's first line.
        yield from message_members(file)
        return
    if file.head.strip() and not _SEPARATOR.match(file.head.lstrip()):
        raise UnreadableError(
            "corrupt", "a mailbox must start with a line such as `From a@b.org Mon May 3 09:00:00 2021`"
        )
    for message, following in pairwise(chain(_messages(file.from_start(), document_limit(file.config)), [b""])):
        headers, blank, body = message.replace(b"\r\n", b"\n").partition(b"\n\n")
        if not following and len(message) <= document_limit(file.config):
            _check_ending(message, has_body=bool(blank), config=file.config)
        digest = hashlib.sha256(b"\n".join([*_IDENTITY.findall(headers), body.strip()]))
        yield Member(f"{digest.hexdigest()[:16]}.eml", [message])


def _check_ending(last: bytes, *, has_body: bool, config: Config) -> None:
    """A mailbox that is cut short has lost an unknown number of messages, so all of it counts as bad."""
    is_cut = not has_body or not (last.endswith(b"\n") or ends_closed(last[-40:].decode(errors="replace")))
    try:
        message = parse_mail(last, config)
        length = message.get("Content-Length", "")[:12]
        is_cut = is_cut and not (has_body and message.is_multipart())
        is_cut = is_cut or (length.isdecimal() and len(last) + last.count(b"\n") < int(length))
    except UnreadableError as error:
        is_cut = is_cut or error.reason == "truncated"
    if is_cut:
        raise UnreadableError("truncated", _CUT_SHORT)


def _messages(stream: BinaryIO, limit: int) -> Iterator[bytes]:
    """Of a message that is too large, only enough is kept for it to be refused."""
    message = bytearray()
    for line, below in pairwise(chain(iter(lambda: stream.readline(BLOCK), b""), [b""])):
        if (is_separator := _SEPARATOR.match(line)) and not below.endswith(b"\n"):
            raise UnreadableError("truncated", _CUT_SHORT)
        if is_separator and _HEADER.match(below):
            if message.strip():
                yield bytes(message)
            message.clear()
        elif len(message) <= limit:
            message += line[1:] if _ESCAPED_FROM.match(line) else line
    if message.strip():
        yield bytes(message)
