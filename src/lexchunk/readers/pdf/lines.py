"""Turns the pieces that share a line into its text, with what is raised, struck or emphasised in it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from lexchunk.model.source import Mark
from lexchunk.readers.pdf.bidi import RIGHT_TO_LEFT
from lexchunk.readers.pdf.words import (
    BOLD,
    DROP_CAP,
    ITALIC,
    MIXED,
    STRUCK,
    UNDERLINED,
    WIDE_GAP,
    WORD_SPACE,
    Layer,
    Piece,
)
from lexchunk.text import scripts
from lexchunk.text.dictionary import english

CHARACTER = 0.47
"""A character's usual width, as a share of the type size."""
WIDEST = 180
"""The most spaces that stand for a gap or an indent."""
_EMPHASES = ((BOLD, "bold"), (ITALIC, "italic"), (UNDERLINED, "underline"))
_LABELS = re.compile(r"(?:(?:[A-Z][A-Za-z]{2,8}\.?|§§?|¶) +(?=\d))?(?:(?:\S{0,9}[\d.)\]]|[^\w\s]) *){0,3}")
"""What may stand before a run-in title: `(a)`, `Section 4.2`, a bullet or an opening quote."""
_SETTING = itemgetter(2, 3, 4)
"""A word's baseline, size and style."""
_INITIAL = re.compile(r"[\"“‘]?[^\W\d_a-z]")


@dataclass(slots=True, eq=False)
class PdfLine:
    """A printed line, or a table's row."""

    text: str
    left: float
    right: float
    baseline: float
    last_baseline: float
    size: float
    style: int
    face: int = 0
    marks: Sequence[Mark] = ()
    """With offsets in its own text."""
    stands_apart: bool = False
    """It opens a paragraph, wherever it lies: a marginal note that was moved, or the text after one."""
    is_aside: bool = False
    """It was printed beside the column that it is read in."""
    columns: Sequence[float] = ()
    """For a table's row, where the columns start. The rows of one table share the object."""
    is_header: bool = False
    is_ruled: bool = False
    prefix: Sequence[Mark] = ()
    """Its line numbers and time stamps, with offsets in `prefix_text`."""
    prefix_text: str = ""


class _Run(NamedTuple):
    left: float
    right: float
    baseline: float
    size: float
    style: int
    text: str
    """With the space before it, if any."""


def line_of(layer: Layer, row: Sequence[Piece]) -> PdfLine:
    first = row[0]
    face = first.face if len(row) == 1 else max(row, key=lambda piece: len(piece.text)).face
    if MIXED < first.style < STRUCK and (text := first.text if len(row) == 1 else _plain_text(row)):
        return PdfLine(text, first.left, row[-1].right, first.baseline, first.baseline, first.size, first.style, face)
    words = _words_in_order(layer, row)
    _, _, baselines, sizes, styles, texts = zip(*words, strict=True)
    baseline, size, style = baselines[0], sizes[0], styles[0]
    marks: list[Mark] = []
    if sizes.count(size) == baselines.count(baseline) == len(words):  # Nothing is raised or lowered.
        texts = (texts[0].lstrip(), *texts[1:])
        text, ends = "".join(texts), list(accumulate(map(len, texts)))
    else:
        size, baseline = _main_type(words, layer.is_rough)
        text, marks, ends = _spell(words, size, baseline, layer.is_rough)
    if style >= STRUCK or styles.count(style) < len(words):
        style = _mark_styles(words, ends, text, marks)
    return PdfLine(text, first.left, max([piece.right for piece in row]), baseline, baseline, size, style, face, marks)


def _plain_text(row: Sequence[Piece]) -> str:
    """The text of pieces that are set alike, and parted only by wide gaps. Empty for any other row."""
    first, text = row[0], row[0].text
    for before, piece in pairwise(row):
        gap = (piece.left - before.right) / piece.size
        if gap <= WIDE_GAP or (piece.baseline, piece.size, piece.style) != (first.baseline, first.size, first.style):
            return ""
        text += " " * min(WIDEST, round(gap / CHARACTER)) + piece.text
    return "" if RIGHT_TO_LEFT.search(text) or (len(row) > 2 and _is_justified(row)) else text


def _words_in_order(layer: Layer, row: Sequence[Piece]) -> list[_Run]:
    split = _words if layer.is_rough else _runs
    if len(row) == 1:
        return split(layer, row[0])
    if any(RIGHT_TO_LEFT.search(piece.text) for piece in row):  # Such words have been put in order already.
        words = [word for piece in sorted(row, key=lambda piece: piece.first) for word in _words(layer, piece)]
        gaps = [0, *(max(word.left - before.right, before.left - word.right) for before, word in pairwise(words))]
        return [
            word._replace(text=" " + word.text.lstrip()) if gap > WORD_SPACE * word.size else word
            for word, gap in zip(words, gaps, strict=True)
        ]
    if any(_overlap(before, piece) for before, piece in pairwise(row)) and (
        interleaved := _interleaved([word for piece in row for word in _words(layer, piece)])
    ):
        return interleaved
    words, is_justified = split(layer, row[0]), len(row) > 2 and _is_justified(row)
    for before, piece in pairwise(row):
        first, *rest = split(layer, piece)
        if layer.is_rough and first.text.strip() == "." and before.text.isdecimal():  # OCR read `4.` in two goes.
            words += [first._replace(text="."), *rest]
            continue
        has_space = before.stop == piece.first and layer.text[layer.words["start"][piece.first]] == " "
        edge = piece.left - piece.size / 3 if is_justified else before.right
        if before.stop == piece.first and piece.left < edge < piece.left + piece.size:  # Slanted type overhangs.
            edge = piece.left
        words += [_spaced(edge, first, piece.size, has_space), *rest]
    return words


def _overlap(before: Piece, piece: Piece) -> bool:
    """By more than an italic `f` overhangs."""
    return piece.left < before.right - (0 if before.text[-1] == piece.text[0] else 0.35) * piece.size


def _is_justified(row: Sequence[Piece]) -> bool:
    """All its spaces are wide, and equally so."""
    gaps = [piece.left - before.right for before, piece in pairwise(row)]
    return max(gaps) < min(1.5 * min(gaps), 3 * row[0].size) and 2 * sum(" " in piece.text for piece in row) < len(row)


def _words(layer: Layer, piece: Piece) -> list[_Run]:
    text, words = layer.text, layer.words[piece.first : piece.stop].tolist()
    return [_Run._make((*setting, text[start:end])) for *setting, start, end, _ in words]


def _runs(layer: Layer, piece: Piece) -> list[_Run]:
    """The piece's words, with those that are set alike taken as one."""
    if piece.style != MIXED:
        return [_Run(piece.left, piece.right, piece.baseline, piece.size, piece.style, piece.text)]
    runs = []
    for (baseline, size, style), group in groupby(layer.words[piece.first : piece.stop].tolist(), _SETTING):
        words = list(group)
        runs.append(_Run(words[0][0], words[-1][1], baseline, size, style, layer.text[words[0][5] : words[-1][6]]))
    return runs


def _spaced(edge: float, word: _Run, size: float, has_space: bool) -> _Run:
    """The word with as many spaces as its distance from `edge` calls for."""
    gap = (word.left - edge) / size
    spaces = min(WIDEST, round(gap / CHARACTER)) if gap > WIDE_GAP else has_space or not -0.3 < gap < 0.7 * WORD_SPACE
    return _Run(*word[:5], " " * spaces + word.text.lstrip(" "))


def _interleaved(words: Sequence[_Run]) -> list[_Run] | None:
    """Words that were drawn out of order or twice, from left to right. None if some print over others."""
    ordered: list[_Run] = []
    for word in sorted(words, key=lambda word: word.left):
        if not ordered:
            ordered.append(word)
        elif word.left > (ordered[-1].left + ordered[-1].right) / 2:
            ordered.append(_spaced(ordered[-1].right, word, word.size, word.text[0] == " "))
        elif "___" in word.text or "___" in ordered[-1].text:  # Something was typed onto a blank.
            ordered.append(word._replace(text=" " + word.text.lstrip()))
        elif word.text.strip() == ordered[-1].text.strip():
            ordered[-1] = ordered[-1]._replace(style=word.style | BOLD * (word.left > ordered[-1].left + 0.01))
        else:
            return None
    return ordered


def _main_type(words: Sequence[_Run], is_rough: bool) -> tuple[float, float]:
    """The line's size and baseline. In small capitals, the size is that of the few large ones."""
    if is_rough:
        middle = len(words) // 2
        return sorted(word.size for word in words)[middle], sorted(word.baseline for word in words)[middle]
    amounts: dict[tuple[float, float], int] = defaultdict(int)
    for word in words:
        amounts[word.size, word.baseline] += len(word.text.lstrip(" "))
    least = sum(amounts.values()) / 9
    return max(amounts, key=lambda kind: (amounts[kind] > least and round(kind[0]), amounts[kind]))


def _spell(words: Sequence[_Run], size: float, baseline: float, is_rough: bool) -> tuple[str, list[Mark], list[int]]:
    """The text, its markers, and where each word ends in it."""

    def level(word: _Run) -> int:
        rise = (baseline - word.baseline) / size
        if is_rough:
            return rise > 0.25 and word.size < 0.85 * size and word.text.strip().isdigit()
        if word.size < 0.92 * size:
            return (rise > 0.15) - (rise < -0.08)
        return rise > 0.27 and word.text.strip().isdigit()

    text, marks = "", []
    ends: list[int] = []
    was_label = False
    for height, group in groupby(words, level):
        if not height:
            for word in group:
                space = " " * (was_label and word.text[0] not in " .,;:)]’”\"'—–")
                text += space + word.text if text else word.text.lstrip()
                ends.append(len(text))
                was_label = False
            continue
        texts = [word.text for word in group]
        script = "".join(texts)
        is_label = height > 0 and not script.startswith("   ")
        labels = scripts.note_labels(script, text) if is_label or not text else []
        if labels and not text:
            text = script.strip()
            marks.append(Mark("marker", 0, len(text), labels[0], 1))
        elif labels and not _is_numerator(words, len(ends) + len(texts)):
            for label in labels:
                marks.append(Mark("marker", len(text), len(text := text + scripts.marker(label)), label))
        else:
            text, labels = text + _script(script, text, height, _is_numerator(words, len(ends) + len(texts))), []
        was_label = bool(labels)
        ends += [len(text)] * len(texts)
    return text, marks, ends


def _is_numerator(words: Sequence[_Run], following: int) -> bool:
    """The raised `1` of a built fraction, before its stroke and a small `2`."""
    after = words[following : following + 2]
    is_small = bool(after) and after[-1].size < 1.1 * words[following - 1].size
    return is_small and re.match(r"[/⁄]\d", "".join(word.text for word in after)) is not None


def _script(script: str, before: str, height: int, is_numerator: bool) -> str:
    bare = script.lstrip(" ")
    space = script[: -len(bare)] if before else ""
    if is_numerator:
        return (space or " " * before[-1:].isalnum()) + bare
    if space or not before:  # Small words that merely sit off the line, as on a form.
        return space + bare
    return scripts.raised(bare, before) if height > 0 else scripts.lowered(bare, before)


def _mark_styles(words: Sequence[_Run], ends: Sequence[int], text: str, marks: list[Mark]) -> int:
    """Add the marks for struck words and an emphasised opening. Returns the style of the line as a whole."""
    styles = whole = 0
    for word in words:
        styles |= word.style
    if styles & STRUCK:
        marks += [Mark("removed", *span, "struck") for span in _stretches(words, ends, text, STRUCK)]
    for flag, name in _EMPHASES:
        if not styles & flag or not (stretches := list(_stretches(words, ends, text, flag))):
            continue
        start, end = stretches[0]
        opens = _LABELS.fullmatch(text, 0, start) is not None
        rest = text[end:] if opens else text[:start] + text[end:]
        is_most = sum(end - start for start, end in stretches) > 0.9 * len(text)
        if is_most or not any(map(str.isalpha, rest)):
            whole |= flag
        elif opens:
            marks.append(Mark("emphasis", start, end, name))
    return whole


def _stretches(words: Sequence[_Run], ends: Sequence[int], text: str, flag: int) -> Iterator[tuple[int, int]]:
    start = None
    for word, at in zip(words, [0, *ends], strict=False):
        if word.style & flag:
            start = len(text) - len(text[at:].lstrip(" ")) if start is None else start
        elif start is not None:
            if start < at:
                yield start, at
            start = None
    if start is not None and start < len(text):
        yield start, len(text)


def join_drop_caps(layer: Layer, pieces: Sequence[Piece]) -> None:
    """Move each large initial up to the first of the lines that are set round it."""
    for cap in [piece for piece in pieces if piece.size > 18 and _INITIAL.fullmatch(piece.text)]:
        beside = [
            piece
            for piece in pieces
            if DROP_CAP * piece.size < cap.size
            and -0.2 * cap.size < piece.left - cap.right < 1.5 * piece.size
            and -0.5 * piece.size < cap.baseline - piece.baseline < 0.75 * cap.size
        ]
        if not beside:
            continue
        top = min(beside, key=lambda piece: piece.baseline)
        following = top.text.split()[0].strip(",;:.").lower()
        is_word = cap.text[-1] in "AIO" and following in english() and cap.text[-1].lower() + following not in english()
        cap.right, cap.baseline, cap.size = top.left - 0.3 * top.size * is_word, top.baseline, top.size
        words = layer.words[cap.first : cap.stop]
        words["right"], words["baseline"], words["size"] = cap.right, cap.baseline, cap.size
        words["style"] = layer.words["style"][top.first]
        for piece in beside:
            piece.left = piece.left if piece is top else cap.left
