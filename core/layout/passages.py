"""Groups lines into passages: what the layout shows as paragraphs, list items, headings and table rows.

A doubtful break is made, not withheld: stage 3 rejoins a sentence that it cut, but nothing later finds a missed one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from lexchunk.layout import prose
from lexchunk.layout.lines import LONG_LINE, Line
from lexchunk.layout.style import Style

_SECTION = r"(?:(?:Section|SECTION|ARTICLE|Article)\ +)"
# Some converters run a whole page into one line. Each match ends where a paragraph began.
_RUN_TOGETHER = re.compile(
    rf"""\ (?<=[.:;”")\]A-Zdr]\ )
    (?: (?<=[.:;”")\]]\ ) \ {{2,}} (?=[A-Z“"(\d•])                                # end.   Next
      | \ + (?= \([\w\ ]{{1,5}}\)\ \  | \d{{1,2}}\.\d{{1,2}}\.?\ +[A-Z] | [•●] )      # and  (b)   any
      | (?<=[a-z)"”\]]\.\ ) \ ? (?= {_SECTION}?\d{{1,2}}\.\d{{1,2}}\.?\ +[A-Z][a-z]+ (?:[\ ;,/&-]+\w+){{0,8}} \.\ +[A-Z(]
                                | \d{{1,2}}\.\ +[A-Z][A-Za-z]+ (?:[\ ;,/&-]+(?:[A-Z]\w+|of|and|to)){{0,6}} \.\ +[A-Z(\d]
                                | ARTICLE\ [\dIVX] )                              # end. 13.2 Assignment. Except
      | (?<=[A-Z]{{4}}\ ) \ {{2,}} (?=[A-Z][a-z]+\ [A-Za-z])                      # AGREEMENT   This
    )""",
    re.VERBOSE,
)
_LABEL_AT_END = re.compile(r" (\(\w{1,4}\))$")
_ROW_ENDINGS = frozenset("0123456789%)ivxm")
_ROW_END = re.compile(
    r"(?:\s{3}|\t|\. ?\. ?\. ?\.[. ]*)\s*[($€£]*\s*(?:\d[\d,.:/–-]*|[ivx]+|passim)(?:, ?\d+)*\s*[%)]?$"
)
_MONEY_CELL = re.compile(r"(?:\s{3}|\t)[$€£] ?\d[\d,.]*(?:\s{3}|\t)|\s{3}[\d,.]+%?\s{3,}[$\d][\d,.]*%?(?:\s{3}|$)")
_HEADING_LABEL = re.compile(r"(?:[IVX]{1,5}|[A-Z]|\d{1,2})\.(?:\s|$)|#{1,6} |(?:ARTICLE|SECTION|Section|§) ?[\dIVX]")
_LOWER_CASE_WORDS = re.compile(r"(?: [a-z]+\b.{0,40}?){4}")
_SHORT = 0.75


class Passage:
    __slots__ = ("kind", "lines")

    def __init__(self, lines: list[Line], kind: str = "text") -> None:
        self.lines = lines
        self.kind = kind

    @property
    def start(self) -> int:
        return self.lines[0].start

    @property
    def end(self) -> int:
        return self.lines[-1].end

    @property
    def head(self) -> str:
        """The first few lines, joined by single spaces."""
        lines = self.lines
        return lines[0].text[:400] if len(lines) == 1 else " ".join([line.text for line in lines[:4]])

    @property
    def is_prose(self) -> bool:
        head = self.head
        if self.kind != "text":
            return False
        if len(head) > 150 or _LOWER_CASE_WORDS.search(head):
            return True
        return head.count(" ") > 1 and (prose.ends_closed(head) or head[-1] == ":") and not prose.is_title(head)


def find_passages(pages: Iterable[Sequence[Line]], style: Style) -> list[Passage]:
    if not style.wrapped:
        lines = (line for page in pages for line in page)
        return [Passage([piece], "row" if is_row(piece.text) else "text") for line in lines for piece in _divide(line)]
    grouper = _Grouper(style)
    for page in pages:
        if page:
            grouper.read(page)
    return grouper.passages


def is_row(text: str) -> bool:
    """`Filing fee      $402`, `Remedies ..... 12`, or cells between bars or tabs."""
    if len(text) > 2 * LONG_LINE or not (text[-1] in _ROW_ENDINGS or "|" in text or "\t" in text or "$" in text):
        return False
    if " | " in text or "\t" in text:
        return text[0] == "|" or text.count(" | ") > 1 or text.count("\t") > 1 or bool(_ROW_END.search(text))
    if "   " not in text and "...." not in text and ". . . . ." not in text:
        return False
    # Justified prose has wide gaps too, but between its words as well as before a last number.
    found = _ROW_END.search(text, max(0, len(text) - 50)) or ("$" in text or "%" in text) and _MONEY_CELL.search(text)
    return bool(found) and not re.search(r"[a-z,]  +[a-z]|\w\.$|[a-z]\.? +\d+,$|\d,$", text)


def _divide(line: Line) -> Iterator[Line]:
    text = line.text
    if len(text) < LONG_LINE:
        yield line
        return
    edges = [0]
    for match in _RUN_TOGETHER.finditer(text):
        label = _LABEL_AT_END.search(text, max(edges[-1], match.start() - 8), match.start())
        edge = label.start(1) if label else match.end()
        if (label.start() if label else match.start()) - edges[-1] > 12:  # not between a label and its text
            edges.append(edge)
    for start, end in pairwise([*edges, len(text)]):
        piece = text[start:end].rstrip()
        yield Line(line.start + start, piece, 0 if start else line.indent, 1 if start else line.gap)


class _Grouper:
    def __init__(self, style: Style) -> None:
        self._style = style
        self.passages: list[Passage] = []
        self._margin = 0
        self._width = style.width

    def read(self, page: Sequence[Line]) -> None:
        """Indents and widths are measured page by page, since extractors scale each page on its own."""
        passages = self.passages
        last_margin, last_width = self._margin, self._width
        self._measure(page)
        full = _SHORT * self._width
        lines = passages[-1].lines if passages else []
        for index, line in enumerate(page):
            text = line.text
            if index:
                above = page[index - 1]
                # Most lines end here: lower case after a full line continues it, unless it is a list label.
                if (
                    text[0] >= "a"
                    and text[0] <= "z"
                    and text[1:2] not in ".)"
                    and above.indent + len(above.text) > full
                ):
                    if passages[-1].kind == "text":
                        lines.append(line)
                        continue
            row = is_row(text)
            below = page[index + 1] if index + 1 < len(page) else None
            if row or not lines or passages[-1].kind == "row":
                starts = True
            elif index:
                starts = self._starts_passage(lines, line, below)
            else:
                starts = self._starts_page_anew(lines, line, below, last_margin, last_width)
            if not starts:
                if not index:
                    line.gap = lines[-1].gap if len(lines) > 1 else self._style.spacing
                lines.append(line)
            elif len(text) < LONG_LINE or row:
                passages.append(Passage(lines := [line], "row" if row else "text"))
            else:
                passages += [Passage([piece]) for piece in _divide(line)]
                lines = passages[-1].lines

    def _measure(self, page: Sequence[Line]) -> None:
        indents = sorted([line.indent for line in page])
        self._margin = indents[len(page) // 8]
        ends = sorted([line.indent + len(line.text) for line in page])
        width = ends[len(page) * 2 // 3]
        self._width = max(width, int(0.8 * self._style.width)) if len(page) > 5 else self._style.width

    def _starts_passage(self, lines: Sequence[Line], line: Line, below: Line | None) -> bool:
        above, text = lines[-1], line.text
        spacing = self._style.spacing
        if spacing and len(lines) > 1 and not above.gap:
            spacing = 0  # a single-spaced quotation in a double-spaced opinion
        spaced = line.gap > spacing or (len(lines) > 2 and line.gap > above.gap > 0 and above.gap == lines[-2].gap)
        shift = line.indent - above.indent
        short = self._is_short(lines, line)
        if not spaced and not short and -2 < shift < 2 and (above.text[-1].isalpha() and above.text[-1].islower()):
            return self._style.size(line) != self._style.size(above) and text[0].isupper() and prose.is_title(text)
        closed = prose.ends_closed(above.text)
        labelled = prose.LIST_LABEL.match(text) or prose.PARAGRAPH_NUMBER.match(text) or _HEADING_LABEL.match(text)
        if not closed and not prose.ends_lead_in(above.text):
            if labelled and (prose.ends_list_item(above.text) or text[0] in prose.BULLETS or text[0] == "#"):
                return True
            if text[0].islower() and not labelled:
                return False
            opens = shift > 1 and below is not None and below.indent < line.indent - 1
            under_title = _is_title(lines) and (shift > 1 or (shift < -1 and bool(_HEADING_LABEL.match(lines[0].text))))
            return spaced or short or opens or under_title or (len(lines) <= 3 and shift != 0 and bool(labelled))
        if spaced or short:
            return labelled is not None or not text[0].islower() or not closed
        if (
            labelled
            and text[0].isupper()
            and len(text) < _SHORT * self._width
            and (len(text) < 6 or prose.is_title(text))
        ):
            return True
        if labelled and (shift or prose.PARAGRAPH_NUMBER.match(text) or not closed or _is_clause_label(text, lines)):
            return True
        if text[0].islower():
            return False
        if len(lines) == 1:
            if shift < -1 or (shift > 1 and (above.indent <= self._margin or prose.LIST_LABEL.match(above.text))):
                return (
                    shift > 1 and below is not None and below.indent < line.indent - 1
                )  # first-line or hanging indent
            return shift > 1 or (line.indent > self._margin + 1 and self._opens_paragraph(line, below))
        return abs(shift) > 1 or (
            not line.gap and above.gap > 0 and spacing > 0 and self._is_short([line], below or line)
        )

    def _opens_paragraph(self, line: Line, below: Line | None) -> bool:
        return below is None or below.indent < line.indent - 1

    def _is_short(self, lines: Sequence[Line], line: Line) -> bool:
        """The next word would easily have fitted."""
        above = lines[-1]
        width = self._width
        if len(lines) > 1:
            width = min(width, lines[-2].indent + len(lines[-2].text))
        elif above.indent > self._margin + 0.25 * width and len(above.text) < 0.5 * width:
            return True  # centred, or flush right
        elif above.indent > self._margin + 3 and abs(line.indent - above.indent) < 2:
            width -= above.indent - self._margin  # a quotation is indented on the right as well
        return above.indent + len(above.text) + line.text.find(" ", 0, 20) < 0.82 * width

    def _starts_page_anew(self, lines: Sequence[Line], line: Line, below: Line | None, margin: int, width: int) -> bool:
        """The page's first line starts a passage. The page before had that margin and width."""
        above, text = lines[-1], line.text
        labelled = prose.LIST_LABEL.match(text) or prose.PARAGRAPH_NUMBER.match(text) or _HEADING_LABEL.match(text)
        if text[0].islower() and not labelled:
            return False
        if len(lines) > 1:
            width = min(width, lines[-2].indent + len(lines[-2].text))
        short = above.indent + len(above.text) + text.find(" ", 0, 20) < 0.8 * width
        indented = line.indent > self._margin + 1
        if not prose.ends_closed(above.text) and not prose.ends_lead_in(above.text):
            centred = above.indent > margin + 0.25 * width
            return (
                short
                or centred
                or bool(labelled and prose.ends_list_item(above.text))
                or (indented and _is_title(lines))
            )
        in_quotation = len(lines) > 1 and above.indent > margin + 1
        if indented and in_quotation and not short and not labelled:
            return below is not None and abs(below.indent - line.indent) > 1
        stands_alone = below is not None and below.gap > self._style.spacing and prose.is_title(text)
        return short or indented or bool(labelled) or stands_alone


def _is_title(lines: Sequence[Line]) -> bool:
    return (
        len(lines) <= 3 and lines[-1].text[-1] not in ",-" and prose.is_title(" ".join([line.text for line in lines]))
    )


def _is_clause_label(text: str, lines: Sequence[Line]) -> bool:
    """A label at the margin starts a clause if the last passage had one too; otherwise it ends a wrapped citation."""
    return text[0] in prose.BULLETS + "#" or prose.LIST_LABEL.match(lines[0].text) is not None and text[0] != "("
