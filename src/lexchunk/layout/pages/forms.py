"""Page furniture that is known by its form alone."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from functools import lru_cache

from lexchunk.model.rows import Box

_RIM, _MARGIN = 0.055, 0.125
_DASH = r"[-–—−‐~\uf02d]"
_PAGE = r"(?P<label> \d{1,5} | [ivxl]{1,6} | [A-Z]{1,2}-\d{1,3} | (?:A|JA|SA|Appx)\d{1,4} | \d{1,3}a )"
PAGE_NUMBER = re.compile(
    rf"""(?P<dressed> {_DASH}{{1,2}}\ {{0,3}} | \[\ ? | \(\ ?(?=\d)
                    | (?:Page|PAGE|page|Pg\.?|Seite)\ +(?:No\.\ )?{_DASH}?\ ? )?
    {_PAGE}
    (?P<after> (?<=\d)\. | \ {{0,3}}{_DASH}{{1,2}} | \ ?[\])]
             | \ +(?:of|OF)\ +\d{{1,4}}(?:\ [Pp]ages)? | \ ?/\ ?\d{{1,4}} | \ ?\|\ ?P\ ?a\ ?g\ ?e )?
    (?: (?<=[-–—])\ {{3,}}\d{{1,4}} )?                  # and the converter's own count beside it
    $""",
    re.VERBOSE,
)
"""`3`, `- 3 -`, `[3]`, `iii`, `A-3`, `Page 3 of 9`"""

_LONGEST_PAGE_NUMBER = 60

_STAMP_TAIL = r"""(?i: [\d\ \#:/.,()-] | of | filed? | date | entry | id | page | pg | entered | desc | main
                    | document | exhibit | docket | on | [a-z]sd )*+"""
STAMP = re.compile(
    rf"""(?: (?:USCA\d*|Appellate|Appeal:|CASE|[Cc]ase|USDC\ [\w/]+
              | \d\d?:\d\d-[a-zA-Z]{{2,4}}-\d | \d\d-\d{{4,5}}-[a-z]{{2,3}}\x20 )   # a docket number with no "Case"
            .{{0,60}}? \b(?:[Dd]oc(?:ument|\.)?|DktEntry|ECF\ No|ID:|Date\ Filed)\b .{{0,80}}?
            \b(?:[Pp]age|Pg|PageID|PAGEID)\ ?[:\#.]*\ *\d {_STAMP_TAIL}
      | Case\ ?\d{{1,2}}:\d\d-\w{{2,4}}-\d+\S*\ +Document\ ?\d {_STAMP_TAIL}
      | Case[:\ ]\ *[\d-]+,?\ .{{0,60}}Page:?\ ?\d {_STAMP_TAIL}
      | \(?(?:Page|PAGE)\ ?ID\ ?\#?:?\ *\d+\)? | \#:\ ?\d+
      | (?:E-?|Electronically\ )[Ff]iled\b [^\n]{{0,60}} \d{{1,2}}:\d\d .{{0,40}}
      | (?:[A-Z\d\#][^\ ]*+\ ){{0,3}} (?:RECEIVED|FILED|E-Filed) [A-Z\ ,:]{{1,40}}
            \d\d?/\d\d?/\d{{4}},?\ +\d\d?:\d\d .{{0,160}}                # a day and a time, with no sentence
      | EX-\d[\w.()]*\ +\d+\ +[\w-]+\.(?:htm|txt)\b.{{0,90}}          # the header of an exhibit on EDGAR
      | (?:[A-Z]\w*+\ ){{1,3}} ID:\ [\dA-F]{{8}}-[\dA-F-]{{27}}         # a signing service's serial number
    )$""",
    re.VERBOSE,
)
"""What a court's filing system or a signing service prints on every page."""
_STAMP_END = re.compile(rf"{_STAMP_TAIL}$", re.VERBOSE)
_OPEN_STAMP = re.compile(r"(?i:\ (?:of|id|page|pg|pageid|desc|main)|[#:])$")
_LONGEST_STAMP_END = 45

EDGAR = re.compile(r"<PAGE>(?:\s+\d+)?$|Source: .{2,80}, [\w/ .()-]{1,20}, \d{1,2}/\d{1,2}/\d{4}$")

SOURCE_LINE = re.compile(rf"{EDGAR.pattern}|(?:file|https?)://\S+.{{0,40}}\b\d+ ?(?:of|/) ?\d+\b.{{0,40}}$")
"""Also the address and page that a browser prints."""
WATERMARK = re.compile(
    r"(?:D ?R ?A ?F ?T|COPY|CONFIDENTIAL|UNOFFICIAL(?: COPY)?|NOT AN OFFICIAL COPY|SAMPLE|VOID|SPECIMEN|DO NOT COPY)$"
)

NOTE_OR_ITEM = re.compile(r"[{\[]?¶|\d{1,3}\.?\s*(?:(?:See|Id|Ibid|Cf)\b|[A-Z].*\d\.$)|(?:See|Id|Ibid|Cf)\b")
NUMBERED_HEADING = re.compile(
    r"(?i:article|section|exhibit|schedule|count|part|chapter|appendix|annex|table|issue)\s+[\d.]+"
)
"""`ARTICLE 4` and `ARTICLE 5` look alike once their digits are gone."""

_ROMAN_WORD = re.compile(r"[ivx](?<!\w.)[ivx]{0,4}\b")
_NO_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_FEWEST_DIGITS = 6
_ALIKE = 0.75
"""OCR reads `Electronic Filing Agreement` as `Electronic FIiing Agreernent` on some pages."""
_PAGE_IN_HEAD = re.compile(r"\b(?:Page|PAGE|page|Pg\.?)[: ] *[-–]? ?(\d{1,5})\b|\((\d{1,4}) of \d+\)")
_NUMBER_AT_START = re.compile(rf"(?:{_DASH} ?)?(\d{{1,5}})(?: ?{_DASH})?(?:\s\s| [-–|] )")
_NUMBER_AT_END = re.compile(rf"(?:\s\s|\| )(?:{_DASH} ?)?(\d{{1,5}})(?: ?{_DASH})?$")
_NUMBER_ENDINGS = frozenset("0123456789-–—−‐~")


def is_on_rim(box: Box) -> bool:
    """Writers leave the ends of the page blank, so that is where stamps are put."""
    return box.bottom < _RIM or box.top > 1 - _RIM


def is_in_margin(box: Box) -> bool:
    return box.top < _MARGIN or box.bottom > 1 - _MARGIN


def is_wrapped_stamp(first: str, second: str) -> bool:
    """`… Filed 04/28/20 Page 16 of` above `30`."""
    if len(second) > _LONGEST_STAMP_END or len(first) > 4 * _LONGEST_STAMP_END:
        return False
    is_open = _OPEN_STAMP.search(first[-8:]) is not None or not (STAMP.match(first) or page_number(second))
    return is_open and _STAMP_END.match(second) is not None and STAMP.match(f"{first} {second}") is not None


def page_number(text: str) -> tuple[str, bool] | None:
    """The line's page number, if it is one, and whether the marks round it, as in `- 3 -`, make that certain."""
    return _page_number(text) if len(text) < _LONGEST_PAGE_NUMBER else None


@lru_cache(maxsize=2048)
def _page_number(text: str) -> tuple[str, bool] | None:
    if not (match := PAGE_NUMBER.match(text)):
        return None
    before, after = (match["dressed"] or "").strip(), (match["after"] or "").strip()
    if (before in ("(", "[")) != (after in (")", "]")):
        return None
    return match["label"].lstrip("0") or "0", before[:1].isalpha() or after[:1] in ("o", "O", "|") or bool(
        before and after not in ")]."
    )


def page_in_header(text: str) -> str | None:
    """The page number that a running header shows: after `Page`, or set apart at either end."""
    if ("age" in text or "AGE" in text or "Pg" in text or " of " in text) and (match := _PAGE_IN_HEAD.search(text)):
        return match[1] or match[2]
    match = _NUMBER_AT_START.match(text) or (text[-1] in _NUMBER_ENDINGS and _NUMBER_AT_END.search(text[-12:])) or None
    return match and match[1]


def without_numbers(text: str) -> bytes:
    """What stays the same in a header from page to page."""
    return text.encode("utf-8", "surrogatepass").translate(None, b"0123456789 \t")


def wording(text: str) -> bytes:
    """The same, where a line's place is known too: less its punctuation, case and a page number such as `iv`."""
    words = _ROMAN_WORD.sub("", text) if len(text) < 4 * _LONGEST_STAMP_END else text
    printed = words.encode("utf-8", "surrogatepass")
    return printed.translate(None, _NO_LETTERS).lower() or _shape(printed)


def _shape(number: bytes) -> bytes:
    """A telephone or Bates number, with zeros for its digits."""
    shape = number.translate(_TO_ZEROS, b" ")
    return shape if shape.count(b"0") >= _FEWEST_DIGITS else b""


def are_alike(key: bytes, other: bytes) -> bool:
    """Two wordings are the same but for a few letters."""
    if min(len(key), len(other)) < max(6, _ALIKE * max(len(key), len(other))):
        return False
    matcher = SequenceMatcher(None, key, other, autojunk=False)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE


def is_prose(text: str) -> bool:
    words = text.split()
    lower = sum(map(str.isalpha, filter(str.islower, words)))
    return (lower >= 3 and 2 * lower > len(words)) or (
        text[0].islower() and text[-1] in '.,;:”"' and "." not in text[:-2]
    )


def ends_sentence(text: str) -> bool:
    """`Cir. 2010).` or `Respondents.`: the last line of a paragraph can end two pages by chance."""
    return text.endswith((").", ",", ";", ".”", '."')) or (text[-1] == "." and " " not in text)
