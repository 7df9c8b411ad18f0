"""Which letters a person can see. A letter shows if the page looks different without it."""

import ctypes
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pypdfium2.raw as raw

from lexchunk.readers.pdf import scans
from lexchunk.readers.pdf.characters import BLOCK, GONE, are_letters, ranges
from lexchunk.readers.pdf.doubts import COVER, GROUND, PAINT, cores, doubts_of, overlaps
from lexchunk.readers.pdf.drawing import Drawing
from lexchunk.readers.pdf.drawn_words import Drawn
from lexchunk.readers.pdf.missing_fonts import probe
from lexchunk.readers.pdf.native import Array
from lexchunk.readers.pdf.pixels import DARK, Picture, are_inked, weighed, without

_SHOWN, _HIDDEN, _BLACKED_OUT = range(3)
_SMALLEST_TYPE = 1.2
_GRIDS = (8, 32)
"""A letter is sampled at this many points each way, and if only part of it seems to show, more finely."""
_MOST_ROUNDS = 6
_MARGIN = np.array((-6, -6, 6, 6))
"""In points. A letter's ink may reach beyond its word's box."""
_PALE = 225
"""Out of 255."""
_LAST_LATIN = 0x24F
_LEAST_FILL = 0.15
"""Letters take up more than this share of a bar that was drawn to hide them."""


def visible_words(drawn: Drawn, drawings: Sequence[Drawing]) -> Drawn:
    """Without the letters that don't show, and with one `█` for each stretch of a line that is blacked out."""
    (left, bottom, right, top), page = drawn.box.T, drawn.page
    x0, y0, x1, y1 = np.array([drawing.crop_box for drawing in drawings]).T.take(page, axis=1)
    is_on_page = (x0 < right) & (left < x1) & (y0 < top) & (bottom < y1)
    drawn = drawn.only(is_on_page & (np.maximum(right - left, top - bottom) >= _SMALLEST_TYPE))
    doubts, page = doubts_of(drawn, drawings), drawn.page
    if not doubts.any():
        return drawn
    verdicts = np.zeros(len(drawn.codes), np.int8)
    for index in np.unique(page[doubts > 0]).tolist():
        own = slice(*page.searchsorted((index, index + 1)))
        _judge(drawn.take(own), doubts[own], drawings[index], verdicts)
    if not verdicts.any():
        return drawn
    _keep_trimmed(drawn, doubts, verdicts)
    return _applied(drawn, verdicts)


def _judge(drawn: Drawn, doubts: Array, drawing: Drawing, verdicts: Array) -> None:
    """Sets the verdict on each letter of a page's doubtful words."""
    texts = np.setdiff1d(np.array(drawing.texts, np.int64), drawn.objects.address[drawn.owner[drawn.blocks()]])
    is_pictured = (doubts > 0) & drawn.objects.is_unpainted[drawn.owner]
    if (is_painted := (doubts > 0) & ~is_pictured).any():
        is_pictured[is_painted] = _judge_painted(drawn, doubts * is_painted, drawing, texts, verdicts)
    if len((words := drawn.take(is_pictured)).start):
        places = ranges(words.start, words.end)
        verdicts[places] = _HIDDEN
        with without(texts):
            picture = Picture(drawing.page, words.box, _scale(words, 1), raw.FPDF_GRAYSCALE)
            are_matched = not drawn.objects.is_unpainted[words.owner].any()
            if are_matched or 2 * len(words.start) > len(doubts) or scans.look_printed(picture, words):
                verdicts[places[~scans.are_blank(picture, words).repeat(words.end - words.start)]] = _SHOWN
                verdicts[scans.blacked_out(picture, words, drawing.page)] = _BLACKED_OUT


def _judge_painted(drawn: Drawn, doubts: Array, drawing: Drawing, texts: Array, verdicts: Array) -> Array:
    """Returns which of the doubtful words lie under a picture of themselves, as some OCR software puts them."""
    objects, words, doubts = drawn.objects, drawn.take(doubts > 0), doubts[doubts > 0]
    scale, is_pictured = _scale(words, 1.5), np.zeros(len(doubts), bool)
    with without(texts):
        bare = Picture(drawing.page, words.box, scale)
    is_under_scan = bool(drawing.images) and 2 * (doubts == COVER).sum() > len(drawn.start)
    if is_under_scan and scans.look_printed(bare, words) and scans.are_in_place(bare, words):
        return ~is_pictured
    is_open = doubts > GROUND
    darkest = bare.patches(words.box[~is_open], 6, 24).min(axis=(1, 2))
    is_open[~is_open] = darkest < 255 * objects.shade[words.owner[~is_open]] + DARK
    area = words.box
    if is_open.any() and 4 * _extent(area[is_open]) < _extent(area):  # A background is slow to draw again in full.
        area = area[is_open] + _MARGIN
        with without(texts):
            bare = Picture(drawing.page, area, scale)
    rounds, read = _rounds(words.take(is_open)), objects.address[drawn.owner[0] : drawn.owner[-1] + 1]
    for number in np.unique(rounds).tolist():
        some = words.take(own := is_open.nonzero()[0][rounds == number])
        # An object that was not read stays: pdfium reads only the first of two that print the same in one place.
        with without(np.intersect1d(texts, np.setdiff1d(read, objects.address[some.owner]))):
            full = Picture(drawing.page, area, scale)
            verdicts[ranges(some.start, some.end)] = _compare(some, doubts[own] == COVER, bare, full, drawing)
            is_first_gone, is_last_gone = (verdicts[(some.start, some.end - 1),] > 0) & (doubts[own] == COVER)
            if drawing.images and (is_first_gone & is_last_gone).any():
                with without(np.array(list(drawing.images))):
                    typed = Picture(drawing.page, area, scale)
                own, split = own[is_first_gone & is_last_gone], some.take(is_first_gone ^ is_last_gone)
                is_pictured[own] = scans.are_alike(words.box[own], bare, typed)
                if is_pictured.any():  # The picture's edge may run through a word. A stop is too small to compare.
                    places = ranges(split.start, split.end)
                    is_alike = scans.are_alike(words.characters.boxes(places), bare, typed)
                    verdicts[places[is_alike | ~are_letters(words.codes[places])]] = _SHOWN
    return is_pictured


def _extent(boxes: Array) -> float:
    return float((boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0)).prod())


def _scale(words: Drawn, least: float) -> float:
    return float(least * np.clip(8 / np.median(words.objects.size[words.owner]), 1, 3))


def _compare(words: Drawn, is_covered: Array, bare: Picture, full: Picture, drawing: Drawing) -> Array:
    """The verdict on each letter, from the page with no text and the page with these words."""
    objects, places, lengths = words.objects, ranges(words.start, words.end), words.end - words.start
    boxes, owners, codes = words.characters.ink_boxes(places), words.owner.repeat(lengths), words.codes[places]
    is_letter, is_level = are_letters(codes), objects.is_level[owners]
    shows, ground = np.zeros(len(places), bool), np.zeros((3, len(places)), np.int16)
    own = np.arange(len(places))
    for grid in _GRIDS:
        before, after = (picture.colours(boxes[own], grid) for picture in (bare, full))
        is_ink, change = are_inked(before, after), weighed(np.abs(after - before))
        columns, rows = (is_ink.any(axis=axis).mean(axis=1) for axis in (1, 2))
        along, across = np.where(is_level[own], (columns, rows), (rows, columns))
        least = np.where(is_letter[own], 0.5, 0.2)
        # A margin or a cell that is a little too narrow shaves a letter, and hides nothing.
        shows[own] = (across > least) & (along > np.where(is_covered.repeat(lengths)[own], least, 0.2))
        ground[:, own] = before.mean(axis=(2, 3))
        np.minimum.at(objects.shade, owners[own], 1 - change.max(axis=(1, 2)) / 255)  # White on black is not faint.
        own = own[~shows[own] & (along > 0)]
    is_foreign = ~shows & (codes > _LAST_LATIN)
    for owner in np.unique(owners[is_foreign]).tolist():
        if not raw.FPDFFont_GetIsEmbedded(ctypes.cast(int(objects.font[owner]), raw.FPDF_FONT)):
            own = is_foreign & (owners == owner)
            shows[own], ground[:, own] = probe(words, owner, places[own], drawing)
    is_blank = (codes == ord("_")) | (codes < ord(" "))
    shows |= is_blank & np.logical_or.reduceat(shows, lengths.cumsum() - lengths).repeat(lengths)
    is_marked = ~shows & ~is_blank & (weighed(ground) < np.where(is_covered.repeat(lengths), _PALE, DARK))
    if (is_coloured := is_marked & (ground.max(axis=0) > DARK)).any():
        is_marked[is_coloured] = _are_barred(words.characters.boxes(places[is_coloured]), drawing)
    return np.where(shows, _SHOWN, np.where(is_marked, _BLACKED_OUT, _HIDDEN))


def _rounds(words: Drawn) -> Array:
    """Words that lie over one another, as a correction does, are drawn in different rounds."""
    rounds, core, page = np.zeros(len(words.objects.address), int), cores(words), words.page
    for under, over in islice(overlaps(core, page, core, page), _MOST_ROUNDS):  # Millions of pairs are only a blot.
        under, over = words.owner[under], words.owner[over]
        under, over = under[under < over], over[under < over]
        for _ in range(_MOST_ROUNDS if len(under) else 0):
            np.maximum.at(rounds, over, np.minimum(rounds[under] + 1, _MOST_ROUNDS))
    return np.asarray(rounds[words.owner])


def _are_barred(boxes: Array, drawing: Drawing) -> Array:
    """Whether these unseen letters fill a shape, as they do a redaction's bar, but not a page's header band."""
    shapes, found = np.array(drawing.shapes).reshape(-1, 7)[:, :4], np.zeros(len(boxes), bool)
    middles, areas = np.tile((boxes[:, :2] + boxes[:, 2:]) / 2, 2), (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    for letters, near in overlaps(middles, np.zeros(len(boxes)), shapes, np.zeros(len(shapes))):
        filled = np.bincount(near, areas[letters], len(shapes))
        found[letters[(filled > _LEAST_FILL * (shapes[:, 2:] - shapes[:, :2]).prod(axis=1))[near]]] = True
    return found


def _keep_trimmed(drawn: Drawn, doubts: Array, verdicts: Array) -> None:
    """A word can still be read when a margin cuts one letter off the end of its line. A number can't."""
    are_apart = np.append(_gaps(drawn.box).max(axis=1) > drawn.objects.size[drawn.owner][1:], True)
    are_joined = np.append(drawn.start[1:] == drawn.end[:-1], False)  # Several objects may draw one word.
    firsts, lasts = (~np.roll(are_joined, 1)).nonzero()[0], (~are_joined).nonzero()[0]
    start, end, unseen = drawn.start[firsts], drawn.end[lasts], np.append(0, (verdicts > 0).cumsum())
    is_trimmed = (np.maximum.reduceat(doubts, firsts) == PAINT) & (unseen[end] - unseen[start] == 1) & (end - start > 1)
    places = np.append(start[is_trimmed & are_apart[firsts - 1]], end[is_trimmed & are_apart[lasts]] - 1)
    verdicts[places[(verdicts[places] == _HIDDEN) & ~np.char.isdigit(drawn.codes[places].view("U1"))]] = _SHOWN


def _gaps(boxes: Array) -> Array:
    """From each box to the next, across and up. Negative where they overlap."""
    return np.asarray(np.maximum(boxes[1:, :2] - boxes[:-1, 2:], boxes[:-1, :2] - boxes[1:, 2:]))


def _applied(drawn: Drawn, verdicts: Array) -> Drawn:
    """Divides the words whose letters have different verdicts, drops the hidden parts, and joins the blacked out."""
    lengths = drawn.end - drawn.start
    places, word = ranges(drawn.start, drawn.end), np.arange(len(lengths)).repeat(lengths)
    firsts = (np.diff(word, prepend=-1) | np.diff(verdicts[places], prepend=0)).nonzero()[0]
    start, end = places[firsts], places[np.append(firsts[1:], len(places)) - 1] + 1
    parts = drawn.take(word[firsts])._replace(start=start, end=end)
    is_part = end - start < lengths[word[firsts]]
    parts.box[is_part] = drawn.characters.word_boxes(start[is_part], end[is_part])
    parts = parts.only(verdicts[start] != _HIDDEN)
    is_black, box, size = verdicts[parts.start] == _BLACKED_OUT, parts.box, parts.objects.size[parts.owner][1:, None]
    is_level = parts.objects.is_level[parts.owner][1:, None]
    are_close = (_gaps(box) < np.where(is_level == (True, False), 2 * size, -size / 2)).all(axis=1)
    goes_on = is_black[1:] & is_black[:-1] & are_close & (np.diff(parts.page) == 0)
    firsts = np.append(True, ~goes_on)[: len(box)].nonzero()[0]
    joined = parts.take(firsts)
    if len(firsts):
        joined.box[:] = np.hstack((np.minimum.reduceat(box[:, :2], firsts), np.maximum.reduceat(box[:, 2:], firsts)))
        joined.end[:] = np.maximum.reduceat(parts.end, firsts)
    start, end = joined.start[is_black[firsts]], joined.end[is_black[firsts]]
    drawn.codes[ranges(start, end)], drawn.codes[start] = GONE, BLOCK
    return joined
