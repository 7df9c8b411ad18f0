"""Bytes to text: a BOM, else the configured encoding, else UTF-8, UTF-16, what markup declares, and cp1252."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from typing import BinaryIO

from lexchunk.readers.formats import HEAD_BYTES
from lexchunk.readers.raw import UnreadableError, storable
from lexchunk.readers.streams import blocks_of, read_up_to, stream_of

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Five bytes have no character in cp1252. Windows and browsers read them as the controls of the same number.
_CP1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_ESCAPED_TO_CP1252 = {0xDC00 + byte: _CP1252[byte] for byte in range(128, 256)}
_CONTROLS = bytes([*range(1, 8), *range(14, 26), *range(28, 32)])
_HIGH_WORD = re.compile(rb"[\x80-\xff]{3,}")
_DECLARATION = re.compile(
    rb"""<(?: \?xml [^>]{0,100}? encoding | meta [^>]{0,200}? charset ) \s*=\s* ["']? ([\w.-]{1,30})""",
    re.VERBOSE | re.IGNORECASE,
)


def decode_file(data: bytes, configured: str | None, *, markup: bool = False) -> tuple[str, str]:
    """A whole file's text, without its BOM, and the encoding that was used."""
    encoding, start = _announced(data[:HEAD_BYTES], configured)
    data = data[start:]
    if encoding is None:
        _refuse_binary(data[:HEAD_BYTES])
    if encoding is None or (encoding == "utf-8" and start):
        return decode_unlabelled(data, _declared(data) if markup else None)
    try:
        return storable(data.decode(encoding, _error_policy(encoding))), encoding
    except UnicodeError as error:
        raise _not_in(encoding, error) from None


def decode_unlabelled(data: bytes, declared: str | None = None) -> tuple[str, str]:
    try:
        return data.decode(), "utf-8"
    except UnicodeDecodeError:
        pass
    valid = data.decode("utf-8", "ignore")
    stray_bytes = len(data) - len(valid.encode())
    sequences = len(valid) - len(valid.encode("ascii", "ignore"))
    if sequences >= stray_bytes:
        # One pasted Windows quote must not turn all of a UTF-8 file's `§` into `Â§`.
        return data.decode("utf-8", "surrogateescape").translate(_ESCAPED_TO_CP1252), "utf-8+cp1252"
    if declared:
        try:
            return storable(data.decode(declared)), declared
        except (UnicodeError, LookupError):
            pass
    if _is_another_script(data[:HEAD_BYTES]):
        raise UnreadableError(
            "bad_encoding", "the text is not UTF-8, UTF-16 or cp1252: name its encoding with --encoding"
        )
    return codecs.charmap_decode(data, "strict", _CP1252)[0], "cp1252"


def as_utf8(stream: BinaryIO, configured: str | None) -> tuple[BinaryIO, str | None]:
    """A file of records without its BOM, and turned into UTF-8 if its encoding is known (else that is None)."""
    head = read_up_to(stream, HEAD_BYTES)
    encoding, start = _announced(head, configured)
    blocks = blocks_of(stream, head[start:])
    if encoding is None:
        _refuse_binary(head)
    if encoding is None or encoding == "utf-8":
        return stream_of(blocks), None if start else encoding
    return stream_of(_transcoded(blocks, encoding)), encoding


def decode_record(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text of a record cut from the stream that `as_utf8` gave with `encoding`."""
    if encoding is None:
        return decode_unlabelled(data)
    try:
        return data.decode(), encoding
    except UnicodeDecodeError as error:
        raise _not_in(encoding, error) from None


def needs_no_transcoding(head: bytes, configured: str | None) -> bool:
    return _announced(head, configured)[0] in (None, "utf-8")


def _announced(head: bytes, configured: str | None) -> tuple[str | None, int]:
    """The encoding, if it is known before decoding, and the length of the BOM."""
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding, len(bom)
    name = codecs.lookup(configured).name.removesuffix("-sig") if configured else None
    if name not in (None, "utf-16"):
        return name, 0
    # In UTF-16, every other byte of Latin text is zero.
    even, odd = head[0:4096:2], head[1:4096:2]
    for zeros, others, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > max(len(zeros) / 2, 1) and others.count(0) <= len(others) / 20:
            return encoding, 0
    return name and "utf-16-le", 0


def _transcoded(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)(_error_policy(encoding))
    try:
        for block in blocks:
            yield storable(decoder.decode(block)).encode()
        yield storable(decoder.decode(b"", final=True)).encode()
    except UnicodeError as error:
        raise _not_in(encoding, error) from None


def _error_policy(encoding: str) -> str:
    return "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "strict"


def _declared(data: bytes) -> str | None:
    """What `<meta charset>` or `<?xml encoding?>` says. Pages that say Latin-1 are in cp1252."""
    match = _DECLARATION.search(data, 0, 4096)
    try:
        name = codecs.lookup(match[1].decode()).name if match else None
    except LookupError:
        return None
    return None if name is None or name in ("iso8859-1", "ascii") or name.startswith("utf") else name


def _refuse_binary(head: bytes) -> None:
    body = head.rstrip(b"\0")  # Fixed-length records pad good text with NULs.
    controls = len(body) - len(body.translate(None, _CONTROLS)) + body.count(0)
    if controls > max(len(body) / 20, 3) or (head and not body):
        raise UnreadableError("unsupported_format", "this is a binary file, in no format that lexchunk reads")


def _is_another_script(head: bytes) -> bool:
    """Western text has an accent here and there; Cyrillic or Japanese has whole words of high bytes."""
    words = [word for word in _HIGH_WORD.findall(head) if len(set(word)) > 2]
    return sum(map(len, words)) > max(len(head) / 5, 8)


def _not_in(encoding: str, error: UnicodeError) -> UnreadableError:
    return UnreadableError("bad_encoding", f"the text is not valid {encoding} ({error}): check --encoding")
