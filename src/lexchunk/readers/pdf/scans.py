"""Whether a picture shows the words that OCR software laid on it. It may have been blacked out since."""

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers.pdf.characters import are_letters, ranges
from lexchunk.readers.pdf.doubts import cores
from lexchunk.readers.pdf.drawn_words import Drawn
from lexchunk.readers.pdf.native import Array
from lexchunk.readers.pdf.pixels import DARK, Picture

_INK_CONTRAST = 30
"""Out of 255."""
_WIDEST_STROKE = 0.45
"""In type sizes. No letter has a solid part as wide as this."""
_BLOTTED_TYPE = 12
"""The letters of smaller type may have run together in scanning."""


def look_printed(picture: Picture, words: Drawn) -> bool:
    """Print varies along and across a word, unlike a rule, and is calm at the line's edge, unlike a photograph."""
    core, whole = _patches(picture, words, cores(words)), _patches(picture, words, words.box)
    along, across = (np.ptp(core, axis=axis) > _INK_CONTRAST for axis in (2, 1))
    is_calm = whole[:, (0, -1)].std(axis=2).min(axis=1) < 0.6 * core.std(axis=(1, 2))
    return bool(((along.mean(axis=1) > 0.5) & (across.mean(axis=1) > 0.2) & is_calm).mean() > 0.5)


def are_alike(boxes: Array, *pictures: Picture) -> Array:
    """Whether two pictures have their ink in the same places in each box.

    Beside a box where they do, a signature's loop may cross the ink.
    """
    one, other = (picture.patches(boxes, 12, 48).reshape(-1, 12 * 48).astype(float) for picture in pictures)
    together = (one * other).mean(axis=1) - one.mean(axis=1) * other.mean(axis=1) - 1
    likeness = together / (one.std(axis=1) * other.std(axis=1) + 1e-9)
    is_alike = np.pad(likeness > 0.6, 1)
    return np.asarray(is_alike[1:-1] | ((likeness > 0.45) & (is_alike[2:] | is_alike[:-2])))


def are_blank(picture: Picture, words: Drawn) -> Array:
    patches, lengths = _patches(picture, words, (2 * cores(words) + words.box) / 3), words.end - words.start
    letters = np.add.reduceat(are_letters(words.codes[ranges(words.start, words.end)]), lengths.cumsum() - lengths)
    is_blank = np.ptp(patches, axis=(1, 2)) <= _INK_CONTRAST
    if is_blank.mean() > 0.5:
        return np.asarray(is_blank)
    is_blank &= letters > 0  # A stop or a dash may lie outside the patch.
    # OCR may put a short word a little off its place, and some programs stretch whole lines past their ends.
    is_blank &= (letters > 2) | np.append(is_blank[1:], False) | np.append(False, is_blank[:-1])
    is_stretched = 0 < 4 * is_blank.sum() < len(is_blank) and not are_in_place(picture, words)
    return np.asarray(is_blank & (not is_stretched))


def are_in_place(picture: Picture, words: Drawn) -> bool:
    """The spaces between the words are spaces in the picture too."""
    core, is_level = cores(words), words.objects.is_level[words.owner][1:]
    middles = (np.maximum(core[1:, :2], core[:-1, :2]) + np.minimum(core[1:, 2:], core[:-1, 2:])) / 2
    reach = words.objects.size[words.owner][1:, None] * np.where(is_level[:, None], (0.05, 0.2), (0.2, 0.05))
    spaces = picture.patches(np.hstack((middles - reach, middles + reach)), 4, 4)
    return bool((np.ptp(spaces, axis=(1, 2)) > _INK_CONTRAST).mean() < 0.45)


def blacked_out(picture: Picture, words: Drawn, page: pdfium.PdfPage) -> Array:
    """The places of the letters that lie in something solid. What seems so is drawn again, more finely."""
    patches = _patches(picture, words, cores(words))
    paper = np.median(patches.max(axis=(1, 2)))
    paper = paper if paper > DARK else 255
    columns = _is_solid(patches.max(axis=1), patches.min(axis=1), paper)
    is_dark = (patches < paper / 2).mean(axis=(1, 2)) > 0.5
    words = words.take(is_dark | (columns[:, 1:] & columns[:, :-1]).any(axis=1))
    places, word = ranges(words.start, words.end), np.arange(len(words.start)).repeat(words.end - words.start)
    letters = words.take(word)._replace(box=words.characters.boxes(places))
    if not _lie_in_solid(picture, letters, paper, 0.5).any():
        return places[:0]
    around = letters.box + letters.objects.size[letters.owner][:, None] * (-1, -1, 1, 1)
    picture = Picture(page, around, 3, raw.FPDF_GRAYSCALE)
    before, middle, after = (_lie_in_solid(picture, letters, paper, lead) for lead in (1, 0.5, 0))
    # A bar may have its reason printed in it, such as `(b)(6)`. No type is so dark over the line's whole height.
    is_black = (
        before | middle | after | ((_windows(picture, letters, letters.box, 0.5) < paper / 2).mean(axis=1) > 0.55)
    )
    stretches = np.append(0, (~is_black[1:] | ~is_black[:-1] | (np.diff(places) > 3)).cumsum())
    # A stop in white type on a dark band lies in something solid too, so it takes a letter to make a stretch.
    return np.asarray(places[np.bincount(stretches, middle & are_letters(words.codes[places]))[stretches] > 0])


def _lie_in_solid(picture: Picture, letters: Drawn, paper: float, lead: float) -> Array:
    windows = np.sort(_windows(picture, letters, cores(letters), lead))
    return _is_solid(windows[:, -3], windows[:, 2], paper)  # A scan has specks.


def _windows(picture: Picture, letters: Drawn, boxes: Array, lead: float) -> Array:
    """For each box, a stretch of its line that is wider than any stroke. The share `lead` lies before its middle."""
    is_level, size = letters.objects.is_level[letters.owner], letters.objects.size[letters.owner]
    width = _WIDEST_STROKE * np.maximum(size, _BLOTTED_TYPE)[:, None] * np.array((is_level, ~is_level) * 2).T
    middles = np.where(width > 0, np.tile((boxes[:, :2] + boxes[:, 2:]) / 2, 2), boxes)
    return picture.patches(middles + width * (-lead, -lead, 1 - lead, 1 - lead), 7, 7).reshape(-1, 49)


def _is_solid(lightest: Array, darkest: Array, paper: float) -> Array:
    is_flat = (lightest - darkest < _INK_CONTRAST / 2) & (lightest < paper - _INK_CONTRAST)
    return np.asarray(is_flat | (lightest < min(DARK, paper / 2)))


def _patches(picture: Picture, words: Drawn, boxes: Array) -> Array:
    """A grey patch for each box, whose rows run along its word."""
    patch, is_upright = picture.patches(boxes, 6, 24), ~words.objects.is_level[words.owner]
    patch[is_upright] = picture.patches(boxes[is_upright], 24, 6).swapaxes(1, 2)
    return patch
