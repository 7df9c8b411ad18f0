"""The label that starts a footnote."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from lexchunk.layout.lines import Line, is_rule
from lexchunk.sentences.splitter import splitter_for
from lexchunk.text import prose
from lexchunk.text.roman import ROMANS

_SYMBOL_DIGITS = "".join(chr(0xF030 + digit) for digit in range(10))
FIRST_CHARACTERS = frozenset("123456789*†‡∗\uf02a¹²³⁴⁵⁶⁷⁸⁹[Fl" + _SYMBOL_DIGITS[1:])
_LABEL = re.compile(
    r"""(?: (?P<number>[1-9]\d{0,2}) (?: (?P<dot>\.) \s+ | /(?!\d) \s* | \s+ | $
                                     | (?=[A-Z][a-z\ .’']|[A-Z]{3}|[“"‘§(\[]) )
          | (?P<sign>\*{1,3}|[†‡∗\uf02a]{1,2}) (?!\s*\*) /? \s*
          | (?P<raised>[¹²³⁴-⁹\uf031-\uf039][⁰¹²³⁴-⁹\uf030-\uf039]{0,2}) \s*   # or in the Symbol font
          | (?P<bracket>\[\^?) (?P<bracketed>\d{1,3}) \]:? \s*
          | FN (?P<named>\d{1,3}) \.? \s*
          | (?P<misread>l) (?=[A-Z][a-z])                               # OCR reads a raised 1 as l
        )""",
    re.VERBOSE,
)
END_CHARACTERS = FIRST_CHARACTERS | set("(/\\ivx")
_LETTERS = re.compile(r"([a-z]{1,7}) *(?=[A-Z\d“\"§(\[]|http|$)")
_END_LABEL = re.compile(r"(?:\( ?(?P<enclosed>\*?[1-9]\d{0,2}|\*) ?\)|[/\\](?P<slashed>[1-9]\d{0,2})[/\\]?)\s+")
_LAST_IN_NOTES = prose.words("Id Ibid Inc Co Corp Ltd Jr Sr Const")
_CONTINUED = re.compile(
    r"[(\[] ?[. …]*(?:(?:foot)?note \d* ?)?cont(?:inued|['’]d)(?: (?:on|from) [\w ]{4,28})?[. …]*[)\]]$", re.IGNORECASE
)
CLAUSE = re.compile(r"\d\d?(?:\.\d\d?)+\.? +[A-Z]|[A-Z]\.  +[A-Z]|ARTICLE ")
"""The start of a contract's clause, which no note runs on into."""
TO_DIGITS = str.maketrans(f"⁰¹²³⁴⁵⁶⁷⁸⁹{_SYMBOL_DIGITS}l", "012345678901234567891")
_CITATION_GOES_ON = re.compile(
    r"""[a-z,;:)%&] | \.\ [A-Z]
      | [A-Z]\.\s? (?: [A-Z]\.\s?(?:[A-Z]\.|[\d§]) | \dd | Supp | Ct | Ed | App ) | Stat\. | Fed\.\sReg     # U. S. 373
      | \( (?: \d | CA | [A-Z]\. | \w{1,3}\) )                                                         # (1999)""",
    re.VERBOSE,
)


class NoteLabel(NamedTuple):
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
    form: str
    """What is printed round the number: `[]`, `()`, `.`, or nothing; `i` for letters."""


def read_label(text: str) -> NoteLabel | None:
    match = _LABEL.match(text) if text[:1] in FIRST_CHARACTERS else None
    return match and _label(match[0], len(text) == match.end(), match.groups())


@lru_cache(maxsize=1024)
def _label(whole: str, is_alone: bool, groups: tuple[str | None, ...]) -> NoteLabel:
    number, dot, sign, _, bracket, bracketed, named, _ = groups
    printed = number or named or whole.strip(" \t:/")
    name = (bracketed or printed).translate(TO_DIGITS)
    like_list = bool(dot or bracket == "[" or (sign == "*" and whole[-1].isspace()))
    raised = not like_list and (is_alone or not whole[-1].isspace() or not number)
    return NoteLabel(
        name, 0 if sign else int(name), printed, len(whole), like_list, raised, "[]" if bracket else dot or ""
    )


def read_end_label(text: str) -> NoteLabel | None:
    """Also `(1)`, `/1` and `iv`, which are too common at the foot of a page to be worth a look there."""
    if (match := _LETTERS.match(text)) and match[1] in ROMANS:
        return NoteLabel(match[1], ROMANS[match[1]], match[1], match.end(), False, True, "i")
    if not (match := _END_LABEL.match(text)):
        return read_label(text)
    name, form = match["enclosed"] or match["slashed"], "()" if match["enclosed"] else "/"
    return NoteLabel(name, int(name) if name.isdecimal() else 0, match[0].strip(), match.end(), True, False, form)


def continues_citation(rest: str) -> bool:
    """The number before this is a volume or page that wrapping left at the start of a line."""
    return _CITATION_GOES_ON.match(rest) is not None


def read_letters(text: str) -> NoteLabel | None:
    """`a See` and `ivSee`, which are labels only where a raised marker has those letters."""
    match = _LETTERS.match(text)
    return match and NoteLabel(match[1], 0, match[1], match.end(), False, match[0] == match[1], "i")


def is_notice(text: str) -> bool:
    """`(continued...)`"""
    return text[-1] in ")]" and _CONTINUED.match(text.lstrip("0123456789 ")) is not None


def is_unfinished(text: str) -> bool:
    """No terminator, or only that of `Prods. Liab.` or `v.`"""
    word = prose.last_word(text)
    is_name = len(word) > 2 and word[:-1].isalpha() and word[0].isupper() and word[:-1] not in _LAST_IN_NOTES
    return word == "v." or (is_name and splitter_for(()).ends_in_abbreviation(word)) or not prose.ends_closed(text)


def is_below_its_text(lines: Sequence[Line], index: int, label: NoteLabel) -> bool:
    """Some extractions print a raised label under the note's first line."""
    line, above = lines[index], lines[index - 1]
    if index == 0 or len(line.text) != label.length or line.gap or not above.text[:1].isupper():
        return False
    set_off = above.gap > 1 or (above.gap > 0 and index > 1 and not lines[index - 2].gap)
    return set_off and len(above.text) > 4 and abs(above.indent - line.indent) <= 3 and not is_rule(above.text)
