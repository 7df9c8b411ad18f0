"""Divides a sheet by its columns of line numbers. A condensed transcript has four small pages to a sheet."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexchunk.readers.pdf.margins import TIME, NumberColumn, Tag, take_numbers, take_time_stamps
from lexchunk.readers.pdf.words import LEFT, PAGE_EDGE, Layer, Piece

_PAGE_LABEL = re.compile(r"(?:(?:Page|PAGE) ?)?(\d{1,5})")
_MOST_PAGES_DOWN = 3
_WIDEST_LEAD, _WIDEST_PITCH = 8, 4
"""In type sizes."""
_LABEL_REACH = 3.4
"""A small page's number is within this many lines of its first or last line."""


class Panel(NamedTuple):
    pieces: list[Piece]
    tags: Sequence[Tag] = ()
    is_small_page: bool = False


def find_panels(layer: Layer, pieces: list[Piece], counts: Sequence[NumberColumn]) -> list[Panel]:
    """The parts of the sheet in reading order, each with what stood in its margins."""
    if any(count.is_sure for count in counts):
        counts = [count for count in counts if count.is_sure or not _are_page_numbers(count)]
    tags: dict[NumberColumn, list[Tag]] = {}
    for count in counts:
        below = (other for other in counts if other.top > count.bottom and _opens_page(other, layer))
        floor = min((other.top - _LABEL_REACH * other.pitch for other in below), default=layer.view.height)
        pieces, tags[count] = take_numbers(layer, pieces, count, floor)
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
    body = _panel(layer, pieces, longest, [tag for count in counts for tag in tags[count]])
    # A head of two lines must not form a block with the text under it.
    edge = min(longest.top - 0.8 * longest.pitch, PAGE_EDGE * layer.view.height) if longest.is_sure else 0
    if any(tag.baseline < edge for tag in body.tags) or longest.numbers[0].value > 1:
        return [body]
    head = [piece for piece in body.pieces if piece.baseline < edge]
    return [Panel(head), body._replace(pieces=[piece for piece in body.pieces if piece.baseline >= edge])]


def _are_page_numbers(count: NumberColumn) -> bool:
    """The pages' own numbers may stand in line with the line numbers."""
    return len(count.numbers) <= _MOST_PAGES_DOWN and not 0 < count.pitch < _WIDEST_PITCH * count.numbers[0].piece.size


def _opens_page(count: NumberColumn, layer: Layer) -> bool:
    first, last = count.numbers[0], count.numbers[-1]
    is_dense = last.value < 2 * len(count.numbers) and first.piece.text[0].isdigit()
    return first.value <= 3 and len(count.numbers) > 5 and is_dense and count.left < 0.8 * layer.view.width


def _panel(layer: Layer, pieces: list[Piece], count: NumberColumn, tags: list[Tag]) -> Panel:
    pieces, stamps = take_time_stamps(layer, pieces, count)
    if layer.is_rough and count.left < layer.view.width / 4:
        # OCR reads a sideways firm name or a punched hole as a few stray letters.
        strays = [piece for piece in pieces if piece.right < count.left and count.top < piece.baseline < count.bottom]
        stamps += [Tag(piece.baseline, piece.text, "margin") for piece in strays]
        pieces = [piece for piece in pieces if piece not in strays]
    return Panel(pieces, stamps + tags)


def _small_pages(
    pieces: Sequence[Piece], counts: Sequence[NumberColumn]
) -> tuple[list[Piece], list[tuple[NumberColumn, list[Piece]]], list[Piece]]:
    """What is above the small pages, each of them with its pieces, and what is below."""
    top, bottom = min(count.top for count in counts), max(count.bottom for count in counts)
    pitch = counts[0].pitch
    labels = [piece for piece in pieces if _PAGE_LABEL.fullmatch(piece.text)]
    above = sum(0.5 < (top - label.baseline) / pitch < _LABEL_REACH for label in labels)
    below = sum(0.5 < (label.baseline - bottom) / pitch < _LABEL_REACH for label in labels)
    labels_above = above >= below
    first = min(counts, key=LEFT)
    leading = [piece for piece in pieces if piece.left < first.right and top - _LABEL_REACH * pitch < piece.baseline]
    leading = [piece for piece in leading if piece.baseline < bottom + _LABEL_REACH * pitch]
    labels_lead, stamps_lead = any(piece in labels for piece in leading), any(TIME.fullmatch(p.text) for p in leading)
    head, foot = [], []
    own: dict[NumberColumn, list[Piece]] = {
        count: [] for count in sorted(counts, key=lambda c: (round(c.left / 40), c.top))
    }
    numbers: dict[NumberColumn, int] = {}
    for piece in pieces:
        is_label = piece in labels
        if piece.baseline < top - pitch * (_LABEL_REACH if is_label and labels_above else 0.6):
            head.append(piece)
        elif piece.baseline > bottom + pitch * (_LABEL_REACH if is_label and not labels_above else 0.6):
            foot.append(piece)
        else:
            leads = labels_lead if is_label else stamps_lead and TIME.fullmatch(piece.text) is not None
            own[count := _count_for(piece, counts, labels_above, leads)].append(piece)
            if is_label and not count.top - pitch / 2 < piece.baseline < count.bottom + pitch / 2:
                numbers[count] = int(piece.text.lstrip("PageAGE "))
    order = sorted(own, key=numbers.__getitem__) if len(numbers) == len(own) else list(own)
    return head, [(count, own[count]) for count in order], foot


def _count_for(piece: Piece, counts: Sequence[NumberColumn], labels_above: bool, leads: bool) -> NumberColumn:
    """The piece `leads` if its like stands to the left of a small page's line numbers."""
    start = piece.left + piece.size * (_WIDEST_LEAD if leads else 1.5)
    edge = max((count.left for count in counts if count.left < start), default=min(count.left for count in counts))
    column = sorted((count for count in counts if abs(count.left - edge) < 20), key=lambda count: count.top)
    if labels_above:
        return next((count for count in column if piece.baseline < count.bottom + count.pitch / 2), column[-1])
    return next((count for count in column[::-1] if piece.baseline > count.top - count.pitch / 2), column[0])
