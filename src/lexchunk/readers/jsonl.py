"""JSON Lines: one record a line, whole or by byte ranges."""

import codecs
import json
import re
import sys
from typing import BinaryIO

from lexchunk.config import Config
from lexchunk.readers.decoding import as_utf8, encoding_of_records
from lexchunk.readers.formats import HEAD_BYTES
from lexchunk.readers.json_values import read_json
from lexchunk.readers.limits import document_limit, too_large
from lexchunk.readers.raw import Origin, Part, Records, UnreadableError
from lexchunk.readers.streams import BLOCK, OpenFile, blocks_of, peek, read_up_to, stream_of

# A part can't know its line numbers without reading all that comes before it. So that a record's locator doesn't
# depend on how the file was split, every file that could be split gives lines up to here, and bytes after.
_NUMBERED_BYTES = 16_000_000
_SPANS_LINES = re.compile(rb'\s*+(?:\[\s*+(?:\{|\]\s*+\Z)|\{[ \t]*+[\r\n]\s*+")')
_OBJECT_A_LINE = re.compile(rb"\s*+\{[^\r\n]*\}[ \t]*+[\r\n]\s*+\{")
_BLANK = b" \t\r\n\x00\x1a\x1e"


def is_line_delimited(head: bytes, named: str) -> bool:
    """Spark writes JSON Lines into `.json` files, and people save arrays as `.jsonl`."""
    return not _SPANS_LINES.match(head) if named == "jsonl" else bool(_OBJECT_A_LINE.match(head))


def can_split(head: bytes, named: str, config: Config) -> bool:
    if _ends_lines_with_cr(head) or not is_line_delimited(head.removeprefix(codecs.BOM_UTF8), named):
        return False
    return encoding_of_records(head, config.encoding) in (None, "utf-8")


def read_json_file(file: OpenFile) -> Records:
    """JSON Lines or JSON, whichever the file turns out to hold."""
    origin, config = file.origin, file.config
    if file.size is not None and can_split(file.head, file.format, config):
        return _read_part(file)
    stream, encoding = as_utf8(file.from_start(), config.encoding)
    head, stream = peek(stream, HEAD_BYTES)
    if not is_line_delimited(head, file.format):
        return read_json(stream, origin, encoding, config)
    if _ends_lines_with_cr(head):
        stream = stream_of(block.replace(b"\r", b"\n") for block in blocks_of(stream))
    return _read_lines(stream, origin, encoding, config, Part(0, sys.maxsize), 1, sys.maxsize)


def _read_part(file: OpenFile) -> Records:
    """The lines that start within the part, of a file that `can_split`."""
    stream, config, (start, end) = file.stream, file.config, file.part or (0, sys.maxsize)
    stream.seek(0)
    before = max(start - 1, 0)
    number = 1 + (read_up_to(stream, before).count(b"\n") if before < _NUMBERED_BYTES else 0)
    stream.seek(before)
    lines = stream_of(blocks_of(stream))
    if start:
        start, number = before + _skip_line(lines), number + 1
    encoding = encoding_of_records(file.head, config.encoding)
    return _read_lines(lines, file.origin, encoding, config, Part(start, end), number, _NUMBERED_BYTES)


def _read_lines(
    stream: BinaryIO, origin: Origin, encoding: str | None, config: Config, part: Part, number: int, numbered: int
) -> Records:
    limit = document_limit(config)
    position, end = part
    while position < end and (line := stream.readline(limit + 1)):
        place = f"line {number}" if position < numbered else f"byte {position}"
        size, is_ended = len(line), line[-1] == 10
        if line[0] != 123:  # Joining files with `cat` leaves a BOM at the start of a line.
            line = line.removeprefix(codecs.BOM_UTF8).lstrip(_BLANK)
        if size > limit and not is_ended:
            size += _skip_line(stream)
            yield origin.failure(place, too_large(config))
        elif not is_ended and _is_cut_short(line):
            yield origin.failure(place, UnreadableError("truncated", "the file ends in the middle of this record"))
        elif line:
            yield origin.record(place, position, "record", encoding, line if is_ended else line.rstrip(_BLANK))
        else:  # A small compressed file can hold a hundred million blank lines.
            ahead = stream.peek()  # type: ignore[attr-defined]
            blanks = stream.read(len(ahead) - len(ahead.lstrip(b"\n")))
            size, number = size + len(blanks), number + len(blanks)
        position += size
        number += 1


def _skip_line(stream: BinaryIO) -> int:
    size = 0
    while piece := stream.readline(BLOCK):
        size += len(piece)
        if piece.endswith(b"\n"):
            break
    return size


def _ends_lines_with_cr(head: bytes) -> bool:
    return b"\n" not in head and b"\r" in head[:-1]


def _is_cut_short(line: bytes) -> bool:
    if not line.startswith(b"{"):
        return False
    text = line.rstrip(_BLANK).decode("latin-1")
    try:
        json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        return error.msg.startswith("Unterminated") or (error.msg != "Extra data" and not text.endswith("}"))
    except (ValueError, RecursionError):
        pass
    return False
