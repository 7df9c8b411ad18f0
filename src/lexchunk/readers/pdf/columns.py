"""Reading order: divides a page into regions, each of which is read from top to bottom."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter
from statistics import median_low

from lexchunk.model.source import shifted
from lexchunk.readers.pdf.grids import ruled_tables
from lexchunk.readers.pdf.gutters import LABEL, Band, Edges, Row, blocks_of, close_pitch, extent, find_bands, strips
from lexchunk.readers.pdf.lines import PdfLine, line_of
from lexchunk.readers.pdf.open_tables import open_table
from lexchunk.readers.pdf.parties import is_caption, is_role
from lexchunk.readers.pdf.tables import has_amounts, is_bold, is_contents
from lexchunk.readers.pdf.words import Layer, Piece, baseline_of, rows_of, text_of
from lexchunk.text import prose

_DEEPEST = 12
_SAME_WIDTH = 0.8
_SHORT_COLUMN = 7
_NARROWEST_SIDE = 0.2
_FEWEST_ROW_RULES, _DOUBLE_RULE = 3, 8
_FIELD = re.compile(r"\w[\w ]{1,12}:")


@dataclass(slots=True, eq=False)
class Region:
    lines: list[PdfLine]
    edges: Edges | None = None
    """The left and right of a column; None for the page's whole width."""


def read_regions(layer: Layer, pieces: list[Piece], edges: Edges | None, open_columns: Sequence[float]) -> list[Region]:
    """`open_columns` are those of a table that ended the page before."""
    pieces, tables = ruled_tables(layer, pieces, open_columns)
    regions: list[Region] = []
    for region in _RegionReader(layer, tables, open_columns).regions(rows_of([*pieces, *tables]), edges, 0):
        if regions and regions[-1].edges is region.edges:
            regions[-1].lines += region.lines
        elif region.lines:
            regions.append(region)
    return regions


@dataclass(slots=True)
class _RegionReader:
    layer: Layer
    tables: dict[Piece, list[PdfLine]]
    """Each ruled table has been replaced by one piece."""
    open_columns: Sequence[float]

    def regions(self, rows: Sequence[Row], edges: Edges | None, depth: int) -> Iterator[Region]:
        bands = list(find_bands(rows, self.layer.view.height)) if depth < _DEEPEST and len(rows) > 1 else []
        columns = [band for band in bands if 2 * len(band.rows) > len(bands[0].rows) and self._is_prose(band)]
        for band in columns or bands:
            if found := self._read_band(band, bool(columns), edges, depth + 1):
                first, stop, regions = found
                yield from self.regions(rows[: band.first + first], edges, depth + 1)
                yield from regions
                yield from self.regions(rows[band.first + stop :], edges, depth + 1)
                return
        yield Region(self._lines(rows), edges)

    def _read_band(
        self, band: Band, is_columns: bool, edges: Edges | None, depth: int
    ) -> tuple[int, int, list[Region]] | None:
        """Which of the band's rows are not to be read straight across, and how they are read."""
        left, right = band.left, band.right
        if all(len(row) == 1 and LABEL.fullmatch(row[0].text) for row in left):
            return None
        if _are_paragraph_numbers(band):
            lines = [line for row in band.rows for line in self._numbered(row, right)]
            return 0, len(band.rows), [Region(lines, edges)]
        if not (is_columns or self._is_prose(band)):
            if is_contents(band.rows) or _parts_names_from_roles(band):
                return None
            if not (_are_facing_blocks(band) or (not self.layer.is_rough and _are_headed_blocks(band))):
                has_ruled = any(piece in self.tables for row in band.rows for piece in row)
                if not has_ruled and (table := open_table(self.layer, band, self.open_columns)):
                    return table.first, table.stop, [Region(table.lines, edges)]
                if notes := _marginal_notes(band):
                    return 0, len(band.rows), [Region(self._with_notes(notes, right if notes is left else left), edges)]
                top = _first_pair(band)
                are_apart = self._is_parted_by_rule(band) or _are_separate_blocks(band)
                if not (are_apart or (top is not band and _are_separate_blocks(top))):
                    return None
            band = _first_pair(band)
        sides = band.left, band.right
        return 0, len(band.rows), [found for side in sides for found in self.regions(side, extent(side), depth)]

    def _is_prose(self, band: Band) -> bool:
        """Sentences side by side are cells if several rules cross the gutter among them."""
        top, bottom = baseline_of(band.rows[0]), baseline_of(band.rows[-1])
        left, right = band.left[0][0].left, band.right[0][0].left
        across = [r for r in self.layer.level_rules if top < r.at < bottom and r.start <= left and r.end > right + 1]
        return len({round(rule.at / _DOUBLE_RULE) for rule in across}) < _FEWEST_ROW_RULES and _are_prose_columns(band)

    def _is_parted_by_rule(self, band: Band) -> bool:
        """A rule runs down the gutter, as between the sides of a caption, with several lines on each side."""
        if not self.layer.upright_rules or min(len(band.left), len(band.right)) < 3:
            return False
        left, right, middle = extent(band.left)[1], extent(band.right)[0], baseline_of(band.rows[len(band.rows) // 2])
        rules = [rule for rule in self.layer.upright_rules if left < rule.at < right and rule.start < middle < rule.end]
        return bool(rules) and min(_width(band.left), _width(band.right)) > _NARROWEST_SIDE * self.layer.view.width

    def _lines(self, rows: Sequence[Row]) -> list[PdfLine]:
        if not self.tables:
            return [line_of(self.layer, row) for row in rows]
        lines = []
        for row in rows:
            if text := [piece for piece in row if piece not in self.tables]:
                lines.append(line_of(self.layer, text))
            lines += [line for piece in row for line in self.tables.get(piece, ())]
        return lines

    def _numbered(self, row: Row, numbers: Sequence[Row]) -> list[PdfLine]:
        """The line, with the paragraph number that stands in the right margin moved to its start."""
        if len(row) == 1 or row[-1:] not in numbers:
            return self._lines([row])
        line, label = line_of(self.layer, row[:-1]), row[-1].text + "  "
        line.text, line.marks, line.stands_apart = label + line.text, shifted(line.marks, len(label)), True
        return [line]

    def _with_notes(self, notes: Sequence[Row], text: Sequence[Row]) -> list[PdfLine]:
        """The text, with each marginal note before the paragraph that it stands beside."""
        lines = self._lines(text)
        starts = [0, *(n for n, (above, line) in enumerate(pairwise(lines), 1) if _ends_paragraph(above, line))]
        for block in reversed(blocks_of(notes, min(close_pitch(notes), 1.4 * notes[0][0].size))):
            note = self._lines(block)
            index = max((n for n in starts if lines[n].baseline < note[0].baseline + note[0].size), default=0)
            if lines[index].text[0].islower() and abs(lines[index].baseline - note[0].baseline) > note[0].size:
                index = starts[1] if index == 0 and starts[1:] else len(lines)  # The paragraph began further up.
            for line in note:
                line.is_aside = True
            for line in (note[0], *lines[index : index + 1]):
                line.stands_apart = True
            lines[index:index] = note
        return lines


def _ends_paragraph(above: PdfLine, line: PdfLine) -> bool:
    if line.text[0].islower():
        return False
    is_short = above.right < line.right - 2 * line.size or abs(line.left - above.left) > line.size
    return not above.text[-1].islower() or is_short or line.baseline - above.baseline > 1.6 * line.size


def _is_prose(rows: Sequence[Row]) -> bool:
    """Most lines have several words, and some start in the middle of a sentence."""
    running_on = [letter for row in rows if (letter := row[0].text[0]).isalpha() and not letter.isupper()]
    if 6 * len(running_on) < len(rows):
        return False
    full = [text for text in map(text_of, rows) if len(text) > 17 and (text.count(" ") > 1 or not text.isascii())]
    return 2 * len(full) > len(rows)


def _width(rows: Sequence[Row]) -> float:
    left, right = extent(rows)
    return right - left


def _column_width(rows: Sequence[Row]) -> float:
    """The side's width, or if it is several long columns, that of the widest."""
    widths = [right - left for left, right in strips(piece for row in rows for piece in row)]
    return max(widths) if len(rows) > 12 and sorted([0, *widths])[-2] > _SAME_WIDTH * max(widths) else _width(rows)


def _are_drawn_apart(band: Band) -> bool:
    """One side was drawn before the other, give or take a heading or the notes."""
    order = sorted((row[0].first, side is band.left) for side in (band.left, band.right) for row in side)
    changes = sum(before[1] != after[1] for before, after in pairwise(order))
    return changes <= 1 + 2 * (min(len(band.left), len(band.right)) // 12)


def _ends_in_labels(rows: Sequence[Row]) -> bool:
    """The gutter is only the space after the labels that hang in the next column."""
    left, right = extent(rows)
    last = [row[-1] for row in rows]
    labels = [piece for piece in last if piece.left > max(left, right - 4 * piece.size) and LABEL.fullmatch(piece.text)]
    edge = min((label.left for label in labels), default=right)
    return 2 * sum(piece.right > edge for piece in last if piece not in labels) < len(labels)


def _are_short_columns(band: Band) -> bool:
    """A few lines above a figure. They are as wide as one another, and each was drawn in one go."""
    widths = [right - left for left, right in strips(piece for row in band.rows for piece in row)]
    is_even = len(widths) > 1 and min(widths) > _SAME_WIDTH * max(widths)
    return is_even and _is_prose(band.left) and _is_prose(band.right) and _are_drawn_apart(band)


def _first_pair(band: Band) -> Band:
    """Only the top two blocks, where blocks stand pair above pair, as in a list of counsel."""
    if not (stop := _drawn_pair_stop(band) or _headed_pair_stop(band)):
        return band
    top = {piece for row in band.rows[:stop] for piece in row}
    left, right = ([row for row in side if row[0] in top] for side in (band.left, band.right))
    return Band(band.first, band.first + stop, band.rows[:stop], left, right, band.width) if left and right else band


def _drawn_pair_stop(band: Band) -> int:
    """How many rows the first two blocks that were drawn take, if the others are all below them; or else 0."""
    on_left = {piece for row in band.left for piece in row}
    drawn = sorted((piece.first, piece in on_left, index) for index, row in enumerate(band.rows) for piece in row)
    blocks = [{index for *_, index in block} for _, block in groupby(drawn, itemgetter(1))]
    if len(blocks) < 4 or min(map(len, blocks[:2])) < 2 or not drawn[0][1]:
        return 0
    stop = max(blocks[0] | blocks[1]) + 1
    return stop if stop <= min(map(min, blocks[2:])) else 0


def _headed_pair_stop(band: Band) -> int:
    """The row under a gap from which both sides start again in bold; or else 0."""
    for index, (above, row) in enumerate(pairwise(band.rows), 1):
        if is_bold(row) and not is_bold(above) and (height := baseline_of(row)) - baseline_of(above) > 2 * row[0].size:
            sides = [[own for own in side if baseline_of(own) > height - 1] for side in (band.left, band.right)]
            if all(side and is_bold(side[0]) for side in sides) and len(sides[1]) < len(band.right):
                return index
    return 0


def _are_prose_columns(band: Band) -> bool:
    fewer, more = sorted((band.left, band.right), key=len)
    if len(fewer) > 1 and len(more) <= _SHORT_COLUMN and _are_short_columns(band):
        return True
    if len(more) < 3 or not _is_prose(more) or _ends_in_labels(band.left):
        return False
    narrow, wide = sorted((_column_width(fewer), _column_width(more)))
    if len(fewer) < 3:  # The last few words of a text in columns.
        is_level = abs(baseline_of(fewer[0]) - baseline_of(more[0])) < fewer[0][0].size
        is_tail = fewer is band.right and is_level and len(more) > 9 and len(text_of(fewer[0])) > 9
        return is_tail and _are_drawn_apart(band)
    if not _is_prose(fewer):
        return narrow > _SAME_WIDTH * wide and len(more) > 9 and _are_drawn_apart(band)
    if narrow > _SAME_WIDTH * wide:
        return len(fewer) + len(more) > 7
    # Cells and marginal notes start level with a sentence on the other side, and leave holes between them.
    blocks = blocks_of(fewer, close_pitch(more))
    openings = [baseline_of(row) for row in more if not row[0].text[0].islower() or row[0].text.startswith("mean")]
    level = sum(any(abs(baseline_of(block[0]) - at) < 3 for at in openings) for block in blocks[1:])
    if _are_drawn_apart(band):
        return narrow > 0.4 * wide and len(fewer) > 5
    return narrow > 0.28 * wide and len(fewer) > 7 and 2 * level < max(2, len(blocks) - 1)


def _are_paragraph_numbers(band: Band) -> bool:
    """Numbers in the right margin that count by one, each beside the first line of a paragraph."""
    rows = [row for row in band.rows if len(row) > 1 and row[-1:] in band.right]
    are_few = 4 * len(band.right) <= len(band.left) and len(band.right) <= len(rows)
    if not are_few or not all(row[-1].text.isdecimal() for row in rows):
        return False
    if any(int(after[-1].text) != int(before[-1].text) + 1 for before, after in pairwise(rows)):
        return False
    edge = extent(band.left)[1]
    are_full = all(row[-2].right > edge - 2 * row[0].size and "..." not in row[-2].text for row in rows)
    open_paragraphs = not any(row[0].text[0].islower() for row in rows)
    return are_full and open_paragraphs and _is_prose(band.left) and len(band.left) > 7


def _parts_names_from_roles(band: Band) -> bool:
    """The gutter lies inside a caption's list of parties, between a name and its `Respondent`."""
    return is_caption([text_of(row) for row in band.left]) and any(is_role(row[0].text) for row in band.right)


def _are_facing_blocks(band: Band) -> bool:
    """A caption's parties and its docket number, or two signature blocks that both have `By:` and `Name:`."""
    if is_caption([text_of(row) for row in band.left]):
        return True
    fields = [{match[0] for row in side if (match := _FIELD.match(row[0].text))} for side in (band.left, band.right)]
    return len(fields[0] & fields[1]) > 1


def _are_headed_blocks(band: Band) -> bool:
    """Two addresses under names in bold look like a table, but a table is drawn row by row."""
    if min(len(band.left), len(band.right)) < 3 or not (is_bold(band.left[0]) and is_bold(band.right[0])):
        return False
    are_words = all(len(row) == 1 and not has_amounts([row[0].text]) for row in (*band.left, *band.right))
    return are_words and _are_drawn_apart(band)


def _marginal_notes(band: Band) -> list[Row] | None:
    """The side that is a few narrow blocks beside running text."""
    notes, text = sorted((band.left, band.right), key=_width)
    if _width(notes) > 0.45 * _width(text) or len(text) < 2 or not _is_prose(text):
        return None
    if not all(any(map(str.isalpha, text_of(row))) or len(row[0].text) > 3 for row in notes):
        return None
    is_smaller = median_low(row[0].size for row in notes) < 0.93 * median_low(row[0].size for row in text)
    wraps = any(len(block) > 1 for block in blocks_of(notes, min(close_pitch(text), 1.3 * notes[0][0].size)))
    is_sparse = is_smaller or len(notes) < len(text)
    are_speakers = all(row[-1].text.endswith(":") or LABEL.fullmatch(row[0].text) for row in notes)
    return notes if (is_smaller or wraps) and is_sparse and not are_speakers else None


def _are_separate_blocks(band: Band) -> bool:
    """Addresses side by side, or the columns of an index."""
    left, right = band.left, band.right
    if min(len(left), len(right)) < 2 or band.width < 1:
        return False
    if 2 * sum(row[-1].text.endswith(":") or bool(LABEL.fullmatch(text_of(row))) for row in left) >= len(left):
        return False
    if baseline_of(left[-1]) < baseline_of(right[0]) or baseline_of(right[-1]) < baseline_of(left[0]):
        return False
    if _are_drawn_apart(band):
        return True
    closed = sum(prose.ends_closed(row[-1].text) for row in right)
    narrow, wide = sorted((_width(left), _width(right)))
    return min(len(left), len(right)) > 2 and band.width > 2 and narrow > 0.6 * wide > 60 and 2 * closed < len(right)
