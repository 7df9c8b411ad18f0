"""Reads a single line: its label, and whether it is a table row or several paragraphs run together."""

from __future__ import annotations

import re
from itertools import pairwise

from lexchunk.layout.lines import LONG_LINE, Line
from lexchunk.layout.passage import Passage
from lexchunk.text import prose

_ITEM_LABEL = re.compile(
    rf"""{prose.LIST_LABEL.pattern} | (?-x:{prose.PARAGRAPH_NUMBER.pattern})
    | (?: (?!U\.\ S\.) (?:[IVX]{{1,5}}|[A-Z]|\d{{1,2}}) \. (?:\s|$) | [a-z]$
          | (?:ARTICLE|SECTION|Section|§) \ ?[\dIVX] )""",
    re.VERBOSE,
)
_TITLE = r"[A-Z][A-Za-z]+ (?:[\ ;,/&-]++(?:[A-Z]\w++|of|and|or|to|for|by|the|in|on)){0,8} \.\ +[A-Z(\d]"
# Some converters run a whole page into one line. Each match ends where a paragraph began.
_RUN_TOGETHER = re.compile(
    rf"""\ (?<=[.:;”")\]A-Zdr]\ )
    (?: (?<=[.:;”")\]]\ ) \ {{2,}} (?=[A-Z“"(\d•])                                # end.   Next
      | \ + (?= \([\w\ ]{{1,5}}\)\ \  | \d{{1,2}}\.\d{{1,2}}\.?\ +[A-Z] | [•●] )      # and  (b)   any
      | (?<=[a-z)"”\]][.:]\ ) \ ?                                                 # end. 13.2 Assignment. Except
        (?= (?: (?:(?:Section|SECTION)\ +)? \d\d?\.\d\d?\.? | \d\d?\. | \([a-z]\) ) \ + {_TITLE} )
      | (?<=[a-z)"”\]][.:]\ ) \ ? (?=ARTICLE\ [\dA-Z])                            # follows: ARTICLE ONE
      | (?<=[A-Z]{{4}}\ ) \ {{2,}} (?=[A-Z][a-z]+\ [A-Za-z])                      # AGREEMENT   This
    )""",
    re.VERBOSE,
)
_LABEL_AT_END = re.compile(r" ((?:\d\d?\.\d\d?\.? +)?\(\w{1,4}\)|(?<=  )(?:(?i:section) +)?\d\d?\.\d\d?\.)$")
_ROW_ENDINGS = frozenset("0123456789%)ivxm")
_ROW_END = re.compile(
    r"""[\ \t.] (?: (?<=\ )\s\s | (?<=\t) | (?<=\.)\ ?\.\ ?\.\ ?\.[.\ ]*+ ) \s*+       # a wide gap or a leader
    [($€£]*+ \s*+ (?: \d[\d,.:/–-]* | [ivx]+ | passim ) (?:,\ ?\d+)* \s* [%)]? $""",
    re.VERBOSE,
)
_MONEY_CELL = re.compile(r"(?:\s{3}|\t)[$€£] ?\d[\d,.]*(?:\s{3}|\t)|\s{3}[\d,.]+%?\s{3,}[$\d][\d,.]*%?(?:\s{3}|$)")
# Justified prose has wide gaps too, and a line of it may end in the first number of a citation.
_PROSE = re.compile(
    r"""[a-z,]\ \ +[a-z] | \w\.$ | [a-z]\.?\ +\d+,$ | \d,$
      | (?: [A-Z]\.[A-Z]\.[A-Z]\. | \.[”"] | \ (?:of|under|see|at) ) \ +\d[\d,.–-]*$   # 42 U.S.C.    1983
      | \d,?\ +\((?:[\w.]+\ +){0,4}(?:1[789]|20)\d\d\)$                              # 52  (1st  Cir.   1990)
      | [A-Z]\.(?:\d[a-z]+)?\ +\d+,\ +\d+$                                          # 251   F.R.D.   121,   128
    """,
    re.VERBOSE,
)


def item_label(text: str) -> re.Match[str] | None:
    """The label or bullet that the line starts with."""
    return None if text[:2].istitle() and text[:2].isalpha() and text[:3] != "Sec" else _ITEM_LABEL.match(text)


def is_row(text: str) -> bool:
    """`Filing fee      $402`, `Remedies ..... 12`, or cells between bars or tabs."""
    if len(text) > 2 * LONG_LINE:
        return False
    if "|" in text or "\t" in text:
        return text[0] == "|" or text.count(" | ") > 1 or text.count("\t") > 1 or bool(_ROW_END.search(text))
    if (text[-1] not in _ROW_ENDINGS and "$" not in text) or not (
        "   " in text or "...." in text or ". . . . ." in text
    ):
        return False
    found = (_ROW_END.search(text[-40:]) if text[-1] in _ROW_ENDINGS else None) or (
        ("$" in text or "%" in text) and _MONEY_CELL.search(text)
    )
    return bool(found) and not _PROSE.search(text)


def divide(line: Line) -> list[Passage]:
    """The line as a passage, or as several if it is a page that a converter ran together."""
    text = line.text
    if len(text) < LONG_LINE:
        return [Passage([line], "row" if is_row(text) else "text")]
    edges = [0]
    for match in _RUN_TOGETHER.finditer(text):
        label = _LABEL_AT_END.search(text, max(edges[-1], match.start() - 20), match.start())
        if (label or match).start() - edges[-1] > 12:  # not between a label and its text
            edges.append(label.start(1) if label else match.end())
    pieces = [line] if len(edges) == 1 else [line.piece(start, end) for start, end in pairwise([*edges, len(text)])]
    return [Passage([piece], "row" if is_row(piece.text) else "text") for piece in pieces]
