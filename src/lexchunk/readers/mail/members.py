"""The documents in a message or a mailbox."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from email.message import Message
from typing import BinaryIO

from lexchunk.readers.archives import clean_name
from lexchunk.readers.decoding import decode_file
from lexchunk.readers.formats import named_format
from lexchunk.readers.limits import document_limit
from lexchunk.readers.mail.parts import content, file_name, parse_mail
from lexchunk.readers.raw import Member, UnreadableError
from lexchunk.readers.streams import BLOCK, OpenFile

_EXTENSIONS = {"plain": "txt", "rfc822": "eml", "msword": "doc"}
_LONGEST_NAME = 200
# Not every program escapes a `From ` in a body, so a message starts only at one with a sender and a time.
_SEPARATOR = re.compile(rb"From \S*+ ++[^\r\n]{0,40}\d:\d\d[^\r\n]{0,40}\r?\n")
_ESCAPED_FROM = re.compile(rb">+From ")
_IDENTITY = re.compile(rb"^(?:message-id|date|from|subject):.*", re.IGNORECASE | re.MULTILINE)


def message_members(file: OpenFile) -> Iterator[Member]:
    data = file.read()
    attachments = parse_mail(data, file.config).attachments
    yield Member("", [data], "message")
    taken: Counter[str] = Counter()
    for part in attachments:
        usual = _EXTENSIONS.get(subtype := part.get_content_subtype(), subtype)
        # With a leading dot it would be skipped, as a hidden file is.
        name = clean_name(file_name(part)).rpartition("/")[2].lstrip(".~")[-_LONGEST_NAME:] or clean_name(
            f"attachment.{usual}"
        )
        name += ".eml" if usual == "eml" and named_format(name) != "eml" else ""
        taken[name] += 1
        stem, dot, extensions = name.partition(".")
        yield Member(name if taken[name] == 1 else f"{stem} ({taken[name]}){dot}{extensions}", _attached(part))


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
    for message in _messages(file.from_start(), document_limit(file.config)):
        headers, _, body = message.replace(b"\r\n", b"\n").partition(b"\n\n")
        digest = hashlib.sha256(b"\n".join([*_IDENTITY.findall(headers), body.strip()]))
        yield Member(f"{digest.hexdigest()[:16]}.eml", [message])


def _messages(stream: BinaryIO, limit: int) -> Iterator[bytes]:
    """Of a message that is too large, only enough is kept for it to be refused."""
    message = bytearray()
    while line := stream.readline(BLOCK):
        if _SEPARATOR.match(line):
            if message.strip():
                yield bytes(message)
            message.clear()
        elif len(message) <= limit:
            message += line[1:] if _ESCAPED_FROM.match(line) else line
    if message.strip():
        yield bytes(message)
