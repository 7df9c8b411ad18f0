"""Tells a line that the margin ended from one that its writer ended."""

import re

from lexchunk.readers.pdf.gutters import LABEL, Edges
from lexchunk.readers.pdf.lines import PdfLine
from lexchunk.readers.pdf.words import BOLD
from lexchunk.text import prose

_SHORTEST, _LEAST_WIDTH = 20, 0.7
"""In characters, and as a share of the column. A shorter line may be part of an address."""
_LONGEST_LABEL = 12
"""A wide gap further into a line than this parts two cells or two sides of a caption."""
_SINGLE_SPACED, _LEAST_SHIFT, _DEEPEST_HANG = 1.45, 0.5, 4.5
"""In type sizes: from line to line, and how far in or out a wrapped line may start."""
_INITIALS = re.compile(r"[A-Z]\. [A-Z]\. ")
_IN_CITATIONS = ("v.", "&")
_USUAL, _STRETCHED = 1.18, 1.75
"""As shares of the usual spacing. An icon or a raised marker may push a line down by up to the second."""
_OPENS_PART = re.compile(r"(?i:article|section|part|chapter|schedule|exhibit) +[\dIVX]+\S* +[A-Z]|[A-Z][A-Z. ]{2,30}:")


def continues(above: PdfLine, line: PdfLine, edges: Edges, drop: float, usual: float, above_continues: bool) -> bool:
    """Whether the line carries on the sentence above. `drop` and `usual` are spacings, in type sizes."""
    text, size = above.text, above.size
    if text[-1] == "." or not 0 < drop < _STRETCHED * usual or not _was_wrapped(above, line, edges):
        return False
    if text[-1].islower() and line.text[:4].isalpha() and line.text[0].islower():
        return True
    if text[-1] in ")]*:" or (not text[-1].isalpha() and (prose.ends_closed(text) or prose.ends_lead_in(text))):
        return False
    if ";" in text and prose.ends_list_item(text):
        return False
    is_flush = edges[1] - above.right < size / 3 or abs(line.right - above.right) < size / 20
    shift = (line.left - above.left) / size
    if _opens_item(above, line) or shift > _DEEPEST_HANG:
        return False
    if text[-1].islower() and line.text[0].islower():
        return True
    if drop > _USUAL * usual and (shift > _LEAST_SHIFT or not is_flush):
        return False
    if line.style & BOLD and not above.style & BOLD:  # A case's name may fill a line, and a heading seldom does.
        return line.right > edges[1] - size and shift < _LEAST_SHIFT
    if text[-1] in ",-–" or prose.last_word(text) in prose.MINOR_WORDS:
        return True
    if above.style & BOLD:
        is_one_title = line.style == above.style and drop < _SINGLE_SPACED and text.isupper() == line.text.isupper()
        opens_bold = line.text[0].isalpha() and any(mark.label == "bold" and not mark.start for mark in line.marks)
        return is_one_title or (is_flush and (above_continues or opens_bold))
    return above_continues or (abs(shift) > _LEAST_SHIFT and drop < _SINGLE_SPACED) or not prose.is_title(text)


def _was_wrapped(above: PdfLine, line: PdfLine, edges: Edges) -> bool:
    """Both are running text in one size, and the line's first word would not have fitted above."""
    (left, right), size = edges, above.size
    if above.right - above.left < _LEAST_WIDTH * (right - left) or len(above.text) < _SHORTEST:
        return False
    if above.columns or line.columns or line.is_ruled or line.stands_apart or abs(line.size - size) > 0.06 * size:
        return False
    needed = (line.text + " ").index(" ") * (line.right - line.left) / len(line.text) + size
    is_centred = above.left > left + size and abs(above.left + above.right - line.left - line.right) < size
    is_full = right - above.right < needed or (is_centred and not prose.is_title(above.text))
    return is_full and above.text.find("    ", _LONGEST_LABEL) < 0


def _opens_item(above: PdfLine, line: PdfLine) -> bool:
    word, _, rest = line.text.partition(" ")
    if word.isdecimal() and rest[:1] != " ":  # A page or a volume, if it stands as the line above does.
        return above.text[-1] != "," and abs(line.left - above.left) > 1
    if word[0] == "§":
        return not above.text[-1].islower() or bool(line.style & BOLD)
    if _INITIALS.match(line.text):
        return False
    return (word not in _IN_CITATIONS and LABEL.fullmatch(word) is not None) or _OPENS_PART.match(line.text) is not None
