"""What chunking gives back: one frozen record for each row of the output tables."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, make_dataclass
from datetime import date
from functools import cache
from itertools import islice
from typing import Any, NamedTuple, TypeVar

Record = TypeVar("Record", "Chunk", "Removal", "Section")

SHOWN_CHARS = 100
"""How much of a text a `repr` shows."""


class Span(NamedTuple):
    """A range of the document's text, in code points, end-exclusive."""

    start_char: int
    end_char: int


class Page(NamedTuple):
    """Where a page begins. A star page has a label, and the number of the physical page it lies on, if any."""

    start_char: int
    page: int | None
    label: str | None


class Box(NamedTuple):
    """A rectangle on a page, in shares of the displayed page from its top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Link(NamedTuple):
    """Words of the document's text that point to a section, a term's definition, a note or an authority."""

    kind: str
    start_char: int
    end_char: int
    target: str


def box_around(boxes: Iterable[Box]) -> Box:
    """They must be on one page."""
    pages, lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(pages[0], min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, slots=True)
class Chunk:
    """A row of `chunks`."""

    chunk_id: str
    doc_id: str
    text: str
    embed_text: str | None
    start_char: int
    end_char: int
    spans: tuple[Span, ...]
    page_start: int | None
    page_end: int | None
    page_label_start: str | None
    page_label_end: str | None
    section_path: tuple[str, ...]
    role: str
    footnote_label: str | None
    opinion_part: str | None
    type: str
    paragraph: int
    chunk_index: int
    sentence_start: int
    sentence_end: int
    sentence_count: int
    is_buffered: bool
    overlap_with: str | None
    split_by: str
    token_count: int | None
    issues: tuple[str, ...]
    metadata: str | None
    section_id: str | None = None
    pinpoint: str | None = None
    line_start: int | None = None
    line_end: int | None = None
    speaker: str | None = None
    defined_term: str | None = None
    context: str | None = None
    boxes: tuple[Box, ...] | None = None
    doc_type: str | None = None
    title: str | None = None
    court: str | None = None
    docket_number: str | None = None
    case_name: str | None = None
    date_filed: date | None = None
    citation: str | None = None
    court_id: str | None = None
    docket_key: str | None = None
    language: str | None = None
    cite_as: str | None = None
    bates_start: str | None = None
    bates_end: str | None = None
    legend: str | None = None
    quote_depth: int | None = None
    text_hash: str | None = None
    links: tuple[Link, ...] | None = None
    cites: tuple[str, ...] | None = None

    def __repr__(self) -> str:
        page = self.page_label_start or self.page_start
        place = _listed(self.doc_id, self.pinpoint, *self.section_path[-1:], page and f"p. {page}")
        return f"<Chunk {place}: {_shortened(self.text)!r}>"


@dataclass(frozen=True, slots=True)
class Section:
    """A row of `sections`: a heading or a numbered provision, with all that lies under it."""

    doc_id: str
    section_id: str
    parent_id: str | None
    depth: int
    label: str | None
    title: str | None
    designation: tuple[str, ...]
    start_char: int
    end_char: int

    def __repr__(self) -> str:
        heading = " ".join(filter(None, (self.label, self.title)))
        return f"<Section {_listed(heading, f'depth {self.depth}', f'characters {self.start_char}-{self.end_char}')}>"


@dataclass(frozen=True, slots=True)
class Removal:
    """A row of `removed`: text that is in no chunk, and why."""

    doc_id: str
    start_char: int
    end_char: int
    text: str
    reason: str


@dataclass(frozen=True, slots=True)
class Failure:
    """A row of `errors`: a file or record that could not be processed."""

    source: str | None
    record: str | None
    doc_id: str | None
    reason: str
    message: str


@dataclass(frozen=True, slots=True)
class ChunkedDocument:
    """A row of `documents`, with the document's chunks and removals in source order."""

    doc_id: str
    source: str | None
    text: str
    encoding: str | None
    pages: tuple[Page, ...]
    court: str | None
    docket_number: str | None
    case_name: str | None
    date_filed: date | None
    chunks: tuple[Chunk, ...]
    removed: tuple[Removal, ...]
    doc_type: str | None = None
    title: str | None = None
    parties: tuple[str, ...] = ()
    metadata: str | None = None
    ocr_pages: tuple[int, ...] = ()
    sections: tuple[Section, ...] = ()
    citation: str | None = None
    court_id: str | None = None
    docket_key: str | None = None
    language: str | None = None
    confidence: float | None = None
    content_hash: str | None = None

    @property
    def chunk_count(self) -> int:
        return len(self.chunks)

    def __repr__(self) -> str:
        name = self.title or self.case_name
        pages = len({page.page for page in self.pages} - {None})
        counts = {"page": pages, "section": len(self.sections), "chunk": len(self.chunks), "removal": len(self.removed)}
        sizes = (f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items() if count or noun == "chunk")
        return f"<ChunkedDocument {_listed(self.doc_id, self.doc_type, name and f'“{name}”')}: {', '.join(sizes)}>"


def from_columns(record: type[Record], count: int, column: Callable[[str], Iterable[object]]) -> tuple[Record, ...]:
    """A frozen record is slow to fill, so each starts as one that is not frozen: four times as quick for a chunk."""
    records = tuple(islice(map(_unfrozen(record.__slots__), *map(column, record.__slots__)), count))
    for one in records:
        one.__class__ = record
    return records


@cache
def _unfrozen(fields: tuple[str, ...]) -> Callable[..., Any]:
    return make_dataclass("Unfrozen", fields, repr=False, eq=False, slots=True)


def _listed(*parts: object) -> str:
    """Those that are not empty, on one line, with any control characters spelt out."""
    text = ", ".join(_shortened(str(part)) for part in parts if part)
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def _shortened(text: str) -> str:
    return text if len(text) <= SHOWN_CHARS else f"{text[: SHOWN_CHARS - 1]}…"
