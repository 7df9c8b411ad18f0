"""Reads a file of labels, and gives each labelled document's text back as pieces with roles."""

from __future__ import annotations

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2 as pdfium

from lexchunk import Config, Failure
from lexchunk.documents import read_documents
from lexchunk.layout import odds
from lexchunk.layout.labels import read_opening
from lexchunk.model.rows import Box
from lexchunk.model.source import Mark, SourceDocument

UNKNOWN = -1
"""The role of text that has no label, and is not learned from."""
_ROLES = {role: number for number, role in enumerate(odds.ROLES)} | {"table": odds.BODY}
_NO_LETTERS = re.compile(r"[\W_]+")
_CONTEXT = 30


class Piece(NamedTuple):
    """A printed line or a block of markup, less all but its letters and digits."""

    key: str
    role: int
    level: int = 0


class Record(NamedTuple):
    file: str
    fold: int = 0
    pdf: str | None = None
    """The PDF that was labelled. With none, the file's own markup says where its headings are."""
    pages: int = 0
    lines: Sequence[Sequence[Any]] = ()
    source: Any = None


def read_records(path: Path) -> list[Record]:
    with gzip.open(path, "rt", encoding="utf-8") if path.suffix == ".gz" else path.open(encoding="utf-8") as lines:
        return [Record(**json.loads(line)) for line in lines if line.strip()]


def read_document(path: Path) -> SourceDocument:
    document = next(read_documents(path, Config()))
    if isinstance(document, Failure):
        raise SystemExit(f"{path}: {document.message}")
    return document


def key_of(text: str) -> str:
    return _NO_LETTERS.sub("", text.lower().replace("ﬁ", "fi").replace("ﬂ", "fl"))


def printed_pieces(record: Record, pdf: SourceDocument, path: Path) -> list[Piece]:
    """Each line that the reader finds takes the label whose box it overlaps. One that overlaps none is body text."""
    labels: dict[int, list[tuple[Box, int, int]]] = defaultdict(list)
    with pdfium.PdfDocument(path) as opened:
        frames = [(page.get_cropbox(), page.get_rotation()) for page in opened]
    for page, left, top, right, bottom, role, *level in record.lines:
        (x0, y0, x1, y1), rotation = frames[page - 1]
        box = Box(page, left / (x1 - x0), top / (y1 - y0), right / (x1 - x0), bottom / (y1 - y0))
        for _ in range(rotation // 90):
            box = Box(page, 1 - box.bottom, box.left, 1 - box.top, box.right)
        labels[page].append((box, _ROLES[role], level[0] if level else 0))
    pieces, used = [], set()
    for look in pdf.looks:
        assert look.box is not None
        found = [label for label in labels[look.box.page] if _overlap(look.box, label[0]) > 0.4]
        label = min(found, key=lambda label: (label[1] != odds.HEADING, label[0].left), default=None)
        role, level = label[1:] if label else (odds.BODY if look.box.page <= record.pages else UNKNOWN, 0)
        if label in used:  # the reader made two lines of one
            role = {odds.HEADING: odds.CONTINUED, odds.RUN_IN: odds.BODY}.get(role, role)
        used.add(label)
        pieces.append(Piece(key_of(pdf.text[look.start : look.end]), role, level))
    return pieces


def _overlap(one: Box, other: Box) -> float:
    """As a share of the narrower box's width and the lower one's height."""
    across = min(one.right, other.right) - max(one.left, other.left)
    down = min(one.bottom, other.bottom) - max(one.top, other.top)
    least = min(one.right - one.left, other.right - other.left) * min(one.bottom - one.top, other.bottom - other.top)
    return max(across, 0) * max(down, 0) / max(least, 1e-9)


def declared_pieces(document: SourceDocument) -> Iterator[Piece]:
    """A publisher's markup says nothing sure of a short line that it calls no heading, so that is unknown."""
    divisions = [mark for mark in document.marks if mark.kind == "division"]
    titles = [mark for mark in document.marks if mark.kind == "title"]
    italics = {mark.start: mark for mark in document.marks if mark.kind == "emphasis"}
    quotations = [mark for mark in document.marks if mark.kind == "quotation"]
    blocks = [mark for mark in document.marks if mark.kind in ("paragraph", "heading", "row")]
    above = None
    for block in blocks:
        holders, text = _holders(divisions, block), document.text[block.start : block.end]
        if block.kind == "heading":
            is_second = above and above.kind == "heading" and holders and holders[-1].start == above.start
            role = odds.CONTINUED if is_second else odds.HEADING
        else:
            role = odds.RUN_IN if any(block.start <= title.start < block.end for title in titles) else odds.BODY
        label, _, start = read_opening(text) if text else (None, 0, 0)
        if role == odds.BODY and label and (italic := italics.get(block.start + start)):
            is_stopped = bool({*document.text[italic.end - 1 : italic.end + 1]} & {*".—"})
            role = UNKNOWN if not is_stopped else odds.RUN_IN if italic.end + 1 < block.end else odds.HEADING
        if (
            role == odds.BODY
            and len(text) < 150
            and text.rstrip()[-1:] not in ".;:,—)"
            and not text.endswith((" and", " or"))
        ):
            role = UNKNOWN
        if role != odds.BODY and _holders(quotations, block):
            role = odds.BODY
        above = block
        yield Piece(key_of(text), role, _level(block, holders))


def _level(block: Mark, holders: Sequence[Mark]) -> int:
    """0 if the markup doesn't say."""
    if holders and holders[-1].start >= block.start:
        return len(holders)
    return block.level and len(holders) + block.level


def _holders(marks: Sequence[Mark], block: Mark) -> list[Mark]:
    return [mark for mark in marks if mark.start < block.end and block.start < mark.end]


def roles_of(texts: Sequence[str], pieces: Sequence[Piece]) -> list[tuple[int, int]]:
    """The role and level of each of a copy's stretches, found by its letters and those round it."""
    whole, keys = "".join(piece.key for piece in pieces), list(map(key_of, texts))
    owners = [piece for piece in pieces for _ in piece.key]
    opens = [not at for piece in pieces for at in range(len(piece.key))]
    found, cursor = [], 0
    for number, key in enumerate(keys):
        before, after = "".join(keys[max(0, number - 3) : number])[-_CONTEXT:], "".join(keys[number + 1 : number + 4])
        tries = [(before, key + after[:_CONTEXT]), ("", key + after[:_CONTEXT]), (before, key[: 2 * _CONTEXT])]
        tries += [("", key[:_CONTEXT])] * (len(key) > 7)
        at = next((at + len(lead) for lead, own in tries if (at := _nearest(whole, lead + own, cursor)) >= 0), -1)
        if not key or at < 0:
            found.append((UNKNOWN, 0))
            continue
        _, role, level = owners[at]
        cursor, later = at + len(key), owners[min(at + len(key), len(owners)) - 1].role
        if not opens[at]:
            role = {odds.HEADING: odds.CONTINUED, odds.RUN_IN: odds.BODY}.get(role, role)
        elif role == odds.HEADING and later == odds.BODY:
            role = odds.RUN_IN
        found.append((role, level))
    return found


def _nearest(whole: str, needle: str, cursor: int) -> int:
    start = max(0, cursor - _CONTEXT)
    after = whole.find(needle, start)
    before = whole.rfind(needle, 0, start + len(needle)) if after < 0 or after - start > _CONTEXT else -1
    return before if after < 0 or (before >= 0 and 3 * (start - before) < after - start) else after
