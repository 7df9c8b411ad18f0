"""Divides a sheet by its columns of line numbers. A condensed transcript has four small pages to a sheet."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexchunk.readers.pdf.margins import TIME, Count, Tag, take_numbers, take_time_stamps
from lexchunk.readers.pdf.words import Layer, Piece

_PAGE_LABEL = re.compile(r"(?:(?:Page|PAGE) ?)?(\d{1,5})")
_LABEL_REACH = 2.6
"""A small page's number is within this many lines of its first or last line."""


class Panel(NamedTuple):
    pieces: list[Piece]
    tags: Sequence[Tag] = ()
    is_small_page: bool = False


def find_panels(layer: Layer, pieces: list[Piece], counts: Sequence[Count]) -> list[Panel]:
    """The parts of the sheet in reading order, each with what stood in its margins."""
    tags: dict[Count, list[Tag]] = {}
    for count in counts:
        pieces, tags[count] = take_numbers(layer, pieces, count)
    pages = [count for count in counts if _opens_page(count, layer)]
    if len(pages) > 1:
        extra = [
            tag._replace(reason="margin", value=0) for count in counts if count not in pages for tag in tags[count]
        ]
        head, small_pages, foot = _small_pages(pieces, pages)
        panels = [_panel(layer, own, count, tags[count])._replace(is_small_page=True) for count, own in small_pages]
        return [Panel(head), *panels, Panel(foot, extra)]
    if not counts:
        return [Panel(pieces)]
    longest = max(counts, key=lambda count: len(count.numbers))
    return [_panel(layer, pieces, longest, [tag for count in counts for tag in tags[count]])]


def _opens_page(count: Count, layer: Layer) -> bool:
    first, last = count.numbers[0], count.numbers[-1]
    is_dense = last.value < 2 * len(count.numbers) and first.piece.text[0].isdigit()
    return first.value <= 3 and len(count.numbers) > 5 and is_dense and count.left < 0.8 * layer.view.width


def _panel(layer: Layer, pieces: list[Piece], count: Count, tags: list[Tag]) -> Panel:
    pieces, stamps = take_time_stamps(layer, pieces, count)
    if layer.is_rough and count.left < layer.view.width / 4:
        # OCR reads a sideways firm name or a punched hole as a few stray letters.
        strays = [piece for piece in pieces if piece.right < count.left and count.top < piece.baseline < count.bottom]
        stamps += [Tag(piece.baseline, piece.text, "margin") for piece in strays]
        pieces = [piece for piece in pieces if piece not in strays]
    return Panel(pieces, stamps + tags)


def _small_pages(
    pieces: Sequence[Piece], counts: Sequence[Count]
) -> tuple[list[Piece], list[tuple[Count, list[Piece]]], list[Piece]]:
    """What is above the small pages, each of them with its pieces, and what is below."""
    top, bottom = min(count.top for count in counts), max(count.bottom for count in counts)
    pitch = counts[0].pitch
    labels = [piece for piece in pieces if _PAGE_LABEL.fullmatch(piece.text)]
    above = sum(0.5 < (top - label.baseline) / pitch < _LABEL_REACH for label in labels)
    below = sum(0.5 < (label.baseline - bottom) / pitch < _LABEL_REACH for label in labels)
    labels_above = above >= below
    head, foot = [], []
    own: dict[Count, list[Piece]] = {count: [] for count in sorted(counts, key=lambda c: (round(c.left / 40), c.top))}
    numbers: dict[Count, int] = {}
    for piece in pieces:
        is_label = piece in labels
        if piece.baseline < top - pitch * (_LABEL_REACH if is_label and labels_above else 0.6):
            head.append(piece)
        elif piece.baseline > bottom + pitch * (_LABEL_REACH if is_label and not labels_above else 0.6):
            foot.append(piece)
        else:
            own[count := _count_for(piece, counts, labels_above)].append(piece)
            if is_label and not count.top - pitch / 2 < piece.baseline < count.bottom + pitch / 2:
                numbers[count] = int(piece.text.lstrip("PageAGE "))
    order = sorted(own, key=numbers.__getitem__) if len(numbers) == len(own) else list(own)
    return head, [(count, own[count]) for count in order], foot


def _count_for(piece: Piece, counts: Sequence[Count], labels_above: bool) -> Count:
    start = piece.left + piece.size * (7 if TIME.fullmatch(piece.text) and _stamps_lead(piece, counts) else 1.5)
    edge = max((count.left for count in counts if count.left < start), default=min(count.left for count in counts))
    column = sorted((count for count in counts if abs(count.left - edge) < 20), key=lambda count: count.top)
    if labels_above:
        return next((count for count in column if piece.baseline < count.bottom + count.pitch / 2), column[-1])
    return next((count for count in column[::-1] if piece.baseline > count.top - count.pitch / 2), column[0])


def _stamps_lead(stamp: Piece, counts: Sequence[Count]) -> bool:
    """There is room for the time stamp between the edge of the sheet and the first column of numbers."""
    return min(count.left for count in counts) > 30 + stamp.right - stamp.left
