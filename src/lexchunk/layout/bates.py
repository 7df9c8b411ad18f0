"""The pass that takes a production's stamps off each page: its Bates number, and a legend such as `CONFIDENTIAL`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Line, Sheet, blank_out
from lexchunk.model.stages import Cut

_EDGE_LINES = 3
_LONGEST_LINE = 260
_SHORTEST_PAGE = 150
"""Where pages are not marked, numbers that stand closer together are a list of documents."""

_NUMBER = r"(?P<prefix>(?:[A-Z][A-Za-z\d&]{0,15}(?:[-_.]|\ (?=[A-Z]{2}|0))){0,4}?[A-Z]{0,16})(?P<count>\d{5,10})"
_ENDS_IN_COUNT = re.compile(r"00[0-9]{2,8} *(?:\n|$)")
_OTHER_NUMBER = re.compile(r"(?i)\b(?:inv(?:oice)?|po|no|ref|order|case|cv|cr|form|id|acct?|account|policy|page)\b")
_MARKING = r"""(?: confidential | privileged | work[-\ ]product
    | (?:attorneys?|counsel)(?:['’]s?|s['’])?\ (?:eyes\ )?only
    | (?:subject|pursuant)\ to\ (?:\w+\ ){0,2}protective\ order | filed\ under\ seal | without\ prejudice )"""
_QUALIFIER = r"""(?: highly | strictly | private | proprietary | restricted | and | outside | attorney | client
    | communication | information | material | business | source\ code | trade\ secrets? | contains | draft | foia
    | aeo | do\ not\ (?:copy|distribute|forward) | treatment\ requested (?:\ by\ [\w.,&]+(?:\ [\w.,&]+){0,5}?)?
    | save\ as\ to\ costs | subject\ to\ (?:contract|(?:fre|rule)\ 408) | for )"""
_JOINT = r"[-–—,:;/&|\ ]{1,4}"
_LEGEND = rf"""[\[*]* (?=[A-Z])
    (?i: (?:{_QUALIFIER}{_JOINT}){{0,4}} {_MARKING} (?:{_JOINT}(?:{_MARKING}|{_QUALIFIER})){{0,8}} ) [\]*]*"""
_TO_PLAIN = bytes.maketrans(b"123456789-", b"000000000 ").lower()
_HINTS = (
    b"00000,confidential,privileged,eyes only,counsel only,work product,protective order,under seal,t prejudice".split(
        b","
    )
)
"""One of these is in every stamp, once its digits are zeros."""
_MAY_BE_HEADING = re.compile(r"(?i)(?:\w+ (?:and )?)?(?:confidential|privileged) (?:information|material)|work product")
_STAMPS = re.compile(
    rf"""(?: ^ | (?<=\s\s) | (?<=\t) ) (?P<legend>{_LEGEND})? (?: (?(legend)\s+) (?P<number>{_NUMBER}) )?
         (?<=\S) (?=$|\s\s|\t)""",
    re.VERBOSE,
)
LEGEND = re.compile(_LEGEND, re.VERBOSE)
STAMP_REASONS = ("bates_number", "legend")


class _Stamp(NamedTuple):
    page: int
    line: Line
    match: re.Match[str]

    def cut(self, group: str, reason: str) -> Cut:
        return Cut(self.line.start + self.match.start(group), self.line.start + self.match.end(group), reason)


def take_stamps(draft: Draft) -> list[Cut]:
    sheets = draft.sheets
    edges = [sheet.lines[:_EDGE_LINES] + sheet.lines[_EDGE_LINES:][-_EDGE_LINES:] for sheet in sheets]
    is_unpaged = len(sheets) == 1 and not sheets[0].number
    if is_unpaged and _ENDS_IN_COUNT.search(
        draft.text
    ):  # A review platform's text files have the stamps, and no form feeds.
        edges = [list(dict.fromkeys([*edges[0], *_round_numbers(sheets[0].lines)]))]
    words = "\n".join([line.text[:_LONGEST_LINE] for lines in edges for line in lines]).encode("ascii", "replace")
    plain = words.translate(_TO_PLAIN)
    if not (hints := [hint for hint in _HINTS if hint in plain]):
        return []
    located = zip(((page, line) for page, lines in enumerate(edges) for line in lines), plain.split(b"\n"), strict=True)
    stamps = [
        _Stamp(page, line, match)
        for (page, line), text in located
        if any(map(text.__contains__, hints))
        and len(text) < _LONGEST_LINE
        and line.start not in draft.declared.row_starts
        for match in _STAMPS.finditer(line.text)
    ]
    stamps.sort(key=lambda stamp: stamp.line.start)
    numbers = _bates_numbers([stamp for stamp in stamps if stamp.match["number"]], sheets, is_unpaged)
    legends = [stamp for stamp in stamps if stamp.match["legend"]]
    pages = Counter(stamp.match["legend"] for stamp in legends)
    cuts = [stamp.cut("number", "bates_number") for stamp in numbers]
    for stamp in legends:
        legend = stamp.match["legend"]
        if not _MAY_BE_HEADING.fullmatch(legend) or pages[legend] > max(2, len(sheets) // 2) or stamp in numbers:
            cuts += [stamp.cut("legend", "legend")] * (not _is_in_text(stamp, sheets[stamp.page].lines))
    return blank_out(sheets, cuts)


def _round_numbers(lines: Sequence[Line]) -> Iterator[Line]:
    for at in [at for at, line in enumerate(lines) if "00" in line.text and line.text[-4:].isdigit()]:
        yield from lines[max(0, at - 1) : at + 1]


def _is_in_text(stamp: _Stamp, lines: Sequence[Line]) -> bool:
    """The words are a line of a sentence or a title: `CONFIDENTIAL` right above `SETTLEMENT AGREEMENT`."""
    at = lines.index(stamp.line)
    above, below = lines[at - 1] if at else None, next(iter(lines[at + 1 : at + 2]), None)
    if stamp.match[0] != stamp.line.text or stamp.match["number"]:
        return False
    if above and not stamp.line.gap and above.text.rpartition(" ")[2].islower() and above.text[-1].isalpha():
        return True
    look = stamp.line.look
    is_alike = below is not None and look.centred and below.look.centred and look.size == below.look.size
    return bool(below and is_alike and not below.gap and below.text.isupper() and not LEGEND.match(below.text))


def _bates_numbers(stamps: Sequence[_Stamp], sheets: Sequence[Sheet], is_unpaged: bool) -> list[_Stamp]:
    """Those that count the pages. One that stands alone must look like nothing else, and be at the foot of its page."""
    series: dict[tuple[str, int], list[_Stamp]] = {}
    for stamp in stamps:
        prefix, count = stamp.match.group("prefix", "count")
        if not _OTHER_NUMBER.search(prefix.replace("_", " ")) and (count[0] == "0" or (prefix and len(count) > 5)):
            series.setdefault((prefix, len(count)), []).append(stamp)
    found: list[_Stamp] = []
    for (prefix, _), run in series.items():
        counts = [int(stamp.match["count"]) for stamp in run]
        steps = [after - before for before, after in pairwise(counts)]
        if is_unpaged:
            are_apart = all(two.line.start - one.line.start > _SHORTEST_PAGE for one, two in pairwise(run))
        else:
            are_apart = len({stamp.page for stamp in run}) == len(run)
        at_feet = all(stamp.line in sheets[stamp.page].lines[1:][-2:] for stamp in run)
        is_padded = run[0].match["count"].startswith("00" if prefix.isalpha() else "0")
        is_plain = at_feet and len(prefix) > 1 and is_padded
        if are_apart and 0 not in steps and (is_plain or (steps and 2 * steps.count(1) >= len(steps))):
            found = max(found, run, key=len)
    return found
