"""Finds, by type and spacing, where a footnote that the last page left unfinished goes on."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from lexchunk.layout.lines import Line, is_rule
from lexchunk.layout.notes.labels import is_notice, is_unfinished
from lexchunk.text import prose

_SMALLER = 0.96
_SAME_SIZE = 0.3
_LOOSE = 1.45
"""A step from line to line of this many times the type's height is a paragraph's gap, or double spacing."""
_WIDER = 1.1
_FIRST_LINE_INDENT = 0.13
_SAME_MARGIN = 0.025


def is_smaller(size: float, than: float) -> bool:
    return size < _SMALLER * than


def step_between(above: Line, line: Line) -> float:
    """How far down the page one line is from another."""
    return line.look.box.bottom - above.look.box.bottom if line.look.box and above.look.box else 0


class Open(NamedTuple):
    """How the last column's notes ended."""

    last: Line
    promised: bool
    """In `(continued...)`."""
    ruled: bool
    """They had a rule above them, so a column without one has no notes."""
    is_smaller: bool
    """Than the body of their page: a syllabus is in the notes' size throughout."""
    step: float
    """From the line before the last to it; 0 if there is none."""


def run_on_start(body: Sequence[Line], first_note: Line | None, note: Open) -> int:
    """The index in `body` at which the note goes on, or the length of `body` if it doesn't."""
    stop, last = len(body), note.last
    is_open = note.promised or is_unfinished(last.text)
    if first_note and (first_note.look.ruled or (body and is_rule(body[-1].text))):
        return stop
    if (separator := _separator(body, last)) is not None:
        is_signature = not is_open and (_is_heading(body[separator:]) or _is_spaced_wider(body[separator:], note))
        return stop if is_signature and not is_notice(body[separator].text) else separator
    smaller, top = note.is_smaller, stop
    while top and (is_open or not note.ruled) and abs(body[top - 1].look.size - last.look.size) <= _SAME_SIZE:
        top -= 1
    if top == stop:
        return stop
    lines = [*body, first_note] if first_note else body
    start = _widest_gap(lines, top, last, smaller)
    if start >= stop or not start:
        return 0 if not start and smaller and is_open else stop
    if is_open:
        return start
    # A quotation may be set as the notes are, but it has a lead-in, and stands in from the margin.
    above = body[start - 1].text
    at_margin = min(map(_left, body[start:])) <= min(map(_left, body[:start])) + _SAME_MARGIN
    is_sure = smaller or not (prose.ends_closed(above) or prose.is_title(above))
    return start if at_margin and is_sure and not prose.ends_lead_in(above) and not _is_heading(body[start:]) else stop


def _separator(body: Sequence[Line], last: Line) -> int | None:
    """The line under a rule at the margin, or a notice, with no larger type below. A signature's rule is further in."""
    margin = min(map(_left, body), default=0)
    for index in reversed(range(1, len(body))):
        line = body[index]
        if is_notice(line.text) and index + 1 < len(body):
            return index
        if is_smaller(last.look.size, line.look.size - _SAME_SIZE) and not is_notice(line.text):
            break
        if (line.look.ruled or is_rule(body[index - 1].text)) and _left(line) <= margin + _FIRST_LINE_INDENT:
            return index
    return None


def _is_spaced_wider(lines: Sequence[Line], note: Open) -> bool:
    """The text under a caption's rule is double-spaced, where the notes were not."""
    steps = [step_between(above, line) for above, line in pairwise(lines)]
    return len(steps) > 1 and median_low(steps) > _LOOSE * note.step > 0


def _widest_gap(lines: Sequence[Line], top: int, last: Line, smaller: bool) -> int:
    """From the foot up to `top`, or to where the body's double spacing starts, the line with most space above it."""
    box = last.look.box
    loose = _LOOSE * (box.bottom - box.top) if box else 0
    steps = [0, *(step_between(above, line) for above, line in pairwise(lines)), 0]
    best, widest = (top, steps[top]) if smaller else (len(lines), 0.0)
    for index in reversed(range(max(1, top), len(lines))):
        above, step, below = steps[index - 1 : index + 2]
        stands_out = step > _WIDER * above or 0 < below <= loose
        if step > max(loose, _WIDER * widest) and stands_out:
            best, widest = index, step
            if lines[index].text[0].islower():
                break  # no paragraph starts so
        if min(step, above) > loose and not smaller and max(step, above) < _WIDER * min(step, above):
            break
    return best


def _left(line: Line) -> float:
    return line.look.box.left if line.look.box else 0


def _is_heading(lines: Sequence[Line]) -> bool:
    return lines[0].look.bold or lines[0].look.centred or prose.is_title(lines[0].text)
