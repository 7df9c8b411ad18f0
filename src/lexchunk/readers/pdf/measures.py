"""How a whole document is set: its line spacing and its margins. Gaps and indents are measured against these."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median_low

from lexchunk.readers.pdf.gutters import Edges
from lexchunk.readers.pdf.layout import PageLayout
from lexchunk.readers.pdf.lines import CHARACTER, PdfLine

_SINGLE_SPACING = 1.2
_MOST_BLANK_LINES = 6
_BODY = (0.07, 0.92)
"""Between these shares of the page's height, a line is no stamp or footer, and may set the margin."""
_FEWEST_SMALL_LINES = 3
_SAME_ROUGH_SIZE = 0.13
"""OCR's estimates of one size differ by this much."""


def drop(above: PdfLine, line: PdfLine) -> float:
    """The distance between two lines, in multiples of the type size."""
    return (line.baseline - above.last_baseline) / (line.size if line.size > above.size else above.size)


def drops_of(layout: PageLayout) -> Counter[int]:
    """How many lines in mid-sentence lie at each distance under the one above, in tenths of the type size."""
    found = Counter[int]()
    for region in layout.regions:
        pairs = pairwise([line for line in region.lines if line.text])
        drops = [drop(above, line) for above, line in pairs if line.text[0].islower()]
        found.update([round(10 * far) for far in drops if far >= 0.9])
    return found


def usual_drop(tenths: Counter[int]) -> float:
    """The body's line spacing: the widest that is common, since notes and quotations are set closer."""
    total = tenths.total()
    common = [each / 10 for each in tenths if 4 * (tenths[each] + tenths[each - 1]) >= total > 2]
    return max(common, default=_SINGLE_SPACING)


def blank_lines(distance: float, usual: float) -> int:
    """Measured against the body's own spacing, so that spacing of one and a half always comes out the same."""
    between_body_lines = int(usual > 1.55)
    if distance < 0.82 * usual:
        return 0
    if distance <= 1.18 * usual:
        return between_body_lines
    return min(_MOST_BLANK_LINES, between_body_lines + 1 + int((distance - 1.18 * usual) / _SINGLE_SPACING))


def page_edges(layouts: Sequence[PageLayout]) -> list[Edges]:
    """The left and right of each page's text. A page that is all quotation has the margins of the pages like it."""
    own = [_edges(layout) for layout in layouts]
    kinds = [(round(layout.view.width), layout.view.page % 2) for layout in layouts]
    lefts = Counter((kind, round(left)) for kind, (left, _) in zip(kinds, own, strict=True))
    pages = Counter(kinds)
    usual = {kind: left for (kind, left), count in lefts.most_common()[::-1] if count > max(1, 0.4 * pages[kind])}
    rights = {
        kind: median_low(right for other, (_, right) in zip(kinds, own, strict=True) if other == kind) for kind in usual
    }
    return [
        (usual[kind], max(right, rights[kind]))
        if left > usual.get(kind, left) + 1 and not layout.is_rough
        else (left, right)
        for layout, kind, (left, right) in zip(layouts, kinds, own, strict=True)
    ]


def _edges(layout: PageLayout) -> Edges:
    top, bottom = (share * layout.view.height for share in _BODY)
    lines = [line for line in layout.lines() if not line.is_aside]
    body = [line for line in lines if top < line.baseline < bottom and len(line.text) > 3] or lines
    return min([line.left for line in body], default=0), max([line.right for line in body], default=0)


def character_width(lines: Sequence[PdfLine]) -> float:
    """The width that one space of indent stands for."""
    long = [(line.right - line.left) / len(line.text) for line in lines if len(line.text) > 30 and not line.columns]
    return max(1.0, median_low(long) if long else CHARACTER * max(line.size for line in lines))


def even_out_sizes(layouts: Iterable[PageLayout]) -> None:
    """Give the lines of scans the size of the body, or of the notes, wherever OCR's estimate is near it."""
    lines = [line for layout in layouts if layout.is_rough for region in layout.regions for line in region.lines]
    if sizes := [line.size for line in lines if len(line.text) > 30]:
        body = median_low(sizes)
        smaller = [size for size in sizes if size < (1 - _SAME_ROUGH_SIZE) * body]
        small = median_low(smaller) if len(smaller) >= _FEWEST_SMALL_LINES else body
        for above, line in pairwise([lines[0], *lines]):
            slack = _SAME_ROUGH_SIZE * (1 if len(line.text) > 30 else 2)
            size = small if len(line.text) > 30 and 2 * line.size < small + body else body
            # A line in mid-sentence is set as the one above it, which may be a note's.
            is_open = line.text[:1].islower() or (len(above.text) > 30 and above.text[-1].islower())
            if is_open and above.text and 0 < drop(above, line) < 1.5:
                size = above.size
            if line.text and abs(line.size / size - 1) < slack:
                line.size = size
