"""Page furniture that is known by its form alone."""

from __future__ import annotations

import re

_DASH = r"[-–—−‐~\uf02d]"
_PAGE = r"(?P<label> \d{1,5} | [ivxl]{1,6} | [A-Z]{1,2}-\d{1,3} | \d{1,3}a )"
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

_STAMP_TAIL = r"""(?i: [\d\ \#:/.,()-] | of | filed? | date | entry | id | page | pg | entered | desc | main
                    | document | exhibit | docket | on | [a-z]sd )*+"""
STAMP = re.compile(
    rf"""(?: (?:USCA\d*|Appellate|Appeal:|CASE|Case|USDC\ [\w/]+) .{{0,60}}?
            \b(?:Doc(?:ument|\.)?|DktEntry|ECF\ No|ID:|Date\ Filed)\b .{{0,80}}?
            \b(?:Page|Pg|PageID|PAGEID)\ ?[:\#.]*\ *\d {_STAMP_TAIL}
      | Case\ ?\d{{1,2}}:\d\d-\w{{2,4}}-\d+\S*\ +Document\ ?\d {_STAMP_TAIL}
      | Case[:\ ]\ *[\d-]+,?\ .{{0,60}}Page:?\ ?\d {_STAMP_TAIL}
      | \(?(?:Page|PAGE)\ ?ID\ ?\#?:?\ *\d+\)? | \#:\ ?\d+
      | (?:FILED:\ [A-Z\ ]+\ COUNTY\ CLERK|NYSCEF\ DOC\.\ NO\.)\ .*
      | (?:E-?|Electronically\ )[Ff]iled\b [^\n]{{0,60}} \d{{1,2}}:\d\d .{{0,40}}
      | Filing\ \#\ ?\d+\ E-Filed.*
      | (?:DocuSign|Docusign)\ Envelope\ ID:\ \S+
      | VerDate\ .*
    )$""",
    re.VERBOSE,
)
"""What a court's filing system or a signing service prints on every page."""

EDGAR = re.compile(r"<PAGE>(?:\s+\d+)?$|Source: .{2,80}, [\w/ .()-]{1,20}, \d{1,2}/\d{1,2}/\d{4}$")

WEB_PRINT = re.compile(r"(?:file|https?)://\S+.{0,40}\b\d+ ?(?:of|/) ?\d+\b.{0,40}$")
WATERMARK = re.compile(
    r"(?:D ?R ?A ?F ?T|COPY|CONFIDENTIAL|UNOFFICIAL(?: COPY)?|NOT AN OFFICIAL COPY|SAMPLE|VOID|SPECIMEN|DO NOT COPY)$"
)

_PAGE_IN_HEAD = re.compile(r"\b(?:Page|PAGE|page|Pg\.?)[: ] *[-–]? ?(\d{1,5})\b|\((\d{1,4}) of \d+\)")
_NUMBER_AT_START = re.compile(rf"(?:{_DASH} ?)?(\d{{1,5}})(?: ?{_DASH})?(?:\s\s| [-–|] )")
_NUMBER_AT_END = re.compile(rf"(?:\s\s|\| )(?:{_DASH} ?)?(\d{{1,5}})(?: ?{_DASH})?$")
_NUMBER_ENDINGS = frozenset("0123456789-–—−‐~")


def page_number(text: str) -> tuple[str, bool] | None:
    """The line's page number, if it is one, and whether the marks round it, as in `- 3 -`, make that certain."""
    match = PAGE_NUMBER.match(text) if len(text) < 60 else None
    if not match:
        return None
    before, after = (match["dressed"] or "").strip(), (match["after"] or "").strip()
    if (before in ("(", "[")) != (after in (")", "]")):
        return None
    return match["label"], before[:1].isalpha() or after[:1] in ("o", "O", "|") or bool(before and after not in ")].")


def page_in_header(text: str) -> str | None:
    """The page number that a running header shows: after `Page`, or set apart at either end."""
    if ("age" in text or "AGE" in text or "Pg" in text or " of " in text) and (match := _PAGE_IN_HEAD.search(text)):
        return match[1] or match[2]
    match = _NUMBER_AT_START.match(text) or (text[-1] in _NUMBER_ENDINGS and _NUMBER_AT_END.search(text[-12:])) or None
    return match and match[1]


def without_numbers(text: str) -> bytes:
    """What stays the same in a header from page to page."""
    return text.encode("utf-8", "surrogatepass").translate(None, b"0123456789 \t")
