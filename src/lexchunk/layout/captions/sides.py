"""Reads the case's name, and the parties on each side of it, off a caption."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexchunk.layout import cases
from lexchunk.layout.captions import dates, dockets, names
from lexchunk.layout.captions.rows import RIGHT_HALF, CaptionRow, is_role
from lexchunk.text import prose
from lexchunk.text.roles import ROLE_WORD

_VERSUS = re.compile(r"[-–—.\ ]* (?:v|vs|v/s|versus|against|v\ e\ r\ s\ u\ s) \.? [-–—\ ]*", re.VERBOSE | re.IGNORECASE)
_AND = re.compile(r"[-–— ]*and[-–—: ]*", re.IGNORECASE)
_WRITTEN_VERSUS = re.compile(r"(?<=[\w.,)]) (?:v\.?|[vV][sS]\.?|versus)(?: |$)|^v\. (?=[A-Z])")
_IN_RE = re.compile(r"(?i:in re|in the (?:matter|interest|estate) of|matter of|ex parte)\b:? ?|Re (?=[A-Z])")
_NEUTRAL_CITATION = re.compile(r",? (?:\[\d{4}\] [A-Z][A-Za-z]{1,7}(?: [A-Z][a-z]+)? \d|\d{4} [A-Z]{3,6}(?: \d|$))")
_FOUR_DIGITS = re.compile(r"[0-9][0-9]{3}")
_NAME_LABEL = re.compile(
    r"(?i:(?:in the [a-z ]{4,30} )?between|b e t w e e n|in the cause|case of|case name|re"
    r"|(?:\w+ ){0,2}citation(?= ?:)|and(?=:))\b ?:? ?"
)
_FROM_ROLE = re.compile(
    rf"(?!\.) [\W_]* (?<!for\ ) (?<!for\ the\ ) \b{ROLE_WORD}s?\b (?!\ (?:of|for)\b) .*", re.VERBOSE | re.IGNORECASE
)
# The lines round the parties that are none of them.
_NO_PARTY = re.compile(
    r"""\W* (?: before | b\ e\ f\ o\ r\ e | present | coram | argued | submitted | heard | decided | filed | syllabus
        | from\ the | \w+\ calendar
              | (?:on\ |an\ |cross-)?appeals?\ (?:from|against) | (?:on\ )?(?:petition|writ|certiorari|remand|review)
              | (?:the\ )?hon(?:\.|ou?rable|['’]ble) | (?:lord|lady|mrs?\.?)\ justice | judge | clerk | counsel
                  | attorneys?\ for
              | (?:not\ )?(?:for\ |to\ be\ )?(?:un)?publi(?:sh|shed|cation)
                  | (?:non-?\ ?|not\ )?(?:precedential|reportable)
              | this\ document | per\ curiam | opinion | memorandum | judgment | order | cite\ as | \w+\ term\b
                  | the\ court\b
              | division\ \w+$ | in\ the$ | at\ \w+$ ) (?!\w)
      | .*\b(?: circuit | division | jurisdiction | session | chamber | section | list | registry | clerk | judges?
          | JJ ) \W*$""",
    re.VERBOSE | re.IGNORECASE,
)
_NOT_IN_A_NAME = re.compile(r"\d+ [A-Z][\w. ]{0,12} \d|\(\d{4}\)|Cite as")
_NUMBER_ONLY = re.compile(r"^\W*(?:[A-Z]{1,4}\W?)?\d\S*(?: \S{1,4})?$")
_REMARK = re.compile(
    r""" ?\[\d{4}\].*| ?\((?:\d+|[^()]*\d{4}[^()]*|[^()]*[“"][^()]*|(?i:formerly|in |a |an |the )[^()]*)\)"""
    r"""|\[\w{1,3}\]|(?<=[A-Za-z.,])[*†]+|l{6,}"""
)
_NEXT_PARTY = re.compile(r";|¦|(?:^| )(?:\(\d\d?\)|\d\d?\.) ")
_AFTER_NAME = re.compile(
    rf""" ,(?!\ ?(?:{names.LEGAL_FORM}|(?i:jr|sr|ii|iii|et\ al|m\.d)\b))
        | \ (?: an?\ [A-Za-z] | (?i:individually|d/b/a|a/k/a|f/k/a|in\ (?:his|her|its|their)\b|on\ behalf
            |by\ and\ through) )
        | \ on\ \d""",
    re.VERBOSE,
)
_AND_OTHERS = re.compile(r"(?i),? (?:et\.? al|(?:and|&) (?:anr|anor|ors|others|another))\b.*")
_COUNSEL = re.compile(r"(?i)through ?:|through m[rs]|rep(?:resented|\.) by")
_DOCKET_BEFORE_NAME = re.compile(r"[A-Z]{0,2}\d[\dA-Z-]{3,}\d\. ")
_FIELD_LABEL = re.compile(r"[A-Z][a-z]+(?: [a-z]+){0,2}:")
_ROLE_AND_NAME = re.compile(rf"(?P<role>(?i:{ROLE_WORD}))s?:\ (?P<name>[A-Z(].*)", re.VERBOSE)
# What a citation adds to a name: `(No 2)`, or the docket number.
_AFTER_CITED_NAME = re.compile(r" \((?:No\.? \d+|(?P<docket>[\w ]{0,6}\d/\d+))\)$")
_ROLE_WORD = re.compile(ROLE_WORD, re.VERBOSE | re.IGNORECASE)
_LEADS_TO_ROLE = re.compile(rf"\.\.\.\ ?{ROLE_WORD}", re.VERBOSE | re.IGNORECASE)
_OF_A_PROCEEDING = re.compile("an? [a-z]")
"""`In the matter of an investigation` names no one."""
_LEAST_DIVIDE = 24
_MOST_ROWS = 70
_LONGEST_NAME = 170


class Sides(NamedTuple):
    case_name: str
    parties: tuple[str, ...]
    first: int
    stop: int
    """The rows that name them."""


def find_sides(rows: Sequence[CaptionRow], court: range) -> Sides | None:
    """`court` is the rows of the court's name.

    The best name is the one that the court cites itself by; the next, that of two sides with a line between them.
    """
    firsts = [_left(row) for row in rows]
    at = next((at for at, text in enumerate(firsts) if len(text) < 24 and _VERSUS.fullmatch(text)), None)
    if at is None:
        at = next((at for at, text in enumerate(firsts) if _joins_sides(text, rows, at)), None)
    cited = _cited_name(rows)
    sides = None if at is None else _two_sides(_left_column(rows, firsts, at, court), rows, at, ("", ""))
    if cited and sides:
        is_same = not set(cited.case_name.lower().split()).isdisjoint(" ".join(sides.parties).lower().split())
        return sides._replace(case_name=cited.case_name) if is_same else sides
    sides = sides or _written_name(rows, firsts, court, cited.first if cited else len(rows)) or cited
    if sides is None and at is None and (at := _role_between(firsts)):
        return _two_sides(_left_column(rows, firsts, at, court), rows, at, ("", ""))
    return sides or _labelled_sides(rows)


def _labelled_sides(rows: Sequence[CaptionRow]) -> Sides | None:
    """`Claimant: Ann Lane` above `Respondent: Orrin Ltd`"""
    found = {at: match for at, row in enumerate(rows) if (match := _ROLE_AND_NAME.fullmatch(row.text))}
    if len(found) != 2 or not _are_opposed(*(match["role"] for match in found.values())):
        return None
    first, second = (_parties([match["name"]]) for match in found.values())
    return (
        Sides(f"{first[0]} v. {second[0]}", (*first, *second), min(found), max(found) + 1) if first and second else None
    )


def _role_between(firsts: Sequence[str]) -> int | None:
    """A scan may have lost the `v.`. Then the sides are known only if just two lines each give a role."""
    roles = [at for at, text in enumerate(firsts) if is_role(text) and text[-1] != ":"]
    return roles[0] if len(roles) == 2 and _are_opposed(*(firsts[at] for at in roles)) else None


def _are_opposed(one: str, other: str) -> bool:
    """`1st Respondent` and `2nd Respondents` are on one side."""
    roles = [{role.lower() for role in _ROLE_WORD.findall(text)} for text in (one, other)]
    return roles[0] != roles[1]


def _left(row: CaptionRow) -> str:
    """The first cell, less a docket number that follows with no gap."""
    if not row.cells:
        return ""
    text = row.cells[0]
    if len(row.cells) > 1 and text == "AND" and row.columns[1] < RIGHT_HALF:  # the label of the name beside it
        text = "AND:"
    if len(row.cells) > 1 and _NAME_LABEL.fullmatch(text):
        text = f"{text} {row.cells[1]}"
    docket = dockets.LABELLED.search(text) if text[0] in "vV" and ("No" in text or "NO" in text) else None
    return text[: docket.start()].rstrip() if docket and docket.start() else text


def _joins_sides(text: str, rows: Sequence[CaptionRow], at: int) -> bool:
    """Where there is no `v.`, an `and` under a party's role divides the sides, unless the next has that role too."""
    if text[:4] != "AND:" and not (len(text) < 12 and _AND.fullmatch(text)):
        return False
    above = [row.text for row in rows[max(0, at - 3) : at] if row.has_role or _LEADS_TO_ROLE.search(row.text)]
    return bool(above) and _are_opposed(above[-1], next((row.text for row in rows[at:] if row.has_role), ""))


def _left_column(rows: Sequence[CaptionRow], firsts: Sequence[str], at: int, court: range) -> list[str | None]:
    """For each row its words in the parties' column, or None where the row bounds the parties."""
    versus = rows[at].columns[0]
    near = (column for row in rows[max(0, at - 6) : at + 7] for column in row.columns[1:])
    starts = [column - 3 for column in near if column >= max(_LEAST_DIVIDE, versus + 4)]
    divide = min([max(RIGHT_HALF, versus + _LEAST_DIVIDE // 2), *starts])
    texts: list[str | None] = []
    for index, (row, text) in enumerate(zip(rows, firsts, strict=True)):
        if not row.cells or _NEUTRAL_CITATION.match(f" {text}"):
            texts.append(None if len(row.line.text.replace(" ", "")) > 3 else "")
        elif row.columns[0] >= divide and not is_role(text):
            texts.append("")
        else:
            texts.append(None if index in court and not any(map(cases.is_court, row.cells[1:])) else text)
    return texts


def _bounds(text: str) -> bool:
    if _NO_PARTY.match(text) or cases.is_court(text):
        return True
    has_digit = any(map(str.isdigit, text))
    return has_digit and any(form.search(text) for form in (dockets.LABELLED, dates.DATE, _NOT_IN_A_NAME, _NUMBER_ONLY))


def _two_sides(
    texts: Sequence[str | None], rows: Sequence[CaptionRow], at: int, halves: tuple[str, str]
) -> Sides | None:
    """`halves` are the words before and after the `v.` in its own row."""
    first, above = _side_above(texts, rows, at, halves[0])
    stop, below = _side_below(texts, rows, at, halves[1] or (texts[at] or "").partition("AND:")[2].strip())
    sides = _parties(above), _parties(below)
    if not all(side and side[0][:1].isalnum() and len(side[0]) < _LONGEST_NAME for side in sides):
        return None
    listed = (part for side in sides for name in side for part in re.split(r"(?<=[A-Z.]{2}) and (?=[A-Z]{2})", name))
    parties = dict.fromkeys(names.tidy(_AND_OTHERS.sub("", name)) for name in listed)
    return Sides(f"{sides[0][0]} v. {sides[1][0]}", tuple(parties), first, stop)


def _side_above(texts: Sequence[str | None], rows: Sequence[CaptionRow], at: int, half: str) -> tuple[int, list[str]]:
    first, side = at, [half] if half else []
    for index in reversed(range(max(0, at - _MOST_ROWS), at)):
        text = texts[index]
        if text is None:
            if side:
                break
        elif text:
            label = _NAME_LABEL.match(text)
            if _COUNSEL.match(text):  # what was under it named lawyers, and no party
                side = []
                continue
            if side and (_IN_RE.match(text) or text[-1] == ":") and not label:
                if text[-1] != "," or rows[index + 1].line.gap:
                    break
                label = _IN_RE.match(text)
            if label:
                return index, [text[label.end() :], *side]
            if is_role(text) and not side:
                continue
            if is_role(text) and "debtor" in text.lower():  # the bankruptcy, in which this is one dispute
                break
            if side and (_bounds(text) or not _belongs_above(text, side[0], rows[index : first + 1], bool(half))):
                break
            if not side and dates.DATE.search(text):
                break
            first, side = index, [text, *side]
    return first, side


def _belongs_above(text: str, below: str, rows: Sequence[CaptionRow], is_written: bool) -> bool:
    """The line is more of the same list, or the start of the same name."""
    if is_written and (cases.is_prose(text) or rows[-1].line.gap or _WRITTEN_VERSUS.search(text)):
        return False
    is_open = (
        text.lower().endswith((*",;-&", "ex rel."))
        or prose.last_word(text).lower() in prose.DANGLING_WORDS
        or is_role(text)
    )
    if (
        is_open
        or is_role(below)
        or _AND.fullmatch(below)
        or below[0].islower()
        or below[0] == "("
        or re.match(r"[2-9]\. ", below)
    ):
        return True
    if text[-1] == "." and not names.has_legal_form(text) and len(prose.last_word(text)) > 3:
        return False
    is_together = not any(row.line.gap for row in rows[1:])
    return is_together and (text.isupper() == below.isupper() or not is_written)


def _side_below(texts: Sequence[str | None], rows: Sequence[CaptionRow], at: int, half: str) -> tuple[int, list[str]]:
    """Down to the side's role; or, if it has none, to the first gap."""
    stop, side = at + 1, [half] if half else []
    unbroken = None
    for index in range(at + 1, min(len(texts), at + _MOST_ROWS)):
        text = texts[index]
        if side and (_FROM_ROLE.search(side[-1]) or any(map(is_role, rows[stop - 1].cells[1:]))):
            return stop, side
        if (side and (text is None or _COUNSEL.match(text))) or (text and _FIELD_LABEL.fullmatch(text)):
            break
        if not text or (not side and (is_role(text) or dockets.LABELLED.match(text))):
            continue
        if is_role(text):
            return index + 1, side
        is_open = bool(side) and (side[-1][-1] in ",-" or prose.last_word(side[-1]).lower() in prose.DANGLING_WORDS)
        if side and ((not is_open and _bounds(text)) or len(text) > 2 * _LONGEST_NAME):
            break
        is_unlike = bool(side) and (text.isupper() != side[-1].replace("ET AL", "").isupper() or rows[index].is_prose)
        if side and not unbroken and not is_open and (rows[index].line.gap or is_unlike or side[-1][-1] == "."):
            unbroken = stop, side[:]
        stop, side = index + 1, [*side, text]
    return unbroken or (stop, side)


def _parties(lines: Sequence[str]) -> list[str]:
    """The names that surely start a party. After a comma, a name may be a description of the last."""
    parts = []
    for line in lines:
        name = _FROM_ROLE.sub("¦", line)
        is_whole = _AND.fullmatch(name) or names.has_legal_form(name) or re.search(r"\(\d\)$", name)
        parts.append(f"{'' if _AND.fullmatch(name) else name}{'¦' if is_whole else ''}")
    text = re.sub(r"(?<=[A-Z]{2})- (?=[A-Z]{2})", "", " ".join(parts))
    text = re.sub(rf"¦ (?={names.LEGAL_FORM}|OF\ |of\ )", " ", text, flags=re.VERBOSE)
    listed = (re.sub(r"^\W*(?:(?i:and) )?", "", _REMARK.sub("", part)) for part in _NEXT_PARTY.split(text))
    found = (names.tidy(_AFTER_NAME.split(part, maxsplit=1)[0]) for part in listed)
    return [
        name for name in found if any(map(str.isupper, name[:3])) and not name.upper().startswith(("DOES ", "ET AL"))
    ]


def _cited_name(rows: Sequence[CaptionRow]) -> Sides | None:
    """`R. v. Lane, 2031 SCC 17`. The first neutral citation is the decision's own; later ones are its authorities."""
    for index, row in enumerate(rows):
        for text in (_left(row), row.text) if _FOUR_DIGITS.search(row.text) else ():
            if citation := _NEUTRAL_CITATION.search(" " + text):
                label = _NAME_LABEL.match(text)
                name = names.tidy(text[label.end() if label else 0 : citation.start()])
                added = _AFTER_CITED_NAME.search(name)
                bare = name[: added.start()] if added else name
                if ":" in bare or not prose.is_title(bare) or _bounds(bare) or "Citation" in bare:
                    return None
                return Sides(bare if added and added["docket"] else name, (), index, index + 1)
    return None


def _written_name(rows: Sequence[CaptionRow], firsts: Sequence[str], court: range, limit: int) -> Sides | None:
    """A name that is written out: `Marsh v. Tidewater Supply Co.`, `In re Marsh`."""
    for at, text in enumerate(firsts[:limit]):
        if label := _NAME_LABEL.match(text) or _DOCKET_BEFORE_NAME.match(text):
            text = text[label.end() :]
        versus, in_re = _WRITTEN_VERSUS.search(text), _IN_RE.match(text)
        if not (versus or in_re) or at in court or _NOT_IN_A_NAME.search(text):
            continue
        texts = _left_column(rows, firsts, at, court)
        if in_re:
            stop, side = _side_below(texts, rows, at, text[in_re.end() :])
            party = names.tidy(re.sub(", an? .*", "", _REMARK.sub("", _FROM_ROLE.sub("", " ".join(side)))))
            if party and len(party) < _LONGEST_NAME and not cases.is_prose(party) and not _OF_A_PROCEEDING.match(party):
                return Sides(f"{in_re[0].rstrip(': ')} {party}", (), at, stop)
        elif versus:
            halves = text[: versus.start()].strip(), text[versus.end() :]
            sides = _two_sides(texts, rows, at, halves)
            if sides and all(map(prose.is_title, filter(str.islower, sides.case_name.split(" v. ")))):
                return None if cases.is_prose(sides.case_name) else sides
    return None
