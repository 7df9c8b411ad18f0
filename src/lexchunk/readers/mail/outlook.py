"""Outlook's `.msg` files, written out again as MIME for the one mail reader."""

import base64
import io
import re
from email.parser import HeaderParser
from email.utils import format_datetime, quote
from hashlib import sha256
from urllib.parse import quote as percent_encoded

import olefile
from compressed_rtf import decompress
from oxmsg.domain import constants as pid
from oxmsg.properties import Properties
from oxmsg.storage import Storage
from striprtf.striprtf import rtf_to_text

from lexchunk.config import Config
from lexchunk.readers.limits import too_many_layers
from lexchunk.readers.streams import Watched
from lexchunk.text.prose import squeeze

# The bytes before each kind of storage's properties, and their numbers, as in [MS-OXMSG] and [MS-OXPROPS].
_TOP, _EMBEDDED, _INNER = 32, 24, 8
_RECIPIENT_TYPE, _RTF, _MESSAGE_ID, _IN_REPLY_TO, _CONTENT_ID = 0x0C15, 0x1009, 0x1035, 0x1042, 0x3712
_AUTHOR, _SENDER = (0x0042, 0x5D02, 0x0065), (0x0C1A, 0x5D01, 0x0C1F)
_RECIPIENT = (0x3001, 0x39FE, 0x3003)
"""Each is a name, an SMTP address, and an address that may be Exchange's own."""
_NEVER = 1601
"""The year of a time that was not set."""
_ATTACHED_MESSAGE = "__substg1.0_3701000D"
_KINDS_OF_RECIPIENT = {1: "To", 2: "Cc", 3: "Bcc"}
# Outlook itself writes files with lesser faults.
_LOSS = re.compile("incomplete|out of range|less than declared|twice|more than once")
_MIME_TYPE = re.compile(r"(?!multipart/)[\w.+-]+/[\w.+-]+", re.ASCII)


def as_mime(data: bytes, config: Config) -> bytes:
    source = Watched(io.BytesIO(data), len(data))
    with source.reading("Outlook"), olefile.OleFileIO(source) as container:
        if sum(entry.size for entry in container.direntries if entry and entry is not container.root) > len(data):
            raise ValueError("unexpected end of file")
        storage = Storage.from_ole(container)
        if losses := [problem for _, problem in container.parsing_issues if _LOSS.search(problem)]:
            raise ValueError(losses[0])
        return _message(storage, _TOP, config.max_archive_depth, config)


def _message(storage: Storage, offset: int, room: int, config: Config) -> bytes:
    if room < 0:
        raise too_many_layers(config)
    own = Properties(storage, offset)
    kind, attached = (own.str_prop_value(pid.PID_MESSAGE_CLASS) or "").lower(), list(storage.iter_attachment_storages())
    if ".smime" in kind and len(attached) == 1:  # The one attachment is the signed or encrypted message itself.
        data = Properties(attached[0], _INNER).binary_prop_value(pid.PID_ATTACH_DATA_BINARY) or b""
        return _headers(storage, own) + (data if "multipartsigned" in kind else _part("application/pkcs7-mime", data))
    parts = [_multipart("alternative", _bodies(own)), *(_attachment(inner, room, config) for inner in attached)]
    return _headers(storage, own) + _multipart("mixed", parts)


def _headers(storage: Storage, own: Properties) -> bytes:
    """Those that the message arrived with, if it did. They have the sender's time zone."""
    arrived = HeaderParser().parsestr(
        re.sub(r"\AMicrosoft Mail.*\n", "", _text(own, pid.PID_TRANSPORT_MESSAGE_HEADERS))
    )
    people: dict[str, list[str]] = {name: [] for name in _KINDS_OF_RECIPIENT.values()}
    for inner in storage.iter_recipient_storages():
        recipient = Properties(inner, _INNER)
        kind = (recipient.int_prop_value(_RECIPIENT_TYPE) or 0) & 0xF
        people[_KINDS_OF_RECIPIENT.get(kind, "To")].append(_person(recipient, _RECIPIENT))
    sent = own.date_prop_value(pid.PID_CLIENT_SUBMIT_TIME)
    values = {
        "From": _person(own, _AUTHOR) or _person(own, _SENDER),
        **{name: "; ".join(found) for name, found in people.items()},
        "Date": format_datetime(sent) if sent and sent.year > _NEVER else "",
        "Message-ID": _text(own, _MESSAGE_ID),
        "In-Reply-To": _text(own, _IN_REPLY_TO),
    }
    lines = [f"{name}: {squeeze(str(arrived[name] or value))}\n" for name, value in values.items()]
    return "".join([*lines, f"Subject: {squeeze(_text(own, pid.PID_SUBJECT))}\n"]).encode(errors="replace")


def _person(properties: Properties, numbers: tuple[int, int, int]) -> str:
    name, *addresses = (_text(properties, number).strip("' ") for number in numbers)
    address = next((address for address in addresses if "@" in address), None)
    if address is None:
        return name
    return address if name in ("", address) else f'"{quote(name)}" <{address}>'


def _bodies(own: Properties) -> list[bytes]:
    plain = _text(own, pid.PID_BODY)
    page = own.binary_prop_value(pid.PID_HTML)
    if not plain.strip() and not page and (packed := own.binary_prop_value(_RTF)):
        plain = rtf_to_text(decompress(packed).decode("latin-1"), errors="replace")  # type: ignore[no-untyped-call]
    charset = own.body_encoding if page else "utf-8"
    return [
        _part("text/plain; charset=utf-8", plain.encode(errors="replace")),
        _part(f"text/html; charset={charset}", page or _text(own, pid.PID_BODY_HTML).encode(errors="replace")),
    ]


def _attachment(storage: Storage, room: int, config: Config) -> bytes:
    own = Properties(storage, _INNER)
    name = _text(own, pid.PID_ATTACH_LONG_FILENAME) or _text(own, pid.PID_ATTACH_FILENAME) or _text(own, _RECIPIENT[0])
    kind, data = _text(own, pid.PID_ATTACH_MIME_TAG), own.binary_prop_value(pid.PID_ATTACH_DATA_BINARY)
    for inner in storage.storages:
        if inner.name == _ATTACHED_MESSAGE and own.int_prop_value(pid.PID_ATTACH_METHOD) == 5:
            kind, data = "message/rfc822", _message(inner, _EMBEDDED, room - 1, config)
    kind = kind if _MIME_TYPE.fullmatch(kind) else "application/octet-stream"
    headers = f"{kind}; name*=utf-8''{percent_encoded(name or 'attachment', errors='replace')}"
    return _part(f"{headers}\nContent-ID: <{squeeze(_text(own, _CONTENT_ID))}>", data or b"")


def _text(properties: Properties, number: int) -> str:
    return (properties.str_prop_value(number) or "").rstrip("\0")


def _part(kind: str, data: bytes) -> bytes:
    headers = f"Content-Type: {kind}\nContent-Transfer-Encoding: base64\n\n"
    return headers.encode(errors="replace") + base64.b64encode(data)


def _multipart(kind: str, parts: list[bytes]) -> bytes:
    boundary = sha256(b"".join(parts)).hexdigest().encode()
    opening = b"Content-Type: multipart/%s; boundary=%s\n" % (kind.encode(), boundary)
    return (b"\n--%s\n" % boundary).join([opening, *parts]) + b"\n--%s--\n" % boundary
