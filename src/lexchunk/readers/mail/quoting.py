"""Who wrote each line of a mail's body: its sender, or someone whom they quote."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import cast

from lexchunk.model.source import Mark
from lexchunk.readers.mail import openers
from lexchunk.readers.mail.openers import MailLine
from lexchunk.text import prose

_LINE = re.compile(r"(?P<marks>(?:[ \t\xa0]*+>(?!=(?!=)))*+)(?P<words>.*)")
_AMOUNT = re.compile(r"[$€£¥]|(?:USD|EUR|GBP) ?\d|\d(?!\d*[.)] )")
_WIDTH = 70
"""Mail programs wrap lines at about this many characters."""
_FEW_WORDS = 25


def read_lines(text: str, quotations: Iterable[Mark], *, is_reply: bool) -> tuple[list[MailLine], list[Mark]]:
    """The lines that hold words, and a `removed` mark for each line's `>` marks."""
    steps: Counter[int] = Counter()
    for quotation in quotations:
        steps[quotation.start] += 1
        steps[quotation.end] -= 1
    edges = sorted(steps)
    found, depths = list(_matches(text, edges)), [0, *accumulate(map(steps.__getitem__, edges))]
    comparisons = _comparisons(found, is_reply)
    lines, marks, follows_blank = [], [], True
    for match in found:
        (start, end), (signs, words) = match.span(), match.groups()
        if signs and start in comparisons:
            signs, words = "", match[0]
        if signs:
            marks.append(Mark("removed", start := start + signs.index(">"), match.end("marks"), "markup"))
        if stripped := words.strip():
            start, end = start if signs else end - len(words.lstrip()), end - len(words) + len(words.rstrip())
            level = depths[bisect_right(edges, start)] + signs.count(">")
            lines.append(MailLine(start, end, stripped, level, follows_blank))
        follows_blank = not stripped
    for index in range(1, len(lines) - 1) if marks or edges else ():
        if _is_astray(*lines[index - 1 : index + 2]):
            lines[index] = lines[index]._replace(level=lines[index - 1].level)
    return lines, marks


def _matches(text: str, edges: Sequence[int]) -> Iterator[re.Match[str]]:
    """One for each line. A table's row is one line, and is divided where a quotation in it starts or ends."""
    at = 0
    for line in text.split("\n"):
        end = at + len(line)
        for stop in (*edges[bisect_right(edges, at) : bisect_left(edges, end)], end) if edges else (end,):
            yield cast("re.Match[str]", _LINE.match(text, at, stop))
            at = stop
        at = end + 1


def _comparisons(lines: Sequence[re.Match[str]], is_reply: bool) -> set[int]:
    """The starts of the lines whose `>` means "more than", as in `where the amount is` above `> $10,000`."""
    marked = [index for index, line in enumerate(lines) if line["marks"]]
    amounts = [i for i in marked if lines[i]["marks"].strip() == ">" and _AMOUNT.match(lines[i]["words"].lstrip())]
    if is_reply or len(amounts) < len(marked):
        amounts = [
            index
            for index in amounts
            if index
            and not any(other["marks"] for other in (lines[index - 1], *lines[index + 1 : index + 2]))
            and lines[index - 1][0].rstrip()[-1:].isalpha()
            and prose.last_word(lines[index - 1][0].rstrip()).islower()
        ]
    return {lines[index].start() for index in amounts}


def _is_astray(above: MailLine, line: MailLine, below: MailLine) -> bool:
    """It lost its marks on the way: a quoted line was wrapped again, or a mailbox put `>` before a `From`."""
    if line.level > above.level == below.level:
        return (
            line.end - line.start == len(line.words) + 1 and line.words.startswith("From ") and not line.follows_blank
        )
    return (
        line.level < above.level == below.level
        and not (line.follows_blank or below.follows_blank or prose.ends_closed(above.words))
        and above.end - above.start + len(line.words.split()[0]) >= _WIDTH
        and len(line.words) < _FEW_WORDS
        and (below.words[0].islower() or prose.last_word(line.words) in prose.MINOR_WORDS)
    )


def find_messages(lines: Sequence[MailLine], people: Sequence[str]) -> list[Mark]:
    """A `message` mark for each stretch by one writer, and for the headers of each earlier message.

    `people` are those who may have written one: a reply's sender and recipients.
    """
    messages = []
    writers = zip(lines, _writers(lines, people), strict=True)
    for (depth, label, _), run in groupby(writers, lambda pair: pair[1]):
        own = [line for line, _ in run]
        messages.append(Mark("message", own[0].start, own[-1].end, label, depth))
    return messages


def _writers(lines: Sequence[MailLine], people: Sequence[str]) -> Iterator[tuple[int, str | None, int]]:
    """For each line: its depth, whether it is a header, and the number of earlier messages that have begun.

    All below an opener is quoted, unless marks show how far the quotation goes. The opener goes with what it opens.
    """
    unmarked: list[int] = []
    """For each open quotation that has no marks, the level of the lines in it."""
    index, count, candidates = 0, 0, openers.candidates(lines)
    while index < len(lines):
        line = lines[index]
        while unmarked and unmarked[-1] > line.level:
            unmarked.pop()
        depth = line.level + len(unmarked)
        if index in candidates and openers.ends_earlier_message(line.words):
            del unmarked[-1:]
        elif index in candidates and (opener := _opener(lines, index, people)):
            end, label = opener
            level = max(other.level for other in lines[index : end + 1])
            if level == line.level <= (lines[index - 1].level if index else 0):
                unmarked.append(level)
            count += 1
            yield from [(level + len(unmarked), label, count)] * (end - index)
            index = end
            continue
        yield depth, None, count
        index += 1


def _opener(lines: Sequence[MailLine], first: int, people: Sequence[str]) -> tuple[int, str | None] | None:
    """The index after the lines that introduce an earlier message, and the label of their mark."""
    if end := openers.attribution_end(lines, first, people):
        return end, None
    below = first
    while below < min(first + 2, len(lines)) and openers.is_divider(lines[below].words):
        below += 1
    if end := openers.headers_end(lines, below, people):
        return end, "headers"
    return (below, None) if below > first and openers.names_earlier_message(lines[below - 1].words) else None


def find_paragraphs(text: str, lines: Sequence[MailLine], messages: Iterable[Mark]) -> list[Mark]:
    """The paragraphs of plain text. A line of nothing but `>` marks ends the one above it."""
    starts = {message.start for message in messages}
    starts.update(line.start for above, line in pairwise(lines) if line.follows_blank or _is_broken(above, line))
    edges = [len(text) - len(text.lstrip()), *sorted(starts)[1:], len(text)]
    return [Mark("paragraph", start, start + len(text[start:end].rstrip())) for start, end in pairwise(edges)]


def _is_broken(above: MailLine, line: MailLine) -> bool:
    """The writer ended the line above, as in a list or a signature. It was not wrapped for want of room."""
    is_labelled = prose.LIST_LABEL.match(line.words)
    if not is_labelled and line.words[0].islower():
        return False
    if above.end - above.start + len(line.words.split(None, 1)[0]) < 0.8 * _WIDTH:
        return True
    is_closed = prose.ends_closed(above.words) or prose.ends_lead_in(above.words) or prose.ends_list_item(above.words)
    if is_labelled:
        return is_closed or bool(prose.LIST_LABEL.match(above.words))
    return is_closed and len(above.words) > 1.5 * _WIDTH
