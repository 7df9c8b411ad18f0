"""Finds a document's title: the most prominent block of its front matter, whole across its line breaks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from typing import NamedTuple

from lexchunk.layout import cases
from lexchunk.layout.captions import dates, dockets, names
from lexchunk.layout.captions.rows import CaptionRow, is_role
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Line
from lexchunk.text import prose

_LEAST_TEXT = 60
"""A shorter text is a note or a scrap, and has no title."""
_FRONT = 9000
_LONGEST_LINE = 2500
_LONGEST_TITLE = 400
_LONGEST_PIECE = 220
_MOST_LINES = 3
_LINES_UNDER = 3
_FULL_LINE = 17
_FULL_PROSE = 50
_DISPLAY_SIZE = 15

# A line's weight starts as the scorer's probability that it is the title. These add to it, or take from it.
_OF_A_KIND = 0.9  # It names a kind of document: `Lease`.
_PLAIN = 0.4  # It doesn't, and then counts only above `_SURE`.
_LARGEST = 0.25
_SCHEDULE = 0.9
_NOT_FRONT = 0.4
_LATER = 0.002  # for each line above it
_AS_HEADER = -0.1  # in place of the probability, for a running header
_SURE = 0.7
_ENOUGH, _ENOUGH_IN_CAPTION = 0.45, 0.3
_AS_GOOD, _AS_GOOD_IN_CAPTION = 0.1, 0.4
"""Of those that are this near the best, the first is taken."""

_DIVISION = re.compile(r"(?i)(?:chapter|article|section|part|cap[ií]tulo)\ (?:1|I)\b")
_OF_A_SCHEDULE = re.compile(r"(?i)^(?:[\w-]+ )?(?:schedule|annex|appendix) \d")

# Where a cover was run into one line, wide gaps are left, or at least the change from `AGREEMENT` to `This`.
_PIECE_END = re.compile(r"\s(?:\s\s+|(?<=\t)|(?<=[A-Za-z]{3}\s)\s?(?=This [A-Z]|THIS [A-Z -]{5,80}(?:\(|,? [a-z])))")
_BEFORE_TITLE = re.compile(
    r"(?i)(?:(?:exhibits?|ex-)\s*(?:no\.? *)?[\d(][\w.()-]*(?:\s+|$)|execution (?:version|copy)\s*|#+ |►\w+ ?|re: )+"
)
_AFTER_TITLE = re.compile(
    r"""(?:,?\ +|\ ?[(\[]) (?i: (?:(?:made|entered\ into)\ )?(?:by\ and\ )?(?:between|among)\b | dated\b
            | table\ of\ contents | effective\ (?:as|date)\b | (?:the\ |this\ )?["“]agreement ) .*
      | (?<=[A-Za-z])\ ?\[\d\]$""",
    re.VERBOSE,
)
_NO_TITLE = re.compile(
    r"""(?i) ^(?: this | these | whereas | by | between | page | version | source | dear | (?:table\ of\ )?contents )\b
      | ^(?: (?:on\ |cross-)?appeals?\ from | on\ (?:petition|writ|motion) | petitions?\ for\ review | certiorari )\b
      | ^\W*\d+[.)]\s | ^\(?[a-z][.)]\s | [@$=] | :// | \.\.\. | ___ | [:;；。]$ | \*\*
      | ^(?: to | from | date | ref | time | dept | name | \w+\ \w+ed | [a-z\ ]{2,14}\ (?:no|date|ref)\.? )\ ?:
      | \b(?: is | are | shall | has | have | does | hereby | must | you | please | omitted | redacted | hon | esq
            | confidential\ treatment | (?:attorneys?|counsel)\ for | trial\ demanded | on\ (?:the\ )?briefs? )\b""",
    re.VERBOSE,
)
_LINKS = prose.words(
    """and & of to for the on in with under regarding concerning restated amended supplemental pursuant
    de des du der die del della sur über zur van"""
)


class _Piece(NamedTuple):
    """A line, or a part of one that stands apart."""

    text: str
    line: Line
    chance: float
    may_be_title: bool


def front_text(draft: Draft) -> str:
    """The start of the text, with a line for each printed line or column, and a blank line for each gap."""
    parts, left = [], _FRONT
    for line in chain.from_iterable(sheet.lines for sheet in draft.sheets):
        if left <= 0:
            break
        left -= len(line.text) + 10
        parts += ["\n\n" if line.gap else "\n", line.text[:_LONGEST_LINE]]
    return re.sub("  +", " ", _PIECE_END.sub("\n\n", "".join(parts).replace("\xad", "").replace("\t", "   "))).strip()


def find_title(draft: Draft, front_lines: int, front: str) -> str | None:
    """That of a document with no caption. `front_lines` is how far its front matter reaches."""
    naming, first = draft.naming, draft.sheets[0]
    if len(draft.text) < _LEAST_TEXT:
        return None
    if stated := _stated(front, naming.stated):
        return stated
    # A title that also heads every page was taken for furniture.
    heads = [line for line in first.furniture if first.lines and line.start < first.lines[0].start]
    every_line = chain.from_iterable(sheet.lines for sheet in draft.sheets)
    lines: Iterable[Line] = islice(every_line, front_lines + _LINES_UNDER)
    above, below = [*draft.declared.marks["heading"][:2], None, None][:2]
    if above and below and 0 < above.level < below.level:  # A subheading is no title, and none comes under one.
        lines = takewhile(lambda line: line.start < below.start, lines)
    pieces = [
        _piece(text, line, _AS_HEADER if line in heads else _chance(draft, line))
        for line in chain(heads, lines)
        for text in _PIECE_END.split(line.text[:_LONGEST_LINE])
    ]
    title = _most_prominent(pieces, naming.kinds, needs_kind=False)
    fallback = _stated(front, naming.fallbacks)
    # A preamble repeats the title in full, and knows it better than a line that names no kind of document.
    is_fuller = len(fallback) > len(title) and fallback.lower().endswith(title.lower())
    return fallback if is_fuller or (fallback and naming.kinds and not naming.kinds.search(title)) else title or None


def find_paper(draft: Draft, rows: Sequence[CaptionRow]) -> str | None:
    """The title of a court's paper, beside the parties or under them."""
    pieces = [
        _piece(row.cells[-1], row.line, _chance(draft, row.line)) for row in rows if row.cells and not row.is_prose
    ]
    return _most_prominent(pieces, draft.courts.papers, needs_kind=True) or None


def _chance(draft: Draft, line: Line) -> float:
    """Less for a line that is not even front matter."""
    odds = draft.odds.of(line)
    return odds.title - (1 - odds.front - odds.title) * _NOT_FRONT


def _stated(front: str, forms: Iterable[re.Pattern[str]]) -> str:
    front = f"\n{front}"
    titles = (names.tidy(match["title"]) for form in forms if (match := form.search(front)))
    return next((re.sub(r"(?<=[a-z])- (?=[a-z])", "", title) for title in titles if len(title) <= _LONGEST_TITLE), "")


def _piece(text: str, line: Line, chance: float) -> _Piece:
    text = prose.squeeze(text[: 2 * _LONGEST_PIECE].replace("\xad", ""))
    text = _AFTER_TITLE.sub("", text[lead.end() :] if (lead := _BEFORE_TITLE.match(text)) else text)
    is_other = not 0 < len(text) <= _LONGEST_PIECE or _NO_TITLE.search(text) or is_role(text) or cases.is_court(text)
    is_other = is_other or dockets.LABELLED.match(text) or dates.is_only_dates(text) or not re.search(r"[^\W\d]", text)
    is_prose = (cases.is_prose(text) and not line.look.bold) or (len(text) > _FULL_PROSE and ". " in f"{text[20:]} ")
    return _Piece(text, line, chance, not is_other and (chance > 0.6 or not is_prose))


def _weights(pieces: Sequence[_Piece], kinds: re.Pattern[str] | None, needs_kind: bool) -> Iterator[float]:
    sizes = sorted(piece.line.look.size for piece in pieces)
    for at, (text, line, chance, may_be_title) in enumerate(pieces):
        is_kind = may_be_title and kinds and kinds.search(text) and text[0] != "("
        is_kind = is_kind and not (names.has_legal_form(text) and _LINKS.isdisjoint(text.lower().split()))
        is_plain = may_be_title and not needs_kind and chance > _SURE
        if not (is_kind or (is_plain and not names.is_body(text) and not _DIVISION.match(text))):
            yield 0
            continue
        weight = (
            (chance if is_kind else chance - _PLAIN)
            + _OF_A_KIND * bool(is_kind)
            + _LARGEST * (line.look.size == sizes[-1] > sizes[0] + 1)
        )
        # A schedule that comes as a document of its own has its contract's name above it.
        yield weight + _SCHEDULE * bool(chance > 0.5 and _OF_A_SCHEDULE.search(text)) - _LATER * at


def _most_prominent(pieces: Sequence[_Piece], kinds: re.Pattern[str] | None, needs_kind: bool) -> str:
    pieces = [piece for piece in pieces if piece.text]
    weights = list(_weights(pieces, kinds, needs_kind))
    if max(weights, default=0) < (_ENOUGH_IN_CAPTION if needs_kind else _ENOUGH):
        return ""
    least = max(weights) - (_AS_GOOD_IN_CAPTION if needs_kind else _AS_GOOD)
    first = next(at for at, weight in enumerate(weights) if weight > max(0, least))
    middle = last = first
    while first and middle - first < _MOST_LINES and _runs_on(pieces[first - 1], pieces[first], pieces[first - 1]):
        first -= 1
    while (
        pieces[last + 1 :] and last - middle <= _MOST_LINES and _runs_on(pieces[last], below := pieces[last + 1], below)
    ):
        last += 1
    words = " ".join(piece.text for piece in pieces[first : last + 1]).split()
    while len(words) > 1 and words[-1].lower() in _LINKS:
        words.pop()
    title = re.sub(r"(?i)^(.+) \1$", r"\1", " ".join(words))  # A cover's title and the first page's may meet.
    return names.tidy(title.rstrip(" /"))[:_LONGEST_TITLE]


def _runs_on(above: _Piece, below: _Piece, new: _Piece) -> bool:
    """`new` is the one of the two that is not yet known to be of the title."""
    upper, lower = above.text, below.text
    if not (new.may_be_title or new.text.lower() in _LINKS) or (new.text.lower() == "and" and new.line.gap):
        return False
    is_open = upper[-1] in ",-–" or prose.last_word(upper).lower() in _LINKS or upper.count("(") > upper.count(")")
    if is_open or (new is below and _OF_A_SCHEDULE.search(upper) and upper[-1].isdigit()):
        return True
    one, other = above.line.look, below.line.look
    if below.line is above.line or (one.size, one.bold) != (other.size, other.bold):
        return False
    if lower.split()[0].lower() in _LINKS - {"die", "der", "de"} and upper.isupper() == lower.isupper():
        return lower[:4].lower() != "the " or new.chance > 0.5
    if upper.isupper() != lower.isupper() or names.has_legal_form(upper) or lower[0] + lower[-1] == "()":
        return False
    is_close = not below.line.gap or one.size > _DISPLAY_SIZE
    if new is above:
        return is_close and new.chance > 0.4 and not names.is_body(upper)
    is_full = len(upper) > _FULL_LINE and below.line.look.size > 0
    return is_close and ": " not in lower and (new.chance > 0.45 - 0.35 * is_full or lower[0].islower())
