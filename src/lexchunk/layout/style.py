"""How a document is set: wrapped or not, how wide, how widely spaced."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from statistics import median_low
from typing import NamedTuple

from lexchunk.layout.lines import LONG_LINE, Sheet
from lexchunk.model.source import Look

_SAMPLE = 120
_NARROWEST, _USUAL_WIDTH = 25, 80


class Typesetting(NamedTuple):
    wrapped: bool
    """A paragraph takes several lines."""
    spacing: int
    """Blank lines between the lines of a paragraph."""
    width: int
    body_size: float = 0


UNWRAPPED = Typesetting(False, 0, _USUAL_WIDTH)


def measure_style(sheets: Sequence[Sheet], looks: Sequence[Look]) -> Typesetting:
    lines = list(chain.from_iterable(sheet.lines for sheet in sheets))
    step = max(1, len(lines) // _SAMPLE)
    pairs = list(zip(lines[::step], lines[1::step], strict=False))
    # A line that starts in lower case under a full one is surely in the same paragraph.
    continuing = [(a, line) for a, line in pairs if line.text[0].islower() and _NARROWEST < len(a.text) < LONG_LINE]
    lengths = [len(line.text) for line, _ in pairs]
    in_long_lines = sum([length for length in lengths if length >= LONG_LINE])
    gaps = Counter([line.gap for _, line in continuing])
    # Footnotes and quotations are single-spaced in any case, so the widest common spacing is the body's.
    spacing = max((gap for gap, count in gaps.items() if count >= 3 and 4 * count >= len(continuing)), default=0)
    continues_often = 10 * sum(count for gap, count in gaps.items() if gap <= spacing) > len(pairs)
    if not continues_often or 3 * in_long_lines >= sum(lengths):
        return Typesetting(bool(looks), 0, _USUAL_WIDTH, _body_size(looks))
    return Typesetting(True, spacing, median_low([above.right for above, _ in continuing]), _body_size(looks))


def _body_size(looks: Sequence[Look]) -> float:
    """The largest size that a fair share of the text is set in."""
    amounts: dict[float, int] = defaultdict(int)
    for look, following in pairwise(looks):
        amounts[look.size] += following.start - look.start
    total = sum(amounts.values())
    common = [size for size, amount in amounts.items() if 4 * amount >= total]
    return max(common) if common else max(amounts, key=amounts.__getitem__, default=0)
