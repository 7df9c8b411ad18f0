"""Lays out one page: its margins are set apart, and the rest becomes regions of lines in reading order."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from lexchunk.model.source import Mark
from lexchunk.readers.pdf.columns import Region, read_regions
from lexchunk.readers.pdf.dividers import divide_at_signs
from lexchunk.readers.pdf.gutters import Edges
from lexchunk.readers.pdf.lines import PdfLine, join_drop_caps, line_of
from lexchunk.readers.pdf.margins import NumberColumn, Tag
from lexchunk.readers.pdf.panels import Panel, find_panels
from lexchunk.readers.pdf.words import BASELINE, Layer, Piece, Removed, Rule, View, rows_of, text_of

_SHORTEST_SEPARATOR, _SEPARATOR_OFFSET = 36, 40
"""In points: the rule above a page's notes, and how far from its left end they may start."""
_BRACE_PARTS = frozenset(map(chr, range(0xF8EB, 0xF8FF)))
"""The Symbol font's parts of a tall bracket, such as the one beside a caption's parties."""
_MOST_SIDEWAYS_LINES = 8
"""More lines than this at another angle are a table turned on its side."""


@dataclass(slots=True)
class PageLayout:
    """One layer of a page."""

    view: View
    is_rough: bool = False
    regions: list[Region] = field(default_factory=list)
    removed: list[Removed] = field(default_factory=list)

    def lines(self) -> list[PdfLine]:
        """Those with text, in reading order."""
        return [line for region in self.regions for line in region.lines if line.text]


def lay_out(
    layer: Layer, pieces: list[Piece], counts: Sequence[NumberColumn], open_columns: Sequence[float]
) -> PageLayout:
    layout = PageLayout(layer.view, layer.is_rough)
    join_drop_caps(layer, pieces)
    if "*" in layer.text and not counts:
        pieces = _without_star_pages(layer, pieces, layout.removed)
    if not layer.text.isascii() and (braces := [piece for piece in pieces if piece.text in _BRACE_PARTS]):
        layout.removed.append(Removed(text_of(braces), "rule"))
        pieces = [piece for piece in pieces if piece not in braces]
    for panel in find_panels(layer, pieces, counts):
        regions = _regions(layer, panel, open_columns, layout.removed)
        layout.removed += [Removed(tag.text, tag.reason) for tag in panel.tags if tag.reason == "margin"]
        if tags := [tag for tag in panel.tags if tag.reason != "margin"]:
            regions = regions or [Region([])]
            _attach(tags, regions)
        layout.regions += regions
    if layer.level_rules:
        _mark_ruled_lines(layer.level_rules, sorted(layout.lines(), key=BASELINE))
    return layout


def _mark_ruled_lines(rules: Sequence[Rule], lines: Sequence[PdfLine]) -> None:
    for rule in (rule for rule in rules if rule.end - rule.start > _SHORTEST_SEPARATOR):
        index = bisect_left(lines, rule.at, key=BASELINE)
        below = next((line for line in lines[index:] if line.left < rule.end and rule.start < line.right), None)
        if below and not below.columns and not (index and lines[index - 1].columns):
            below.is_ruled |= -_SEPARATOR_OFFSET < below.left - rule.start < 2 * _SEPARATOR_OFFSET


def _without_star_pages(layer: Layer, pieces: list[Piece], removed: list[Removed]) -> list[Piece]:
    """A research service repeats the `*218` that is in the text as `218` in the margin beside it."""
    numbers = [piece for piece in pieces if piece.text.isdigit() and f"*{piece.text}" in layer.text]
    if not numbers:
        return pieces
    edge = min((piece.left for piece in pieces if piece not in numbers and len(piece.text) > 40), default=0)
    copies = [number for number in numbers if number.right < edge]
    removed += [Removed(number.text, "margin") for number in copies]
    return [piece for piece in pieces if piece not in copies]


def lay_out_sideways(layer: Layer, main: PageLayout) -> PageLayout:
    """Text at a right angle to the page's. A few lines of it outside the body are a firm's name or a stamp."""
    pieces = layer.pieces()
    rows = rows_of(pieces)
    lines = [line for line in main.lines() if len(line.text) > 20]
    boxes = [main.view.box(line.left, line.baseline, line.right, line.last_baseline) for line in lines]
    if len(rows) > _MOST_SIDEWAYS_LINES or not boxes:
        return lay_out(layer, pieces, (), ())
    middle = len(boxes) // 5
    _, lefts, tops, rights, bottoms = map(sorted, zip(*boxes, strict=True))
    layout, inside = PageLayout(layer.view, layer.is_rough), []
    for row in rows:
        box = layer.view.box(row[0].left, row[0].baseline, row[-1].right, row[0].baseline)
        if lefts[middle] < box.right and box.left < rights[-1 - middle] and tops[0] < box.top < bottoms[-1]:
            inside.append(line_of(layer, row))
            inside[-1].stands_apart = True
        else:
            layout.removed.append(Removed(line_of(layer, row).text, "margin"))
    layout.regions += [Region(inside)] if inside else []
    return layout


def _edges(pieces: Sequence[Piece]) -> Edges | None:
    return (min(piece.left for piece in pieces), max(piece.right for piece in pieces)) if pieces else None


def _regions(layer: Layer, panel: Panel, open_columns: Sequence[float], removed: list[Removed]) -> list[Region]:
    if panel.is_small_page:
        return [Region([line_of(layer, row) for row in rows_of(panel.pieces)], _edges(panel.pieces))]
    regions, rest = [], panel.pieces
    while divided := divide_at_signs(layer, rest):
        regions += read_regions(layer, divided.above, None, ())
        for side in (divided.left, divided.right):
            regions += [Region([line_of(layer, row) for row in rows_of(side)], _edges(side))] if side else []
        removed.append(Removed(text_of(divided.signs), "rule"))
        rest = divided.below
    return regions + read_regions(layer, rest, None, open_columns)


def _attach(tags: Sequence[Tag], regions: Sequence[Region]) -> None:
    """Put each tag at the start of the line beside it. A number beside no text gets a line of its own."""
    numbers = sorted(tag.baseline for tag in tags if tag.value)
    reach = 0.5 * min((below - above for above, below in pairwise(numbers) if below > above + 3), default=12)
    by_height: dict[int, list[PdfLine]] = {}
    for each in (line for region in regions for line in region.lines if not line.is_aside):
        by_height.setdefault(int(each.baseline // reach), []).append(each)
    for tag in sorted(tags, key=lambda tag: not tag.value):
        near = [line for step in (-1, 0, 1) for line in by_height.get(int(tag.baseline // reach) + step, ())]
        line = min(near, key=lambda line: round(abs(line.baseline - tag.baseline) / 3), default=None)
        if line is None or abs(line.baseline - tag.baseline) > min(reach, 1.05 * max(line.size, 12)):
            if not tag.text:
                continue
            line = _empty_line(tag.baseline, regions)
            by_height.setdefault(int(line.baseline // reach), []).append(line)
        start = len(line.prefix_text)
        line.prefix = [*line.prefix, Mark("removed", start, start + len(tag.text), tag.reason, tag.value)]
        line.prefix_text += tag.text + " "


def _empty_line(baseline: float, regions: Sequence[Region]) -> PdfLine:
    """A new line at that height, in the first region that reaches it."""
    reaching = (region for region in regions if region.lines and region.lines[-1].last_baseline > baseline)
    lines = next(reaching, regions[-1]).lines
    index = next((n for n, line in enumerate(lines) if line.baseline > baseline and not line.is_aside), len(lines))
    lines.insert(index, PdfLine("", 0, 0, baseline, baseline, 0, 0))
    return lines[index]
