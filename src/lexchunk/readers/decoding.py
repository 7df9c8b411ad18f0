"""Bytes to text: by a byte-order mark, else as configured or declared, else in the encoding that chardet finds."""

import codecs
import re
from collections.abc import Iterator
from typing import BinaryIO

import webencodings

from lexchunk.readers.formats import HEAD_BYTES
from lexchunk.readers.raw import UnreadableError, storable
from lexchunk.readers.streams import blocks_of, read_up_to, stream_of

_BOMS = {"\ufeff".encode(name): name for name in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")}
_UNICODE = ("ascii", "utf-8", "utf-16-le", "utf-16-be")
# Offered more, chardet takes some short texts in cp1252 for another script: `Décision` becomes `Dйcision`.
_USUAL = "cp1252"
_DECLARATION = re.compile(
    rb"""<(?: !--.*?(?:-->|\Z)
            | (?: \?xml [^>]{0,100}? encoding | meta [^>]{0,200}? charset ) \s*=\s* ["']? ([\w.:-]{1,30}) )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def decode_file(
    data: bytes, configured: str | None, *, markup: bool = False, declared: str | None = None
) -> tuple[str, str]:
    """A whole file's text, without its BOM, and its encoding. Markup may declare one, as a part of a mail does."""
    encoding, start = _given(data, configured)
    if encoding is None and markup and not declared:
        declared = next((match[1].decode() for match in _DECLARATION.finditer(data, 0, HEAD_BYTES) if match[1]), None)
    if encoding is None and declared and (decoded := _as_declared(data, declared)):
        return decoded
    # NULs pad fixed-length records. The line ends keep a last `é` from passing for UTF-8 that is cut short.
    encoding = encoding or _detected(data.rstrip(b"\0") + b"\n\n")
    encoding = "utf-8" if encoding == "ascii" else encoding
    try:
        if encoding == "utf-8":
            return data[start:].decode(), encoding
        return storable(data[start:].decode(encoding, _error_policy(encoding))), encoding
    except UnicodeError as error:
        raise _not_in(encoding, error) from None


def _as_declared(data: bytes, label: str) -> tuple[str, str] | None:
    """As a browser decodes it. None, or UTF-8, where it was plainly saved again with its old declaration."""
    known = webencodings.lookup(label)
    try:
        name = codecs.lookup(known.codec_info.name if known else label).name
        text = data.decode(errors="replace")
        faults = text.count("\ufffd") - data.count("\ufffd".encode())
        if name.startswith(("utf-16", "utf-32")):
            return None
        if name == "utf-8":
            return (text, name) if not faults or len(data) - len(text) >= faults else None
        if not faults and not data.isascii():
            return text, "utf-8"
        text = storable(data.decode("gb18030" if name == "gbk" else name, "replace"))
        return text, "utf-8" if text.isascii() else name
    except (LookupError, ValueError):
        return None


def as_utf8(stream: BinaryIO, configured: str | None) -> tuple[BinaryIO, str | None]:
    """A file of records without its BOM, and in UTF-8 unless `encoding_of_records` is None; and that encoding."""
    head = read_up_to(stream, HEAD_BYTES)
    encoding = encoding_of_records(head, configured)
    blocks = blocks_of(stream, head[_given(head, configured)[1] :])
    return stream_of(blocks if encoding in (None, "utf-8") else _transcoded(blocks, str(encoding))), encoding


def encoding_of_records(head: bytes, configured: str | None) -> str | None:
    """None leaves it to each record: ASCII says nothing of what follows, and one stray byte makes UTF-8 into cp1252."""
    given = _given(head, configured)[0]
    encoding = given or _detected(head.rstrip(b"\0") + b"\n\n" * (len(head) < HEAD_BYTES))
    return given or (None if encoding in ("ascii", _USUAL) else encoding)


def decode_record(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text of a record cut from the stream that `as_utf8` gave with `encoding`."""
    if encoding is None and not data.isascii():
        return decode_file(data, None)
    try:
        return data.decode(), encoding or "utf-8"
    except UnicodeDecodeError as error:
        raise _not_in(encoding or "utf-8", error) from None


def _given(data: bytes, configured: str | None) -> tuple[str | None, int]:
    """The encoding that a BOM or the user gives, and the length of the BOM."""
    for bom, encoding in _BOMS.items():
        if data.startswith(bom):
            return encoding, len(bom)
    name = codecs.lookup(configured).name.removesuffix("-sig") if configured else None
    return None if name == "utf-16" else name, 0  # That name leaves the byte order to be found.


def _detected(sample: bytes) -> str:
    import chardet  # It is slow to import, and PDF and DOCX need none of it.

    found = chardet.detect(
        sample, max_bytes=len(sample), include_encodings=(*_UNICODE, _USUAL), no_match_encoding=_USUAL
    )["encoding"]
    if found is None:
        raise UnreadableError("unsupported_format", "this is a binary file, in no format that lexchunk reads")
    return codecs.lookup(found).name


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


def _not_in(encoding: str, error: UnicodeError) -> UnreadableError:
    return UnreadableError("bad_encoding", f"the text is not valid {encoding} ({error}): set or correct --encoding")
