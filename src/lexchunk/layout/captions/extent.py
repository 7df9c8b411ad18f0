"""How far a caption reaches. It takes in the judges, counsel and the paper's title, and nothing of the body."""

from __future__ import annotations

import re
from collections.abc import Sequence
from string import ascii_lowercase

from lexchunk.layout import cases
from lexchunk.layout.captions import dates
from lexchunk.layout.captions.openings import opening_of
from lexchunk.layout.captions.rows import Row
from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.lines import LONG_LINE, Line
from lexchunk.text import prose
from lexchunk.text.roles import ROLE_WORD

_FIRST_PARAGRAPH = re.compile(r"(?:[{\[]?¶ ?[12]\b[}\].]?|\[[12]\]|[12]\.?) +(?=[A-Z“\"‘])|[12]\.(?=[A-Z][a-z])")
_FIRST_HEADING = re.compile(
    r"""(?: (?:(?:part\ )?I|A|1)[.)]?\ +(?:[-–—]\ )? )?
        (?: introduction | (?:\w+\ ){0,3}background | (?:the\ )?facts | overview | summary | synopsis | headnotes?
            | held
          | preliminary\ statement | (?:table\ of\ )?contents | index | statement\ of\ [\w ]+ | nature\ of\ the\ \w+
          | questions?\ presented | proceedings | examination ) [.:]? $
      | (?-i: I\.?$ | I\.\ +[A-Z]\w+(?!.*(?:,|Esq)) | Q[.:]?\s | THE\ (?:COURT|CLERK|WITNESS): | Held\b )""",
    re.VERBOSE | re.IGNORECASE,
)
_APPEARANCE = re.compile(
    r"""\bon\ (?:the\ |joint\ )?(?:briefs?|memorand(?:a|um)\ for)\b | \bargued(?:\ the\ cause)?,?\ for\b
        | \bpro\ se\.$ | \b[Ii]nstructed\ by\b
      | [A-Z][\w.]+\)?,?\ (?:appeared\ )?(?:for|on\ behalf\ of)\ (?:the\ )?
        (?i:[a-z-]*(?:appell|petitioner|respondent|plaintiff|defendant|amic|claimant|applicant))[^.]*\.?$
      | ^For\ (?:the\ )?(?:Appell|Respond|Petition|Plaintiff|Defendant)\w+:""",
    re.VERBOSE,
)
# What the lines under the parties say: who sat, who appeared, where they are found and where the case came from.
_OF_A_CAPTION = re.compile(
    rf"""\b(?: judges? | justices? | jj? | hon | before | coram | present | counsel | attorneys? | esq | llp | [qks]c
             | solicitors? | barrister | representation | appearances? | clerk | reporter | argued | submitted | heard
             | hearing | decided | filed | appeals?\ from | certiorari | petition\ for | affirmed | reversed | dismissed
             | vacated | circuit | district | county | (?:un)?published | publication | copyright | suite | street
                 | avenue
             | for\ (?:the\ )?\W?{ROLE_WORD}s? | pro\ se | briefs? | tel | fax | telephone | facsimile )\b
       | @ | \d{{3}}\W{{1,2}}\d{{4}} | \b\d{{5}}\b | ^[a-z\ ()]{{3,40}}:\ +\S | \bnos?\.""",
    re.VERBOSE | re.IGNORECASE,
)
_LABELLED_FIELD = re.compile(r"[A-Z][A-Za-z ()]{2,30}: ?(?:$|[A-Z\d][^:]{0,60}$)")
_LABELLED_HEADING = re.compile(r"(?:[IVX]+|[A-D]|\d)\. +[^,]*$")
_BARE_TITLE = re.compile(r"(?i)(?:approved|memorandum|reasonsfor|corrected)?(?:opinion|judgment|decision|order)\W*\d?")
_MOST_PROSE_ABOVE = 1100
_MOST_PROSE_AMONG = 2000
_MOST_PROSE_BETWEEN_SIDES = 100
_ROWS_OF_TWO_SIDES = 3
_LONGEST_NOTICE = 4
"""Under the first lines of a caption, more rows of prose together are the body."""
_MOST_ROWS_ABOVE = 75
_MOST_COUNSEL_ROWS = 12
_VERSUS = prose.words("v v. vs. V. versus -against-")
_AUTHOR_WITHIN = 3
_LONGEST_AUTHOR = 55
_SHORT_ASIDE = 200
_PANEL_OR_DATE = re.compile(r"\(?(?i:before|present|sitting|argued|submitted|decided|filed)\b:? +[A-Z\d]")


def front_rows(lines: Sequence[Line], courts: Courts) -> list[Row]:
    """Down to what can only be the body, or until there has been more prose than any caption holds."""
    rows: list[Row] = []
    words = run = 0
    in_side = False
    for at, line in enumerate(lines):
        row = Row(line)
        words, run = (words + len(line.text), run + 1) if row.is_prose else (words, 0)
        in_side = row.text in _VERSUS or (in_side and not row.has_role)
        if words > _MOST_PROSE_AMONG or (run > _LONGEST_NOTICE and at > 2 * run and not in_side):
            break
        if at > 1 and (_starts_body(row) or _opens_opinion(row, lines, at, courts)):
            break
        rows.append(row)
    return rows


def _starts_body(row: Row) -> bool:
    text = row.text
    if (label := _FIRST_PARAGRAPH.match(text)) and (row.is_prose or not prose.is_title(text[label.end() :])):
        return not text[0].isdigit() or len(row.cells) < 3
    return len(text) < 60 and _FIRST_HEADING.match(text) is not None


def _opens_opinion(row: Row, lines: Sequence[Line], at: int, courts: Courts) -> bool:
    """The name of a judge who only sat has no colon or prose after it; and an author may be named above the panel."""
    if not (courts.opening_hint and courts.opening_hint.search(row.text)) or prose.ends_in_names(lines[at - 1].text):
        return False
    below = [line.text for line in lines[at + 1 : at + 4]]
    if opening := opening_of(row.text, courts):
        if opening.is_bare and not row.line.gap and _is_cut_short(lines[at - 1].text):
            return False
        if opening.runs_in:
            return len(row.cells) <= 1 + row.is_prose
        is_in_caption = len(row.cells) > 1 or any(_PANEL_OR_DATE.match(text) for text in below[:1])
        return not is_in_caption and (not opening.is_bare or row.text[-1] in ":—–")
    opening = opening_of(" ".join([row.text, *below]), courts)
    return opening is not None and not opening.is_bare


def _is_cut_short(text: str) -> bool:
    """`… at Roanoke. James Cole, Senior`, with `Judge.` on the next line."""
    return _LONGEST_AUTHOR < len(text) < LONG_LINE // 2 and text[-1].isalpha() and ", " in text[-20:]


def is_near_top(rows: Sequence[Row], at: int) -> bool:
    """A notice or a firm's address may stand above a caption, but no more."""
    return at <= _MOST_ROWS_ABOVE and sum(len(row.text) for row in rows[:at] if row.is_prose) <= _MOST_PROSE_ABOVE


def parties_limit(rows: Sequence[Row], start: int) -> int:
    """The parties end with the last line that gives one's role; or else they stand above the prose.

    Their descriptions may read like prose, but once both sides are known only a little is allowed.
    """
    last, seen, words = start - 1, 0, 0
    for at, row in enumerate(rows[start:], start):
        words += len(row.text) * row.is_prose
        if seen >= _ROWS_OF_TWO_SIDES and (words > _MOST_PROSE_BETWEEN_SIDES or (words and cases.is_court(row.text))):
            break
        if not _VERSUS.isdisjoint(row.cells[:1]) or row.has_role:
            last, seen, words = at, seen + 1, 0
    return prose_start(rows, last + 1)


def has_roles(rows: Sequence[Row]) -> bool:
    return any(re.search(ROLE_WORD, row.text, re.VERBOSE | re.IGNORECASE) for row in rows if not row.is_prose)


def prose_start(rows: Sequence[Row], start: int) -> int:
    """The first row from `start` on that begins a paragraph of the body."""
    at = start
    while at < len(rows):
        if rows[at].is_prose:
            end = _aside_end(rows, at)
            if end is None:
                while at > start and rows[at].text[:1].islower() and not prose.ends_closed(rows[at - 1].text):
                    at -= 1
                return at - (at > start and rows[at].is_prose and _begins_above(rows[at - 1].line, rows[at].line))
            at = end
        at += 1
    return len(rows)


def _aside_end(rows: Sequence[Row], at: int) -> int | None:
    """If this prose is part of the caption, its last row: it names counsel, or more of the caption follows it."""
    if all(";" in row.text and not row.is_prose for row in (rows[at - 1], *rows[at + 1 : at + 2])):
        return at  # an officer's description, in a list of parties
    for end in range(at, min(len(rows), at + _MOST_COUNSEL_ROWS)):
        text = rows[end].text
        if len(text) > 130 or (text[-1:] == "." and len(prose.last_word(text)) > 4) or _APPEARANCE.search(text):
            if _APPEARANCE.search(" ".join(row.text for row in rows[at : end + 1])) and len(text) < 600:
                return end
            break
    if len(rows[at].text) < _SHORT_ASIDE and not any(map(str.isalpha, dates.without_dates(rows[at].text))):
        return at  # `Rendered on the 3rd day of March, 2031.`
    end = next((end for end in range(at + 1, len(rows)) if not rows[end].is_prose), len(rows))
    is_short = sum(len(row.text) for row in rows[at:end]) < _SHORT_ASIDE
    if is_short and any(row.line.gap and _PANEL_OR_DATE.match(row.text) for row in rows[end : end + 3]):
        return end - 1
    fields = [end for end in range(at + 1, len(rows)) if _LABELLED_FIELD.match(rows[end].text)]
    return fields[0] if len(fields) > 1 else None


def _begins_above(above: Line, line: Line) -> bool:
    """The first line of a paragraph may be too full of names to pass for prose."""
    is_full = len(above.text) > 0.75 * len(line.text) and not prose.ends_closed(above.text)
    return line.gap <= 1 and is_full and any(map(str.islower, above.text.split()))


def top(rows: Sequence[Row], at: int) -> int:
    """From the top of the page, or from under a notice."""
    while at and not rows[at - 1].is_prose and not _ends_paragraph(rows[at - 1].text):
        at -= 1
    return at


def _ends_paragraph(text: str) -> bool:
    return text[-1:] == "." and (text[0].islower() or len(text) > 60)


def stop(rows: Sequence[Row], known: int, courts: Courts) -> int:
    """After the last row that speaks of the case. Whatever stands between that and the prose is a heading."""
    end = len(rows)
    for at in range(max(known, end - _AUTHOR_WITHIN), end):
        text = rows[at].text
        if len(text) < _LONGEST_AUTHOR and not prose.ends_in_names(rows[at - 1].text) and opening_of(text, courts):
            end = at
            break
    last = next((at + 1 for at in reversed(range(known, end)) if _speaks_of_case(rows[at])), known)
    while last < end and (not rows[last].text[:1].strip(ascii_lowercase) or prose.ends_in_names(rows[last - 1].text)):
        last += 1
    return last


def _speaks_of_case(row: Row) -> bool:
    text = row.text
    if row.has_role or _BARE_TITLE.fullmatch(text.replace(" ", "")) or dates.DATE.search(text):
        return True
    return _OF_A_CAPTION.search(text) is not None and not _LABELLED_HEADING.match(text)
