"""Decides which of the passages that look like headings are headings, from what stands round them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from lexchunk.layout.outline.contents import drop_contents
from lexchunk.layout.outline.headings import EXHIBIT_RANK, LABEL, Heading, find_heading
from lexchunk.layout.outline.nesting import follows
from lexchunk.layout.passage import Passage
from lexchunk.layout.style import Style
from lexchunk.text import prose
from lexchunk.text.characters import final_text

_LONGEST_SECTION = 300
_REPEATS_OF_A_CELL = 6
_ENDS_IN_PAGE = re.compile(r" \d{1,3}$")
_KINDS_OF_DECISION = ("OPINION", "ORDER", "MEMORANDUM", "JUDGMENT", "DECISION", "COMPLAINT", "COUNSEL")


def find_headings(passages: Sequence[Passage], style: Style) -> dict[int, Heading]:
    found: dict[int, Heading] = {}
    for index, passage in enumerate(passages):
        if passage.kind != "row":
            before = passages[index - 1] if index and (index - 1 not in found or found[index - 1].run_in) else None
            heading = find_heading(passage, before, style)
            if (
                heading
                and (heading.run_in or not _is_continued(passages, index, style))
                and _is_in_series(heading, passages, index, style)
            ):
                found[index] = heading
    _join_titles(found, passages, style)
    _drop_quoted(found)
    _drop_cells(found)
    drop_contents(found, passages)
    _drop_doubtful(found, passages)
    return found


def _is_in_series(heading: Heading, passages: Sequence[Passage], index: int, style: Style) -> bool:
    """`S. Rep.` comes after no `R.`, and a clause `5.` that an opinion quotes after no `4.`."""
    number = heading.number
    if heading.style == "LETTER" and number > "F":
        earlier = chr(ord(number) - 1)
    elif heading.style == "digit" and style.wrapped and heading.run_in and number.isdecimal() and int(number) > 1:
        earlier = str(int(number) - 1)
    else:
        return True
    labels = (f"{earlier}.", f"{earlier})", f"{earlier} ")
    return any(
        passage.lines[0].text.startswith(labels) for passage in passages[max(0, index - _LONGEST_SECTION) : index]
    )


def _is_continued(passages: Sequence[Passage], index: int, style: Style) -> bool:
    """The next passage takes up this one's sentence."""
    if passages[index].is_parent:
        return False
    below = passages[index + 1].lines[0].text if index + 1 < len(passages) else "A"
    first, last = passages[index].lines[0].text, passages[index].lines[-1]
    if style.wrapped and last.right > 0.9 * style.width and last.text[-1].isalpha() and not prose.is_title(last.text):
        return first[0] != "#"
    return below[0].islower() and not prose.LIST_LABEL.match(below) and first[0] != "#"


def _join_titles(found: dict[int, Heading], passages: Sequence[Passage], style: Style) -> None:
    """`ARTICLE IV` above `REMEDIES` is one heading. The second passage stays in `found`, as one with no lines."""
    for index, heading in list(found.items()):
        if heading.run_in or not found[index].lines or index + 1 == len(passages):
            continue
        passage, second = passages[index + 1], found.get(index + 1)
        if len(passage.lines) > 2 or passage.kind == "row" or (second and (second.number or second.rank)):
            continue
        text = passage.head
        only_label = heading.number and LABEL.fullmatch(heading.title)
        is_long = style.wrapped and len(heading.title) > 0.45 * style.width and not (second and second.style == "usual")
        allowed_gap = style.spacing if heading.lines[-1].right > 0.85 * style.width else 0
        wraps = is_long and passage.lines[0].gap <= allowed_gap and text.isupper() == heading.title.isupper()
        if (only_label or wraps) and (second or _may_end_title(text)) and not _is_continued(passages, index + 1, style):
            heading.title += " " + final_text(text)
            heading.lines = [*heading.lines, *passage.lines]
            found[index + 1] = Heading("", "", sure=heading.sure)


def _may_end_title(text: str) -> bool:
    return len(text) <= 120 and text[-1] not in ",;:" and prose.is_title(text) and not re.search(r"\d|v\. ", text)


def _drop_quoted(found: dict[int, Heading]) -> None:
    """`(2) Admission by party-opponent`, with no `(1)` before it and no section round it, is a rule being quoted."""
    last: dict[str, str] = {}
    for index, heading in list(found.items()):
        if heading.style[:1] != "(":
            if heading.number:
                return
        elif heading.number in ("1", "a", "A", "i") or follows(last.get(heading.style, ""), heading.number):
            last[heading.style] = heading.number
        else:
            _drop(found, index)


def _drop_cells(found: dict[int, Heading]) -> None:
    """A title that comes again and again is a cell of a table that lost its grid."""
    counts = Counter(heading.title for heading in found.values() if heading.style == "titled")
    for index in [index for index, heading in found.items() if counts[heading.title] >= _REPEATS_OF_A_CELL]:
        _drop(found, index)


def _drop(found: dict[int, Heading], index: int) -> None:
    del found[index]
    if index + 1 in found and not found[index + 1].lines:
        del found[index + 1]


def _lists_exhibits(passages: Sequence[Passage], index: int, after: int) -> bool:
    """One of a list of exhibits near the front, which would otherwise head the whole contract."""
    start, length = passages[index].start, passages[-1].end
    if length > 30_000 and 600 < start < length // 10:
        return True
    word = passages[index].head[:7].lower()
    neighbours = [*passages[max(1, index - 2) : index], *passages[after : after + 1]]
    return 4 * start < length and any(other.head[:7].lower() == word for other in neighbours)


def _drop_doubtful(found: dict[int, Heading], passages: Sequence[Passage]) -> None:
    """From the end, since a heading may stand on the strength of the one below it."""
    for index in sorted(found, reverse=True):
        heading = found[index]
        if heading.lines and not heading.run_in:
            after = index + 1 + (index + 1 in found and not found[index + 1].lines)
            is_listed = heading.rank == EXHIBIT_RANK and index > 0 and _lists_exhibits(passages, index, after)
            if is_listed or not _stands(found, passages, index, after):
                _drop(found, index)


def _stands(found: dict[int, Heading], passages: Sequence[Passage], index: int, after: int) -> bool:
    """Names, addresses and table cells are set like headings, but stand in groups with no prose under them."""
    heading, in_caption = found[index], passages[index].kind == "line"
    if _ENDS_IN_PAGE.search(heading.title, len("EXHIBIT NO. 1")):
        beside = [*passages[after : after + 1], *passages[max(0, index - 1) : index]]
        if any(_ENDS_IN_PAGE.search(other.lines[-1].text[-5:]) for other in beside):
            return False  # an entry in a table of contents
    if in_caption:
        if not (heading.sure or heading.number or heading.title.endswith(_KINDS_OF_DECISION)):
            return False
    elif heading.sure:
        return True
    elif heading.style == "titled" and index and index - 1 not in found and _is_loose_line(passages[index - 1]):
        return False
    if below := found.get(after):
        return bool(heading.number or below.number) or heading.sure or below.style != heading.style
    if after == len(passages) or passages[after].head.startswith(("By:", "BY:", "/s/")):
        return False
    return passages[after].is_prose or passages[after].kind == "row" or passages[after].head[0] in prose.BULLETS


def _is_loose_line(passage: Passage) -> bool:
    return passage.kind == "text" and len(passage.head) <= 60 and not prose.ends_closed(passage.head)
