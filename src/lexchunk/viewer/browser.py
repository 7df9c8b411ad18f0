"""One page that shows a document's source beside its chunks."""

from __future__ import annotations

import base64
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from lexchunk.display.html import Content, Html, asset, page, tag
from lexchunk.model.rows import Chunk, ChunkedDocument, Removal
from lexchunk.report.validation import MEANINGS, severity_of
from lexchunk.text import prose
from lexchunk.viewer import labels, paging
from lexchunk.viewer.joins import Joins, find_joins, link_range

if TYPE_CHECKING:
    from lexchunk.viewer.pictures import Pictures

TYPED_LINE = 92
OPENING_CHARS = 50

_QUIET = ("line_number", "time_stamp", "markup")
"""These are removed from line after line, where a tag on each would bury the text."""
_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*+\n){2,}")
_INKED = re.compile(r"(\S+(?:[^\S\n]{1,3}\S+)*)")


def render_document(document: ChunkedDocument, start_at: int | None = None, pictures: Pictures | None = None) -> str:
    """The page opens at the chunk with the number `start_at`, unless its URL names another."""
    joins, numbers = list(find_joins(document)), labels.chunk_numbers(document)
    title = labels.name_of(document)
    flagged = sum(bool(chunk.issues) for chunk in document.chunks)
    about = tag("div.title", tag("h1", title, title=title), tag("p.faint", " · ".join(labels.facts(document))))
    figures = tag("p.faint", " · ".join(labels.figures(document))), tag("p.faint", _keys(flagged, pictures))
    header = tag("header", about, tag("div.figures", figures))
    legend = [
        tag("span.removed", tag("s", "removed")),
        tag("span.note", tag("u", "footnote")),
        tag("span.shared", tag("u", "overlap")),
        tag("span", tag("span.seam"), " rejoined"),
    ]
    controls = [
        tag("button", "Previous issue", id="previous"),
        tag("output", f"– of {flagged}", id="counter"),
        tag("button", "Next issue", id="next"),
    ]
    views = tag("span", tag("button", "Page", data_view="printed"), tag("button", "Text", data_view="sheet"))
    cards = list(_cards(document, joins, numbers)) or [tag("p.faint", "This document gave no chunk.")]
    printed = tag("div.printed", _printed(document, pictures)) if pictures else None
    sheet = tag("div.sheet" + ".wide" * _is_wide(document.text), _source(document, joins))
    panes = [
        [tag("h2", "Outline"), tag("nav", _outline(document, numbers), id="outline")] if document.sections else None,
        tag("h2", views if pictures else "Source", tag("small.legend", legend)),
        tag("div", printed, sheet, id="source", tabindex=0, role="region", aria_label="Source"),
        tag("h2", "Chunks", tag("small", controls) if flagged else None),
        tag("div", cards, id="chunks", data_start=start_at and f"chunk-{start_at}"),
    ]
    style, script = asset("lexchunk.viewer", "viewer.css"), asset("lexchunk.viewer", "viewer.js")
    main = tag("main", panes, data_view="printed" if pictures else "sheet")
    return page(title, [header, main], style=style, script=script)


def _keys(flagged: int, pictures: Pictures | None) -> Content:
    steps = [tag("kbd", "j"), tag("kbd", "k"), " chunk · "]
    issues = [tag("kbd", "n"), tag("kbd", "p"), " issue · "] if flagged else None
    view = [tag("kbd", "t"), " page or text · "] if pictures else None
    return [steps, issues, view, tag("kbd", "s"), " other pane · click either side to find the other"]


def _printed(document: ChunkedDocument, pictures: Pictures) -> Iterator[Content]:
    titles = paging.page_titles(document)
    yield tag("p.caution", pictures.caution) if pictures.caution else None
    for number in range(1, pictures.total + 1):
        yield tag("span.page", data_label=titles.get(number, f"Page {number}"))
        if picture := pictures.pages.get(number):
            address = f"data:image/jpeg;base64,{base64.b64encode(picture.jpeg).decode()}"
            image = tag(
                "img", src=address, width=picture.width, height=picture.height, alt=f"Page {number}", loading="lazy"
            )
            yield tag("figure", image, data_page=number)
        else:
            advice = f"Not drawn, to keep this file small: add --pages {pictures.total}, or open it with --chunk."
            yield tag("p.absent.faint", advice, data_page=number)


def _outline(document: ChunkedDocument, numbers: Mapping[str, int]) -> Iterator[Html]:
    """Each section links to its first chunk. One that has no title shows its first words."""
    for place, section in enumerate(document.sections):
        start = section.start_char + len(section.label or "")
        words = prose.squeeze(document.text[start : min(section.end_char, start + OPENING_CHARS)])
        yield tag(
            "a" + ".titled" * bool(section.title),
            labels.heading(section),
            None if section.title else tag("span.faint", f" {words}"),
            href=_href(numbers, section.section_id),
            title=section.title,
            style=f"--depth:{section.depth}",
            data_section=place,
        )


def _href(numbers: Mapping[str, int], target: str) -> str | None:
    return f"#chunk-{numbers[target]}" if target in numbers else None


def _is_wide(text: str) -> bool:
    """Its wrapped lines would wrap again in a fixed-width font."""
    lengths = sorted(len(line.rstrip()) for line in text.splitlines() if line.strip()) or [0]
    return lengths[len(lengths) * 95 // 100] > TYPED_LINE


def _source(document: ChunkedDocument, joins: Sequence[Joins]) -> Iterator[Content]:
    """The text, cut wherever what it belongs to changes."""
    markers = _markers(document, joins)
    opens: dict[int, list[int]] = defaultdict(list)
    closes: dict[int, list[int]] = defaultdict(list)
    for number, chunk in enumerate(document.chunks, 1):
        for span in chunk.spans:
            opens[span.start_char].append(number)
            closes[span.end_char].append(number)
    removals = {removal.start_char: removal for removal in document.removed}
    edges = {0, len(document.text), *markers, *opens, *closes, *removals, *(r.end_char for r in document.removed)}

    holders: set[int] = set()
    removal: Removal | None = None
    for start, end in pairwise(sorted(edges)):
        holders = holders.difference(closes.get(start, ())).union(opens.get(start, ()))
        removal = removals.get(start, removal)
        text = _BLANK_LINES.sub("\n\n", _LINE_END.sub("\n", document.text[start:end]))
        yield markers.get(start)
        if removal and start < removal.end_char:
            is_quiet, reason = removal.reason in _QUIET, removal.reason.replace("_", " ")
            kind = "span.removed" + ".heading" * (removal.reason == "heading") + ".quiet" * is_quiet
            is_tagged = end == removal.end_char and not is_quiet
            yield tag(kind, _inked("s", text), title=reason, data_reason=reason if is_tagged else None)
        elif holders:
            is_note = document.chunks[min(holders) - 1].role == "footnote"
            kind = "span" + ".note" * is_note + ".shared" * (len(holders) > 1)
            yield tag(kind, _inked("u", text), data_chunks=" ".join(map(str, sorted(holders))))
        else:
            yield _inked("u", text)


def _inked(element: str, text: str) -> list[str]:
    """Wrap the words but not the margins around them, so that colour and strokes follow the print."""
    return [tag(element, part) if at % 2 else part for at, part in enumerate(_INKED.split(text))]


def _markers(document: ChunkedDocument, joins: Sequence[Joins]) -> dict[int, list[Html]]:
    """What is drawn before the character at each offset."""
    markers: dict[int, list[Html]] = defaultdict(list)
    seams = {(seam.stop, seam.resume) for chunk_joins in joins for seam in chunk_joins.seams}
    for stop, _ in seams:
        markers[stop].append(tag("span.seam.stop", title="continues below"))
    titles = paging.page_titles(document)
    for number, start in sorted(paging.page_starts(document).items()):
        markers[start].append(tag("span.page", data_label=titles[number]))
    for start, label in paging.label_changes(document):
        markers[start].append(tag("span.turn", data_label=f"p. {label}"))
    for _, resume in seams:
        markers[resume].append(tag("span.seam.resume", title="continued from above"))
    for number, chunk in enumerate(document.chunks, 1):
        markers[chunk.start_char].append(tag("span.number", data_chunks=number))
    return markers


def _cards(document: ChunkedDocument, joins: Sequence[Joins], numbers: Mapping[str, int]) -> Iterator[Html]:
    places = {section.section_id: place for place, section in enumerate(document.sections)}
    for number, (chunk, chunk_joins) in enumerate(zip(document.chunks, joins, strict=True), 1):
        issues = [tag(f"span.badge.{severity_of(code)}", code, title=MEANINGS.get(code)) for code in chunk.issues]
        heading = tag(
            "div.about",
            tag("span.number", data_chunks=number),
            tag("b", " · ".join(labels.whereabouts(labels.row_of(chunk)))),
            issues,
            tag("span.size", labels.size(chunk), title=f"{chunk.type}, {chunk.chunk_id}"),
        )
        yield tag(
            "article" + ".footnote" * (chunk.role == "footnote") + ".flagged" * bool(issues),
            heading,
            tag("div.section", subject) if (subject := labels.subject(chunk)) else None,
            tag("div.context", chunk.context, dir="auto") if chunk.context else None,
            tag("p", _chunk_text(document.text, chunk, chunk_joins, numbers), dir="auto"),
            tag("cite", chunk.cite_as, dir="auto") if chunk.cite_as else None,
            id=f"chunk-{number}",
            data_id=chunk.chunk_id,
            data_section=places.get(chunk.section_id or ""),
            data_boxes=json.dumps([[round(value, 4) for value in box] for box in chunk.boxes]) if chunk.boxes else None,
            tabindex=0,
        )


def _chunk_text(source: str, chunk: Chunk, joins: Joins, numbers: Mapping[str, int]) -> Iterator[Content]:
    seams = {seam.at for seam in joins.seams}
    links = {link_range(source, chunk, link): link for link in chunk.links or ()}
    edges = {0, joins.shared, *seams, *(at for ends in links for at in ends), len(chunk.text)}
    for start, end in pairwise(sorted(edges)):
        if start in seams:
            yield tag("span.seam", title="rejoined here")
        piece: Content = chunk.text[start:end]
        if link := next((link for (first, stop), link in links.items() if first <= start < stop), None):
            is_citation = link.kind == "citation"
            piece = tag("a", piece, href=_href(numbers, link.target), title=link.target if is_citation else link.kind)
        yield tag("span.shared", tag("u", piece)) if end <= joins.shared else piece
