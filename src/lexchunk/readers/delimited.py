"""CSV and TSV, as spreadsheets and PostgreSQL write them. The `csv` module parses every row.

`csv.Sniffer` fails on a file with a title above its header, so the header line decides the delimiter.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from lexchunk.config import Config
from lexchunk.readers import exports, fields
from lexchunk.readers.decoding import as_utf8, decode_record
from lexchunk.readers.fields import EVERY_FIELD, fold, has_text_field
from lexchunk.readers.limits import document_limit, too_large
from lexchunk.readers.raw import Records, UnreadableError, storable
from lexchunk.readers.streams import OpenFile, peek

_DELIMITERS = ",;\t|"
_SAMPLE_BYTES = 1 << 21
_HEADER_REACH = 50
_STOPS = tuple(".?!\"'”’)]>")
_FEWEST_ROWS_TO_COMPARE = 2
_NEARLY_ALL = 0.9
_SHORTEST_CODE = 6
_LONGEST_NAME = 80
_REJOIN = "give all rows the same columns"
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_BACKSLASHED = re.compile(r"\\.", re.DOTALL)


class _Header(NamedTuple):
    names: tuple[str, ...]
    delimiter: str
    line: int


def read_delimited(file: OpenFile) -> Records:
    origin, config = file.origin, file.config
    stream, encoding = as_utf8(file.from_start(), config.encoding)
    # The limit is the process's, so it is only ever raised. Our own is kept by `_Lines`.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    head, stream = peek(stream, _SAMPLE_BYTES)
    sample = list(io.StringIO(head.decode("utf-8", "surrogateescape"), newline=""))
    if not any(line.strip() for line in sample):
        return
    header = _find_header(sample, config)
    used = fields.columns_used(header.names, config)
    _refuse_repeated(header, used)
    columns = {name: header.names.index(name) for name in used}
    has_backslashes = _escapes_with_backslash(sample[header.line :], header)
    # Bytes that aren't UTF-8 pass through as they are, and each record is decoded on its own later.
    lines = _Lines(io.TextIOWrapper(stream, "utf-8", "surrogateescape", newline=""), has_backslashes, config)
    for _ in range(header.line):
        next(lines)
    for number, cells in _rows(lines, header):
        if isinstance(cells, list) and EVERY_FIELD in config.keep_fields:
            cells = _misfit(cells, "".join(lines.row), header, sample[header.line - 1]) or cells
        if isinstance(cells, UnreadableError):
            yield origin.failure(f"line {number}", cells)
        else:
            row = {name: cells[index] if index < len(cells) else None for name, index in columns.items()}
            yield origin.record(f"line {number}", number, "record", encoding, fields.to_payload(row))


class _Lines:
    """Feeds the CSV parser, and skips a row that is too large. After its own limit, `csv` resumes inside the field."""

    def __init__(self, text: io.TextIOWrapper, has_backslashes: bool, config: Config) -> None:
        self.has_backslashes = has_backslashes
        self.number = 0
        self.row: list[str] = []
        self.has_ended = False
        self._text = text
        self._config = config
        self._limit = self._room = document_limit(config)

    def start_row(self) -> None:
        self.row, self._room = [], self._limit

    def __iter__(self) -> _Lines:
        return self

    def __next__(self) -> str:
        line = self._text.readline(self._room + 1)
        if not line:
            self.has_ended = True
            raise StopIteration
        self.number += 1
        self._room -= len(line)
        self.row.append(line)
        if self._room < 0:
            self._skip_row(line)
            raise too_large(self._config)
        return line

    def _skip_row(self, line: str) -> None:
        quotes = sum(map(self._count_quotes, self.row))
        while line and (quotes % 2 or line[-1] not in "\r\n"):
            self.number += line[-1] in "\r\n"
            line = self._text.readline(1 << 20)
            line += self._text.read(1) if line.endswith("\\") else ""
            quotes += self._count_quotes(line)
        self.has_ended = bool(quotes % 2)

    def _count_quotes(self, line: str) -> int:
        return (_BACKSLASHED.sub("", line) if self.has_backslashes else line).count('"')


def _rows(lines: _Lines, header: _Header) -> Iterator[tuple[int, list[str] | UnreadableError]]:
    """Each row that isn't blank, or what is wrong with it, with the line that it starts on."""
    reader = _reader(lines, header.delimiter, lines.has_backslashes)
    width, endings, folded = len(header.names), _Endings(), list(map(fold, header.names))
    while True:
        number = lines.number + 1
        lines.start_row()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except (csv.Error, UnreadableError) as error:
            if lines.has_ended:
                message = f"the file is cut short, or a quote in the row at line {number} is never closed"
                raise UnreadableError("truncated", message) from None
            if isinstance(error, UnreadableError):
                yield number, error
                continue
            # TSV often has no quoting at all, and a text may begin with a quotation.
            cells = lines.row[0].rstrip("\r\n").split("\t")
            if header.delimiter != "\t" or len(lines.row) > 1 or len(cells) != width:
                yield number, UnreadableError("invalid_csv", 'a quote inside a quoted field must be doubled ("")')
                continue
        if not any(cell and not cell.isspace() for cell in cells):
            continue
        # Files that were joined end to end repeat their header.
        if len(cells[0]) < _LONGEST_NAME and fold(_decoded(cells[0])) in folded:
            again = [fold(name) for name in _names(cells)]
            if again == folded:
                continue
            if sorted(again) == sorted(folded):
                raise UnreadableError("invalid_csv", f"line {number} repeats the header in another order: {_REJOIN}")
        if any(map(str.strip, cells[width:])):
            problem = f"{len(cells)} fields where the header has {width}: quote any that holds {header.delimiter!r}"
            yield number, UnreadableError("invalid_csv", f"the row has {problem}")
        elif len(cells) < width and not lines.row[-1].endswith(("\r", "\n")):
            yield number, UnreadableError("truncated", "the file ends in the middle of this row")
        elif not lines.row[-1].endswith(("\r", "\n", '"')) and len(cells) == width and endings.is_cut(cells[-1]):
            message = "the file seems to end in the middle of this row: if the row is whole, add a line break after it"
            yield number, UnreadableError("truncated", message)
        else:
            endings.add(cells[-1])
            yield number, cells


def _misfit(cells: list[str], row: str, header: _Header, header_line: str) -> UnreadableError | None:
    """In a metadata file, any sign that a value has slipped into another column. It may be a permission."""
    width, unquoted = _QUOTED.sub("", header_line).count(header.delimiter) + 1, _QUOTED.sub('"', row)
    advice = f"write every field, and quote any that holds {header.delimiter!r}"
    if any(fold(cell) == "docid" for cell in cells):
        problem = f"the row is another header: {_REJOIN}"
    elif len(cells) != width:
        problem = f"the row has {len(cells)} fields where the header has {width}: {advice}"
    # `Acme, Inc.` in a row that is one field short has the right number of commas.
    elif header.delimiter == "," and re.search(r"\S, \S", unquoted) and re.search(r',[^\s,"]', unquoted):
        problem = f"only some of the row's commas have a space after them: {advice}, or drop the space"
    else:
        return None
    return UnreadableError("invalid_csv", problem)


class _Endings:
    """A file cut inside an unquoted last field is valid CSV. Only the field's unlikeness to those above it can tell."""

    def __init__(self) -> None:
        self._count = self._stopped = 0
        self._lengths: set[int] = set()

    def add(self, value: str) -> None:
        self._count += 1
        self._stopped += value.rstrip().endswith(_STOPS)
        if len(self._lengths) < 2:
            self._lengths.add(len(value) if value[-1:].isdigit() else 0)

    def is_cut(self, value: str) -> bool:
        """Those above are sentences and this is none; or they are dates or codes of one length, and this is shorter."""
        if self._count < _FEWEST_ROWS_TO_COMPARE or not value:
            return False
        lacks_stop = self._stopped >= _NEARLY_ALL * self._count and not value.rstrip().endswith(_STOPS)
        return lacks_stop or (len(self._lengths) == 1 and len(value) < min(self._lengths) >= _SHORTEST_CODE)


def _reader(lines: Iterable[str], delimiter: str, has_backslashes: bool) -> Iterator[list[str]]:
    return csv.reader(
        lines,
        delimiter=delimiter,
        escapechar="\\" if has_backslashes else None,
        skipinitialspace=delimiter != "\t",
        strict=True,
    )


def _names(cells: list[str]) -> tuple[str, ...]:
    names = [_decoded(cell).strip(" \t\r\n\xa0\ufeff") for cell in cells]
    while names and not names[-1]:
        names.pop()
    return tuple(names)


def _decoded(cell: str) -> str:
    try:
        return cell if storable(cell) == cell else decode_record(cell.encode("utf-8", "surrogateescape"), None)[0]
    except UnreadableError:
        return storable(cell)


def _find_header(sample: list[str], config: Config) -> _Header:
    """The first line that names a text column. A spreadsheet may have a title above it."""
    candidates = []
    for number, line in enumerate(sample[:_HEADER_REACH], 1):
        splits = [
            _Header(
                _names(next(csv.reader([line[:100_000]], delimiter=mark, skipinitialspace=mark != "\t"))), mark, number
            )
            for mark in _DELIMITERS
        ]
        candidates += sorted(splits, key=lambda header: (-len(header.names), -line.count(header.delimiter)))
    found = [header for header in candidates if has_text_field(header.names, config)]
    found = [
        header for header in found if fields.count_known(header.names, config) > 1 or not _is_data(header, candidates)
    ]
    if not found:
        table = (header for header in candidates if len(header.names) > 1 and all(header.names[1:]))
        likeliest = next(table, None) or next((header for header in candidates if header.names), candidates[0])
        raise fields.no_text_field(dict.fromkeys(likeliest.names), config)
    # A title can be the very word "Text". A header has no sentences beside it.
    tables = (header for header in found if len(header.names) > 1 and max(map(len, header.names)) < _LONGEST_NAME)
    header = found[0] if len(found[0].names) > 1 else next(tables, found[0])
    if len(header.names) == 1 and header.delimiter not in sample[header.line - 1]:
        return header._replace(delimiter="\x1f")  # With one column, a comma is just a comma.
    return header


def _is_data(row: _Header, candidates: list[_Header]) -> bool:
    """A cell may happen to say "Content". It is in no header if a full row of the same width lies just above."""
    above = (other for other in candidates if (other.line + 1, other.delimiter) == (row.line, row.delimiter))
    return len(row.names) > 1 and any(len(other.names) == len(row.names) and all(other.names) for other in above)


def _refuse_repeated(header: _Header, used: list[str]) -> None:
    for name in used:
        if name and header.names.count(name) > 1:
            raise UnreadableError("invalid_csv", f"line {header.line} names two columns {name!r}: rename one")


def _escapes_with_backslash(sample: list[str], header: _Header) -> bool:
    """PostgreSQL's `COPY … ESCAPE '\\'` writes `\\"` where the standard doubles the quote."""
    if not any('\\"' in line for line in sample):
        # CourtListener's bulk files are written so, unless a spreadsheet has saved them again.
        is_bulk = exports.recognise(header.names) is exports.COURTLISTENER
        return is_bulk and not any(re.search(r'\w""', line) for line in sample)
    return _count_faults(sample, header, True) < _count_faults(sample, header, False)


def _count_faults(sample: list[str], header: _Header, has_backslashes: bool) -> int:
    reader, faults = _reader(sample, header.delimiter, has_backslashes), 0
    for _ in islice(sample, 10_000):
        try:
            cells = next(reader)
        except StopIteration:
            break
        except csv.Error:
            faults += 1
        else:
            faults += bool(cells) and len(cells) != len(header.names)
    return faults
