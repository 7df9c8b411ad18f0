"""A JSON file that is one record, an array of them, or several of either, cut up without being held in memory."""

import json
import re
from collections.abc import Iterator
from typing import BinaryIO

from lexchunk.config import Config
from lexchunk.readers.decoding import decode_record
from lexchunk.readers.fields import has_text_field
from lexchunk.readers.limits import document_limit, too_large
from lexchunk.readers.parsing import parse_object
from lexchunk.readers.raw import Origin, Records, UnreadableError
from lexchunk.readers.streams import BLOCK

_SEPARATORS = re.compile(rb"(?:[\s,\x00\x1a\x1e]++|\xef\xbb\xbf)*+")
_REST_OF_STRING = re.compile(rb'(?:[^"\\]++|\\.)*+', re.DOTALL)
_UP_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+', re.DOTALL)
_SCALAR = re.compile(rb"-?\d[\d.eE+-]{0,100}|true|false|null|NaN")
_HOLDS_OBJECTS = re.compile(rb":\s*+\[\s*+\{")


def read_json(stream: BinaryIO, origin: Origin, encoding: str | None, config: Config) -> Records:
    number = 0
    for value, in_array in _Scanner(stream, document_limit(config)).values():
        listed = None if in_array or value is None else _listed_records(value, encoding, config)
        payloads, used = listed or ([value], encoding)
        for payload in payloads:
            number += 1
            if payload is None:
                yield origin.failure(f"record {number}", too_large(config))
            else:
                yield origin.record(f"record {number}", number, "record", used, payload)


def _listed_records(value: bytes, encoding: str | None, config: Config) -> tuple[list[bytes | None], str] | None:
    """The records in a page of an API's results: `{"count": 2, "results": [{…}, {…}]}`."""
    if not _HOLDS_OBJECTS.search(value):
        return None
    try:
        text, used = decode_record(value, encoding)
        page = parse_object(text, config)
    except UnreadableError:
        return None
    if has_text_field(tuple(page), config):
        return None
    lists = [
        items
        for items in page.values()
        if isinstance(items, list) and items and isinstance(items[0], dict) and has_text_field(tuple(items[0]), config)
    ]
    return ([json.dumps(item).encode() for item in lists[0]], used) if len(lists) == 1 else None


class _Scanner:
    """Finds where each value ends by counting brackets; whether it is valid is for the parser to say."""

    def __init__(self, stream: BinaryIO, limit: int) -> None:
        self._stream = stream
        self._limit = limit
        self._buffer = b""
        self._at = 0
        self._lines_before = 0

    def values(self) -> Iterator[tuple[bytes | None, bool]]:
        """Each value (None if it is too large), and whether it is an item of an array."""
        in_array = False
        while first := self._next_byte():
            if first == (b"]" if in_array else b"["):
                in_array = not in_array
                self._at += 1
            elif first in b'{["':
                yield self._value(), in_array
            elif in_array and (scalar := _SCALAR.match(self._buffer, self._at)):
                self._at = scalar.end()
                yield scalar[0], True
            else:
                line = self._lines_before + self._buffer.count(b"\n", 0, self._at) + 1
                found = self._buffer[self._at : self._at + 30].decode(errors="replace")
                raise UnreadableError("invalid_json", f"not JSON: expected a record at line {line}, found {found!r}")
        if in_array:
            raise _cut_short()

    def _next_byte(self) -> bytes:
        """The first byte of what comes next, with enough after it in the buffer to match a scalar."""
        while True:
            self._skip(_SEPARATORS)
            if len(self._buffer) - self._at > 128 or not self._refill():
                return self._buffer[self._at : self._at + 1]

    def _value(self) -> bytes | None:
        pieces: list[bytes] = []
        start, size, depth, in_string = self._at, 0, 0, False
        while True:
            byte = self._buffer[self._at : self._at + 1]
            if byte in (b"", b"\\") and (in_string or not byte):
                size += self._at - start
                pieces.append(self._buffer[start : self._at] if size <= self._limit else b"")
                if not self._refill():
                    raise _cut_short()
                start = 0
            else:
                self._at += 1
                in_string ^= byte == b'"'
                depth += (byte in b"{[") - (byte in b"}]")
                if not depth and not in_string:
                    is_too_large = size + self._at - start > self._limit
                    return None if is_too_large else b"".join([*pieces, self._buffer[start : self._at]])
            self._skip(_REST_OF_STRING if in_string else _UP_TO_BRACKET)

    def _skip(self, pattern: re.Pattern[bytes]) -> None:
        match = pattern.match(self._buffer, self._at)
        self._at = match.end() if match else self._at

    def _refill(self) -> bool:
        block = self._stream.read(BLOCK)
        if block:
            self._lines_before += self._buffer.count(b"\n", 0, self._at)
            self._buffer, self._at = self._buffer[self._at :] + block, 0
        return bool(block)


def _cut_short() -> UnreadableError:
    return UnreadableError("truncated", "the JSON is cut short, or a quote or bracket in it is never closed")
