"""Line numbers and time stamps: a narrow column beside the text, which counts down the page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple

from lexchunk.readers.pdf.words import Layer, Piece

_TIME = r"(?:\d\d?:\d\d(?::\d\d)?(?: ?[AaPp]\.?[Mm]\.?)?)"
TIME = re.compile(_TIME)
_TIME_AT_EDGE = re.compile(rf"^{_TIME}(?= )|(?<= ){_TIME}$")
_NUMBER = re.compile(rf"(?:{_TIME} )?·* ?([1-9]\d{{0,2}})(?:·+| |$)|([A-H])$")
_NUMBER_STARTS = frozenset("0123456789·")
_RUNS_ON = re.compile(r"[a-z]|[QA][.:]?(?: |$)")
"""How numbered lines start, and numbered clauses, notes or entries don't."""
_SPOKEN = re.compile(r"Q[.:]?(?: |$)|(?:THE|M[RS]S?\.) [A-Z]+:")
_SURE_COUNT, _WHOLE_PAGE = 8, 20
_SURE_SPARSE_COUNT = 4
"""Enough where only every fifth line is numbered, or the margin is lettered."""
_MOST_MISSING = 4
_LONGEST_MANGLED = 4
"""OCR may read `11` as `ll`, and add the rule beside it: `11||`."""


class MarginNumber(NamedTuple):
    """A number that opens a piece."""

    piece: Piece
    left: float
    right: float
    value: int


class Tag(NamedTuple):
    """Something in the margin that belongs to the line at its height."""

    baseline: float
    text: str
    reason: str
    value: int = 0


@dataclass(slots=True, eq=False)
class NumberColumn:
    """Numbers that rise down a column."""

    numbers: list[MarginNumber]
    left: float
    right: float
    top: float
    bottom: float
    pitch: float
    """The distance from one line to the next; 0 if there is only one number."""
    is_sure: bool = False

    def lies_at(self, other: NumberColumn, is_rough: bool) -> bool:
        slack = 14 if is_rough else 1
        return self.left < other.right + slack and other.left < self.right + slack


def find_counts(layer: Layer, pieces: Sequence[Piece]) -> list[NumberColumn]:
    """The counts that have a clear strip of the page to themselves. Those that aren't sure need other pages' word."""
    openers = [piece for piece in pieces if piece.text[0] in _NUMBER_STARTS or len(piece.text) == 1]
    numbers = [_number(layer, piece, match) for piece in openers if (match := _NUMBER.match(piece.text))]
    columns: list[list[MarginNumber]] = []
    last = 0.0
    for number in sorted(numbers, key=lambda number: number.left + number.right):
        if not columns or number.left + number.right - last > number.piece.size:
            columns.append([])
        columns[-1].append(number)
        last = number.left + number.right
    counts = [count for column in columns for count in _counts(column) if _is_clear(count, pieces)]
    for count in counts:
        count.is_sure = _numbers_lines(count, layer, pieces)
    return counts


def _number(layer: Layer, piece: Piece, match: re.Match[str]) -> MarginNumber:
    value = int(match[1]) if match[1] else ord(match[2]) - ord("A") + 1
    if len(piece.text) <= 3 and " " not in piece.text:
        return MarginNumber(piece, piece.left, piece.right, value)
    return MarginNumber(piece, *layer.edges(piece, *match.span(1)), value)


def _counts(column: Sequence[MarginNumber]) -> Iterator[NumberColumn]:
    chains: list[list[MarginNumber]] = []
    for number in sorted(column, key=lambda number: number.piece.baseline):
        if chain := max((chain for chain in chains[-6:] if _continues(chain, number)), key=len, default=None):
            chain.append(number)
        else:
            chains.append([number])
    taken: list[tuple[float, float]] = []
    for chain in sorted(chains, key=len, reverse=True):
        top, bottom = chain[0].piece.baseline, chain[-1].piece.baseline
        if (len(chain) > 1 or chain[0].value in (1, 5)) and not any(top <= b and a <= bottom for a, b in taken):
            taken.append((top, bottom))
            edges = median_low(number.left for number in chain), median_low(number.right for number in chain)
            yield NumberColumn(chain, *edges, top, bottom, median(map(_pitch, chain, chain[1:])) if chain[1:] else 0)


def _pitch(above: MarginNumber, below: MarginNumber) -> float:
    return (below.piece.baseline - above.piece.baseline) / (below.value - above.value)


def _continues(chain: Sequence[MarginNumber], number: MarginNumber) -> bool:
    step = number.value - chain[-1].value
    if step <= 0 or number.piece.text[0].isalpha() != chain[0].piece.text[0].isalpha():
        return False
    pitch = _pitch(chain[-1], number)
    if step == 1:
        return pitch > 0.7 * number.piece.size
    if len(chain) > 1 and step > _MOST_MISSING and step != chain[1].value - chain[0].value:
        return abs(pitch / _pitch(chain[0], chain[-1]) - 1) < 0.1
    return 0.8 < pitch / number.piece.size < 3.6


def _is_clear(count: NumberColumn, pieces: Sequence[Piece]) -> bool:
    """No text runs through the column, as it does between the labels of paragraphs or notes."""
    own = {number.piece for number in count.numbers}
    reach = 0 if len(own) > 3 else 50
    middle, top, bottom = (count.left + count.right) / 2, count.top - reach, count.bottom + reach
    crossing = [piece for piece in pieces if piece.left < middle < piece.right and top < piece.baseline < bottom]
    long = sum(len(piece.text) > _LONGEST_MANGLED and piece not in own for piece in crossing)
    return long <= len(own) // 4


def _numbers_lines(count: NumberColumn, layer: Layer, pieces: Sequence[Piece]) -> bool:
    numbers = count.numbers
    if len(numbers) < _SURE_SPARSE_COUNT:
        return False
    even = sum(abs(_pitch(*pair) / count.pitch - 1) < 0.2 for pair in pairwise(numbers))
    middle = (count.left + count.right) / 2
    ruled = sum(rule.start < middle < rule.end and count.top < rule.at < count.bottom for rule in layer.level_rules)
    if even < 0.6 * (len(numbers) - 1) or ruled > max(2, len(numbers) / 3):
        return False
    size = numbers[0].piece.size
    if numbers[0].piece.text[0].isalpha():
        return count.pitch > 4 * size and count.bottom - count.top > layer.view.height / 2 and even == len(numbers) - 1
    is_sparse = all(number.value % 5 == 0 for number in numbers if number.value > 1)
    if count.pitch > (4.5 if layer.is_rough else 3.6) * size or (len(numbers) < _SURE_COUNT and not is_sparse):
        return False
    openings = _openings(count, pieces)
    running_on = sum(_RUNS_ON.match(opening) is not None for opening in openings)
    if len(numbers) >= _WHOLE_PAGE and sum(_SPOKEN.match(opening) is not None for opening in openings) > 1:
        return True  # Testimony may be typed in capitals.
    empty = openings.count("") if numbers[0].value <= 3 and numbers[-1].value >= _WHOLE_PAGE else 0
    return 5 * (running_on + empty) >= len(numbers)


def _openings(count: NumberColumn, pieces: Sequence[Piece]) -> list[str]:
    """How the text beside each number starts."""
    near = [piece for piece in pieces if len(piece.text) > 3 or piece.text[0] in "QA"]
    near = [piece for piece in near if piece.left > count.right and not TIME.fullmatch(piece.text)] or near
    by_height: dict[int, str] = {}
    for piece in sorted(near, key=lambda piece: -piece.left):
        height = round(piece.baseline / 4)
        by_height[height - 1] = by_height[height] = by_height[height + 1] = piece.text
    return [
        (number.piece.right > number.right + 1 and _NUMBER.sub("", number.piece.text, 1).lstrip("· "))
        or by_height.get(round(number.piece.baseline / 4), "")
        for number in count.numbers
    ]


def take_numbers(
    layer: Layer, pieces: Sequence[Piece], count: NumberColumn, floor: float
) -> tuple[list[Piece], list[Tag]]:
    """The pieces without the count's numbers, and the numbers. Under `floor`, another count starts."""
    numbers = {number.piece: number for number in count.numbers}
    if layer.is_rough and count.pitch:
        above = [piece for piece in pieces if piece.baseline < floor]
        numbers = {number.piece: number for number in _mangled(layer, above, count)} | numbers
    rest, tags = [], []
    for piece in pieces:
        if (number := numbers.get(piece)) is None:
            rest.append(piece)
            continue
        is_alone = piece.left >= number.left and piece.right <= number.right
        for part in [piece] if is_alone else layer.divide(piece, (number.left, number.right)):
            if not number.left <= (part.left + part.right) / 2 <= number.right:
                rest.append(part)
            elif count.numbers[0].piece.text[0].isalpha():
                tags.append(Tag(part.baseline, part.text, "margin"))
            else:
                tags.append(Tag(part.baseline, part.text, "line_number", number.value))
    copies = _copies(rest, count)
    tags += [Tag(piece.baseline, piece.text, "margin") for piece in copies]
    rest = [piece for piece in rest if piece not in copies] if copies else rest
    return rest, tags + (_unread(tags, count) if layer.is_rough else [])


def _copies(pieces: Sequence[Piece], count: NumberColumn) -> list[Piece]:
    """Two layers of stationery may each print the numbers, a little apart."""
    heights = {str(number.value): number.piece.baseline for number in count.numbers}
    near = (piece for piece in pieces if piece.text in heights and abs(piece.left - count.left) < 3 * piece.size)
    copies = [piece for piece in near if abs(piece.baseline - heights[piece.text]) < piece.size]
    return copies if len(copies) > max(3, len(heights) / 2) else []


def _unread(tags: Sequence[Tag], count: NumberColumn) -> list[Tag]:
    """A tag with no text for each number that OCR missed, if the others are evenly spaced."""
    first, last = count.numbers[0], count.numbers[-1]
    if not count.is_sure or not tags[0].value or first.value > 15 or 3 * len(tags) < last.value:
        return []
    pitch, read = _pitch(first, last), {tag.value for tag in tags}
    if any(abs(count.top + (n.value - first.value) * pitch - n.piece.baseline) > pitch / 3 for n in count.numbers):
        return []
    unread = (value for value in range(1, last.value) if value not in read)
    return [Tag(count.top + (value - first.value) * pitch, "", "line_number", value) for value in unread]


def _mangled(layer: Layer, pieces: Sequence[Piece], count: NumberColumn) -> Iterator[MarginNumber]:
    """Whatever else OCR found in the column, with the value that belongs at its height."""
    for piece in pieces:
        word = piece.text.partition(" ")[0]
        if piece.left < count.right and piece.right > count.left - 4 and len(word) <= _LONGEST_MANGLED:
            nearest = min(count.numbers, key=lambda number: abs(number.piece.baseline - piece.baseline))
            value = nearest.value + round((piece.baseline - nearest.piece.baseline) / count.pitch)
            if 1 <= value <= max(28, count.numbers[-1].value):
                yield MarginNumber(piece, *layer.edges(piece, 0, len(word)), value)


def take_time_stamps(layer: Layer, pieces: list[Piece], count: NumberColumn) -> tuple[list[Piece], list[Tag]]:
    """The times that stand to one side of all the numbered lines' text."""
    top, bottom = count.top - count.pitch / 2, count.bottom + count.pitch / 2
    timed = [piece for piece in pieces if ":" in piece.text and top < piece.baseline < bottom]
    parts = {piece: [piece] for piece in timed if TIME.fullmatch(piece.text)}
    attached = {piece: match for piece in timed if piece not in parts and (match := _TIME_AT_EDGE.search(piece.text))}
    if len(parts) + len(attached) > 3:
        parts |= {piece: layer.divide(piece, layer.edges(piece, *match.span())) for piece, match in attached.items()}
    if not parts:
        return pieces, []
    divided = [part for piece in pieces for part in parts.get(piece, [piece])]
    times = {part for found in parts.values() for part in found if TIME.fullmatch(part.text)}
    text = [piece for piece in divided if piece not in times and top < piece.baseline < bottom]
    left, right = min((piece.left for piece in text), default=0), max((piece.right for piece in text), default=0)
    stamps = {time for time in times if time.right < left or time.left > right - time.size}
    return [piece for piece in divided if piece not in stamps], [
        Tag(piece.baseline, piece.text, "time_stamp") for piece in divided if piece in stamps
    ]
