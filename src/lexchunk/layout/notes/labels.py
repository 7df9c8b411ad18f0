"""The label that starts a footnote."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexchunk.layout.lines import Line, is_rule

_SYMBOL_DIGITS = "".join(chr(0xF030 + digit) for digit in range(10))
FIRST_CHARACTERS = frozenset("123456789*†‡∗\uf02a¹²³⁴⁵⁶⁷⁸⁹[Fl" + _SYMBOL_DIGITS[1:])
_LABEL = re.compile(
    r"""(?: (?P<number>[1-9]\d{0,2}) (?: (?P<dot>\.) \s+ | / \s* | \s+ | $ | (?=[A-Z][a-z\ .’']|[A-Z]{3}|[“"‘§(\[]) )
          | (?P<sign>\*{1,3}|[†‡∗\uf02a]{1,2}) (?!\s*\*) /? \s*
          | (?P<raised>[¹²³⁴-⁹\uf031-\uf039][⁰¹²³⁴-⁹\uf030-\uf039]{0,2}) \s*   # or in the Symbol font
          | (?P<bracket>\[\^?) (?P<bracketed>\d{1,3}) \]:? \s*
          | FN (?P<named>\d{1,3}) \.? \s*
          | (?P<misread>l) (?=[A-Z][a-z])                               # OCR reads a raised 1 as l
        )""",
    re.VERBOSE,
)
CONTINUED = re.compile(
    r"[(\[] ?[. …]*(?:(?:foot)?note \d* ?)?cont(?:inued|['’]d)(?: (?:on|from) [\w ]{4,24})?[. …]*[)\]]$", re.IGNORECASE
)
_TO_DIGITS = str.maketrans(f"⁰¹²³⁴⁵⁶⁷⁸⁹{_SYMBOL_DIGITS}l", "012345678901234567891")
_CITATION_GOES_ON = re.compile(
    r"""[a-z,;:)%&] | \.\ [A-Z]
      | [A-Z]\.\s? (?: [A-Z]\.\s?(?:[A-Z]\.|[\d§]) | \dd | Supp | Ct | Ed | App ) | Stat\. | Fed\.\sReg     # U. S. 373
      | \( (?: \d | CA | [A-Z]\. | \w{1,3}\) )                                                         # (1999)""",
    re.VERBOSE,
)


class Label(NamedTuple):
    name: str
    number: int
    """0 for a sign such as `*`."""
    printed: str
    """As its marker in the body will read."""
    length: int
    like_list: bool
    """`1.`, `[1]` and `*` start list items and numbered paragraphs too."""
    raised: bool
    """Alone on its line or touching the first word, as a raised label comes out."""


def read_label(text: str) -> Label | None:
    match = _LABEL.match(text) if text[:1] in FIRST_CHARACTERS else None
    if not match:
        return None
    printed = match["number"] or match["named"] or match[0].strip(" \t:/")
    name = (match["bracketed"] or printed).translate(_TO_DIGITS)
    like_list = bool(match["dot"] or match["bracket"] == "[" or (match["sign"] == "*" and match[0][-1].isspace()))
    raised = not like_list and (text == match[0] or not match[0][-1].isspace() or not match["number"])
    return Label(name, 0 if match["sign"] else int(name), printed, match.end(), like_list, raised)


def continues_citation(rest: str) -> bool:
    """The number before this is a volume or page that wrapping left at the start of a line."""
    return _CITATION_GOES_ON.match(rest) is not None


def is_below_its_text(lines: Sequence[Line], index: int, label: Label) -> bool:
    """Some extractions print a raised label under the note's first line."""
    line, above = lines[index], lines[index - 1]
    if index == 0 or len(line.text) != label.length or line.gap or not above.text[:1].isupper():
        return False
    set_off = above.gap > 1 or (above.gap > 0 and index > 1 and not lines[index - 2].gap)
    return set_off and len(above.text) > 4 and abs(above.indent - line.indent) <= 3 and not is_rule(above.text)
