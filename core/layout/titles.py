"""Decides which of the passages that look like headings are headings, from what stands round them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexchunk.layout import prose
from lexchunk.layout.headings import LABEL, Heading, find_heading
from lexchunk.layout.passages import Passage
from lexchunk.layout.style import Style

_CONTENTS = re.compile(r"(?i:table\s+of\s+(?:contents|authorities)|contents|index)\b(?:\s+\(?[A-Za-z.]+\)?)?$")
_KINDS_OF_DECISION = ("OPINION", "ORDER", "MEMORANDUM", "JUDGMENT", "DECISION", "COMPLAINT", "COUNSEL")


def find_headings(passages: Sequence[Passage], style: Style) -> dict[int, Heading]:
    found: dict[int, Heading] = {}
    for index, passage in enumerate(passages):
        if passage.kind != "row":
            before = passages[index - 1] if index and (index - 1 not in found or found[index - 1].run_in) else None
            heading = find_heading(passage, before, style)
            if heading and (heading.run_in or not _is_continued(passages, index)):
                found[index] = heading
    _join_titles(found, passages, style)
    _drop_contents(found, passages)
    _drop_doubtful(found, passages)
    return found


def _is_continued(passages: Sequence[Passage], index: int) -> bool:
    """The next passage takes up this one's sentence."""
    below = passages[index + 1].lines[0].text if index + 1 < len(passages) else "A"
    return below[0].islower() and not prose.LIST_LABEL.match(below) and passages[index].head[0] != "#"


def _join_titles(found: dict[int, Heading], passages: Sequence[Passage], style: Style) -> None:
    """`ARTICLE IV` above `REMEDIES`, and a long title's second line, make one heading. The second stays, with no lines."""
    for index, heading in list(found.items()):
        if heading.run_in or not found[index].lines or index + 1 == len(passages):
            continue
        passage, second = passages[index + 1], found.get(index + 1)
        text = passage.head
        if (second and (second.number or second.rank)) or len(text) > 120 or passage.kind == "row":
            continue
        only_label = heading.number and LABEL.fullmatch(heading.title)
        wraps = style.wrapped and not passage.lines[0].gap and len(heading.title) > 0.45 * style.width
        is_title = second or (prose.is_title(text) and text[-1] not in ",;:" and not re.search(r"\d|v\. ", text))
        is_title = (
            is_title
            and not _is_continued(passages, index + 1)
            and not (second and second.style == "usual" and not only_label)
        )
        if is_title and (only_label or (wraps and text.isupper() == heading.title.isupper())):
            heading.title += " " + prose.squeeze(text)
            heading.lines = [*heading.lines, *passage.lines]
            found[index + 1] = Heading("", "", sure=heading.sure)


def _drop_contents(found: dict[int, Heading], passages: Sequence[Passage]) -> None:
    """A table of contents lists headings, up to the first prose. Only those just above that prose are real."""
    for index in [index for index, heading in found.items() if _CONTENTS.match(heading.title)]:
        if index not in found:
            continue
        found[index].sure = True
        end = next((at for at in range(index + 1, len(passages)) if _ends_contents(passages[at])), len(passages))
        real = end
        while real - 1 in found and end - real < 3 and real - 1 > index:
            real -= 1
        real += real in found and not found[real].lines
        for at in range(index + 1, real):
            found.pop(at, None)
            passages[at].kind = "row"
        if real not in found and real < len(passages):
            found[index].style, found[index].rank = "contents", 99


def _ends_contents(passage: Passage) -> bool:
    last = passage.lines[-1].text
    return passage.end - passage.start > 120 and passage.is_prose and not last[-1].isdigit() and "....." not in last


def _lists_exhibits(passages: Sequence[Passage], index: int, after: int) -> bool:
    """One of a list of exhibits near the front, which would otherwise head the whole contract."""
    start, length = passages[index].start, passages[-1].end
    if length > 30_000 and 600 < start < length // 10:
        return True
    word = passages[index].head[:7].lower()
    neighbours = [*passages[max(1, index - 2) : index], *passages[after : after + 1]]
    return 4 * start < length and any(other.head[:7].lower() == word for other in neighbours)


def _drop_doubtful(found: dict[int, Heading], passages: Sequence[Passage]) -> None:
    """Names, addresses and table cells are set like headings, but come in flocks and have no prose under them."""
    for index in sorted(found, reverse=True):
        heading, after = found[index], index + 1
        if not heading.lines:
            continue
        joined = after in found and not found[after].lines
        after += joined
        in_caption = passages[index].kind == "line"
        if heading.rank == 1 and index and _lists_exhibits(passages, index, after):
            del found[index]
            if joined:
                del found[index + 1]
            continue
        if heading.run_in or (heading.sure and not in_caption):
            continue
        if after in found:
            below = found[after]
            stays = (
                bool(heading.number or below.number or below.style == "usual" or heading.sure)
                or below.style != heading.style
            )
        else:
            stays = after < len(passages) and (
                passages[after].is_prose or passages[after].kind == "row" or passages[after].head[0] in prose.BULLETS
            )
        if in_caption:
            stays = stays and (heading.sure or bool(heading.number) or heading.title.endswith(_KINDS_OF_DECISION))
        elif not heading.number and index and index - 1 not in found and passages[index - 1].kind == "text":
            above = passages[index - 1].head
            stays = stays and (len(above) > 60 or prose.ends_closed(above) or heading.style == "caps")
        if not stays:
            del found[index]
            if joined:
                del found[index + 1]
