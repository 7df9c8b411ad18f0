"""Groups wrapped lines into passages, by indent, spacing and how each line ends.

A doubtful break is made, not withheld: stage 3 rejoins a sentence that it cut, but nothing later finds a missed one.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from operator import attrgetter

from lexchunk.layout.labels import Label, read_label
from lexchunk.layout.lines import LONG_LINE, PLAIN, Line
from lexchunk.layout.paragraphs.clauses import follow_clauses
from lexchunk.layout.paragraphs.single_lines import ROW_ENDINGS, divide, is_row
from lexchunk.layout.passage import Passage
from lexchunk.layout.style import Style
from lexchunk.sentences.splitter import splitter_for
from lexchunk.text import prose

_LABEL = re.compile(
    rf"""{prose.LIST_LABEL.pattern} | (?-x:{prose.PARAGRAPH_NUMBER.pattern})
    | (?: (?!U\.\ S\.) (?:[IVX]{{1,5}}|[A-Z]|\d{{1,2}}) \. (?:\s|$) | [a-z]$ | \#{{1,6}}\x20
          | (?:ARTICLE|SECTION|Section|§) \ ?[\dIVX] )""",
    re.VERBOSE,
)
_CODE_AT_END = re.compile(r"\d +(?:[A-Z]\. ?){3,4}$")
_INITIALS_OR_PAGES = re.compile(r"[A-Z]\.|\d|\(\d{4}")
_MOST_HEADING_LINES = 8
_LOWER = frozenset("abcdefghijklmnopqrstuvwxyz")
_MID_SENTENCE = _LOWER | {",", "-", "\xad"}
_FULL = 0.75
"""A line that reaches this share of the width was ended by the margin."""
_DEEPEST_HANG = 20
_INDENT, _RIGHT = attrgetter("indent"), attrgetter("right")


def find_passages(pages: Iterable[Sequence[Line]], style: Style, rows: Container[int] = ()) -> list[Passage]:
    """`rows` holds the starts of the lines that the reader knows to be rows of a table."""
    if not style.wrapped:
        return follow_clauses([passage for page in pages for line in page for passage in divide(line)])
    grouper = _Grouper(style, rows)
    for page in pages:
        if page:
            grouper.read(page)
    return grouper.passages


class _Grouper:
    def __init__(self, style: Style, rows: Container[int]) -> None:
        self._style, self._rows = style, rows
        self.passages: list[Passage] = []
        self._margin = self._number = 0
        self._punctuation: str | None = None
        """That of the last numbered paragraph, whose number is `_number`."""
        self._width = style.width

    def read(self, page: Sequence[Line]) -> None:
        """Indents and widths are measured page by page, since extractors scale each page on its own."""
        passages, spacing, count = self.passages, self._style.spacing, len(page)
        last_margin, last_width = self._margin, self._width
        self._margin = sorted(map(_INDENT, page))[count // 8]
        width = sorted(map(_RIGHT, page))[count * 2 // 3] if count > 5 else self._style.width
        self._width = max(width, int(0.8 * self._style.width))
        full, fuller = _FULL * self._width, 0.82 * self._width
        lines = passages[-1].lines if passages and passages[-1].kind == "text" else None
        above, index, is_typed = None, 0, page[0].look is not PLAIN
        for line in page:
            text, index = line.text, index + 1
            if is_typed and "\t" in text and line.start in self._rows:
                passages.append(Passage([line], "row"))
                lines, above = None, line
                continue
            # Nearly all lines end here: under a full line, in mid-sentence or set just like it, and with no label.
            if lines and above and above.right > full and not (is_typed and _type_of(line) != _type_of(above)):
                if text[0] in _LOWER:
                    goes_on = text[1:2] not in ".)"
                elif line.indent == above.indent and line.gap <= above.gap and above.right > fuller:
                    goes_on = text[-1] not in ROW_ENDINGS and len(lines) > 1 and _is_plain_continuation(above, text)
                else:
                    goes_on = False
                if goes_on:
                    lines.append(line)
                    above = line
                    continue
            below = page[index] if index < count else None
            if not lines or (is_row(text) and not (above and self._is_amid_prose(above, below))):
                starts = True
            elif (verdict := self._by_label_or_type(lines, line, is_typed, above is None)) is not None:
                starts = verdict
            elif above:
                starts = self._starts_passage(lines, line, below)
            elif not (starts := self._starts_page_anew(lines, line, below, last_margin, last_width)):
                line.gap = lines[-1].gap if len(lines) > 1 else spacing
            if starts:
                if (
                    (text[0].isdigit() or text[0] in "[¶{")
                    and (found := read_label(text))
                    and found[0].name.isdecimal()
                ):
                    self._number, self._punctuation = int(found[0].name), found[0].punctuation
                passages += divide(line)
                lines = passages[-1].lines if passages[-1].kind == "text" else None
            elif lines:
                lines.append(line)
            above = line

    def _by_label_or_type(self, lines: Sequence[Line], line: Line, is_typed: bool, starts_page: bool) -> bool | None:
        """Whether the line starts a passage, if its label or its type settles that."""
        above, text = lines[-1], line.text
        found = read_label(text)
        if found and (self._counts_on(text, *found) or _opens_provision(above.text, text, *found)):
            return True
        is_short = len(text) < _FULL * self._width
        if is_short and len(text) > 5 and text.isupper() and text[-1] not in ".,;)" and not above.text.isupper():
            return (
                True
                if prose.ends_closed(above.text) and not splitter_for(()).ends_in_abbreviation(above.text)
                else None
            )
        if not is_typed:
            return None
        is_close, closed = line.gap <= self._style.spacing and not starts_page, prose.ends_closed(above.text)
        is_full = above.right > _FULL * self._width
        if _type_of(line) != _type_of(above):
            if text[0].islower() and not found:
                return None
            goes_on = is_full and (is_close or starts_page) and not closed and not found
            return None if goes_on and (line.look.bold or _is_open(above.text) or not above.look.bold) else True
        if (
            (line.look.bold or line.look.underlined)
            and is_close
            and not closed
            and not found
            and len(lines) < _MOST_HEADING_LINES
        ):
            is_wrapped = _is_open(above.text) or len(above.text) > 0.5 * self._width
            if is_wrapped and text.isupper() == above.text.isupper():
                return False  # a heading that wraps, however its lines are indented
        return None

    def _counts_on(self, text: str, label: Label, start: int) -> bool:
        """The number is the next paragraph's, so it starts one however the line above ends."""
        is_next = label.name == str(self._number + 1) and not label.word and not label.is_bare
        return is_next and self._punctuation == label.punctuation != "()" and (text[start:] + "A")[0].isupper()

    def _is_amid_prose(self, above: Line, below: Line | None) -> bool:
        """A justified line may end in a gap and a number, as a row does. But a table has more rows than one."""
        is_open = above.right > _FULL * self._width and not prose.ends_lead_in(above.text)
        is_open = is_open and not prose.ends_closed(above.text) and not prose.is_title(above.text)
        return is_open and below is not None and not is_row(below.text)

    def _starts_passage(self, lines: Sequence[Line], line: Line, below: Line | None) -> bool:
        above, text = lines[-1], line.text
        if text[0].isdigit() and _CODE_AT_END.search(above.text[-20:]):
            return False  # `18 U.S.C.` above `922(g)`, which a lost section sign left indented
        shift = line.indent - above.indent
        closed = prose.ends_closed(above.text)
        if closed and shift > 1 and len(lines) > 1 and not text[0].islower():
            return True
        if len(lines) == 1 and -2 < shift < 2 and text[0].isupper() and _outdents(below, line):
            return True  # two first lines in a row
        if not closed and text.isupper() and self._wraps_in_capitals(lines, line):
            return False
        if not closed and shift > 1 and len(lines) == 1 and self._hangs_under_title(above, line):
            return False
        if len(lines) == 2 and text[0].isupper() and self._hangs_under_title(lines[0], above):
            return line.gap > 0 or abs(shift) > 1 or not prose.is_title(text)
        # A quotation in a double-spaced opinion is single-spaced, and there one blank line is a break.
        spacing = self._style.spacing if len(lines) == 1 or above.gap else 0
        spaced = line.gap > spacing or (len(lines) > 2 and line.gap > above.gap > 0 and above.gap == lines[-2].gap)
        apart = spaced or self._is_short(lines, line)
        if not apart and -2 < shift < 2 and above.text[-1] in _LOWER:
            return self._style.size(line) != self._style.size(above) and text[0].isupper() and prose.is_title(text)
        label = _LABEL.match(text)
        if not closed and not prose.ends_lead_in(above.text):
            if label and (prose.ends_list_item(above.text) or text[0] in prose.BULLETS or text[0] == "#"):
                return True
            return (label is not None or not text[0].islower()) and (
                apart or _leaves_open_line(lines, line, below, label)
            )
        if apart:
            return label is not None or not text[0].islower() or not closed
        if label and (shift or not closed or self._labels_a_passage(text, lines)):
            return True
        return not text[0].islower() and self._indent_opens_passage(lines, line, below, spacing)

    def _wraps_in_capitals(self, lines: Sequence[Line], line: Line) -> bool:
        """The lines of a long centred heading each have an indent of their own."""
        above = lines[-1]
        is_long = above.text.isupper() and len(above.text) > 0.55 * self._width
        return is_long and len(lines) < 3 and not line.gap and not _LABEL.match(line.text)

    def _hangs_under_title(self, above: Line, line: Line) -> bool:
        """The second line of a numbered heading starts under the first word of its title."""
        label = _LABEL.match(above.text) if above.right > _FULL * self._width and not line.gap else None
        title = above.text[label.end() :].lstrip() if label else ""
        hang = len(above.text) - len(title)
        if not title or hang > _DEEPEST_HANG or abs(above.indent + hang - line.indent) > 2:
            return False
        return not _LABEL.match(line.text) and prose.is_title(f"{title} {line.text}")

    def _labels_a_passage(self, text: str, lines: Sequence[Line]) -> bool:
        """A label at the margin may also be the end of a wrapped citation, unless it heads a title or a series."""
        if text[0] in prose.BULLETS or text[0] == "#" or prose.PARAGRAPH_NUMBER.match(text):
            return True
        if text[0].isupper() and len(text) < _FULL * self._width and (len(text) < 6 or prose.is_title(text)):
            return True
        return text[0] != "(" and prose.LIST_LABEL.match(lines[0].text) is not None

    def _indent_opens_passage(self, lines: Sequence[Line], line: Line, below: Line | None, spacing: int) -> bool:
        """After a full line that ends a sentence, only a change of indent or spacing starts a passage."""
        above = lines[-1]
        shift = line.indent - above.indent
        if len(lines) > 1:
            tightens = not line.gap and above.gap > 0 and spacing > 0
            return abs(shift) > 1 or (tightens and self._is_short([line], below or line))
        hangs = shift > 1 and (above.indent <= self._margin or prose.LIST_LABEL.match(above.text) is not None)
        if shift < -1 or hangs:  # the second line, under a first-line or hanging indent
            return hangs and _outdents(below, line)
        return shift > 1 or (line.indent > self._margin + 1 and (below is None or _outdents(below, line)))

    def _is_short(self, lines: Sequence[Line], line: Line) -> bool:
        """The next word would easily have fitted."""
        above, width = lines[-1], self._width
        if len(lines) > 1:
            width = min(width, lines[-2].right)
        elif above.indent > self._margin + 0.25 * width and len(above.text) < 0.5 * width:
            return True  # centred, or flush right
        elif above.indent > self._margin + 3 and abs(line.indent - above.indent) < 2:
            width -= above.indent - self._margin  # a quotation is indented on the right as well
        return above.right + line.text.find(" ", 0, 20) < 0.82 * width

    def _starts_page_anew(self, lines: Sequence[Line], line: Line, below: Line | None, margin: int, width: int) -> bool:
        """The page's first line starts a passage. The page before had that margin and width."""
        above, text = lines[-1], line.text
        labelled = _LABEL.match(text) is not None
        if text[0].islower() and not labelled:
            return False
        if len(lines) > 1:
            width = min(width, lines[-2].right)
        short = above.right + text.find(" ", 0, 20) < 0.8 * width
        indented = line.indent > self._margin + 1
        if not prose.ends_closed(above.text) and not prose.ends_lead_in(above.text):
            centred = above.indent > margin + 0.25 * width
            next_item = labelled and prose.ends_list_item(above.text)
            return short or centred or next_item or (indented and _is_title(lines))
        in_quotation = len(lines) > 1 and above.indent > margin + 1
        if indented and in_quotation and not short and not labelled:
            return below is not None and abs(below.indent - line.indent) > 1
        if short or indented or labelled:
            return True
        return below is not None and below.gap > self._style.spacing and prose.is_title(text)


def _type_of(line: Line) -> tuple[int, bool, bool]:
    """Italics are left out, since a case's name can fill a line."""
    look = line.look
    return round(look.size), look.bold, look.underlined


def _is_open(text: str) -> bool:
    return text[-1] in ",-" or prose.last_word(text).lower() in prose.MINOR_WORDS


def _opens_provision(above: str, text: str, label: Label, start: int) -> bool:
    """A label starts a passage after a sentence, a lead-in or an item, unless it reads as part of a citation."""
    rest = text[start : start + 8]
    if label.word:
        is_heading = text.isupper() or (rest[:1].isupper() and (label.printed[-1] in ".:" or prose.is_title(text)))
        return is_heading and (text.isupper() != above.isupper() or prose.ends_closed(above) or above[-1] == ":")
    if label.is_bare or _INITIALS_OR_PAGES.match(rest):
        return False
    if prose.ends_list_item(above) or prose.ends_lead_in(above):
        return True
    is_sentence = rest[:1].isupper() or rest[:1] in '(“‘"'
    return is_sentence and prose.ends_closed(above) and not splitter_for(()).ends_in_abbreviation(above[-30:])


def _is_plain_continuation(above: Line, text: str) -> bool:
    if text[0].isupper() and text[1:2] in _LOWER:
        return len(text) < LONG_LINE and not text.startswith(("Sec", "Art"))
    return (
        len(text) < LONG_LINE
        and above.text[-1] in _MID_SENTENCE
        and not (text[0] == "(" and above.text.endswith(("and", "or")))
        and not (text[0].isdigit() and "." in text[1:4])
    )


def _leaves_open_line(lines: Sequence[Line], line: Line, below: Line | None, label: re.Match[str] | None) -> bool:
    """A full line with no terminator ends a passage only as a long heading does: before a change of indent."""
    shift = line.indent - lines[-1].indent
    if shift > 1 and _outdents(below, line):
        return True
    if shift and label and len(lines) <= 3:  # but an initial only looks like a label
        return shift > 0 or not line.text[0].isupper() or _LABEL.match(lines[0].text) is not None
    if shift < -1:
        first = _LABEL.match(lines[0].text)
        return first is not None and lines[0].text[0] not in "(-*" and _is_title(lines)
    return shift > 1 and _is_title(lines)


def _outdents(below: Line | None, line: Line) -> bool:
    return below is not None and below.indent < line.indent - 1


def _is_title(lines: Sequence[Line]) -> bool:
    return (
        len(lines) <= 3 and lines[-1].text[-1] not in ",-" and prose.is_title(" ".join([line.text for line in lines]))
    )
