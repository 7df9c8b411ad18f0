"""The pass that reads a document's title and parties off its front. It removes nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from lexchunk.layout import cases
from lexchunk.layout.captions import names, parties
from lexchunk.layout.captions.parties import BREAK
from lexchunk.layout.conventions.naming import Naming
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Line, is_rule
from lexchunk.text import prose

_NO_NAMING = Naming()
_LEAST = 60
"""A shorter text is a note or a scrap, and has no title."""
_FRONT = 9000
_LONGEST_PHRASE = 2500
"""The rest of a longer one is not read: it is a table of contents that lost its lines."""
_LEAST_PHRASE = 12
_LONGEST_TITLE = 400
_LONGEST_TITLE_LINE = 170
_MOST_PROSE_ABOVE = 700
_PREAMBLE = 2500
_WRAPS = 55
"""A longer line may have been ended by the margin."""

# Where a cover was run into one line, wide gaps are left, or at least the change from `AGREEMENT` to `This`.
_PHRASE_END = re.compile(r"\s(?:\s\s+|(?<=\t)|(?<=[A-Za-z]{3}\s)\s?(?=This [A-Z]|THIS [A-Z -]{5,80}(?:\(|,? [a-z])))")
_EXHIBIT = re.compile(
    r"(?i)(?:(?:exhibits?|ex-)\s*(?:no\.? *)?[\d(][\w.()-]*(?:\s+|$)|execution (?:version|copy)\s*|#+ )+"
)
_LEGEND = re.compile(r"(?i)confidential treatment|omitted|redacted|\*\*|securities act|exchange commission")
_BODY_STARTS = re.compile(
    r"(?i:whereas|recitals?\b|witnesseth|(?:table of )?contents?$|(?:article|section|sec\.) +(?:1|i)\b)|§|1\.(?:1|0|\s)"
)
_NO_TITLE = re.compile(
    r"""^(?i: this | these | whereas | by | between | see | page | pursuant | under | subject | source | please
        | dear )\b
      | ^\W*\d+[.)]\s | ^\(?[a-zA-Z][.)]\s | ^[(\[]
          | (?i:\b(?:is|are|shall|has|have|hereby|will\ be|must|you|please)\b) | [@$=] | ://
      | (?i: (?<!amendment)(?<!addendum)\ (?:no|number|id|date|\#|ref)\.?\ ?(?::|$|\d) ) | [:;；。]$ | \.\.\.""",
    re.VERBOSE,
)
_AFTER_TITLE = re.compile(
    r"""(?:,?\ +|\ ?[(\[]) (?i: (?:(?:made|entered\ into)\ )?(?:by\ and\ )?(?:between|among)\b | dated\b
        | effective\ as\b
                             | (?:the\ |this\ )?["“]agreement ) .* | (?<=[A-Za-z])\ ?\[\d\]$""",
    re.VERBOSE,
)
_LINKS = prose.words("and & of to for the on in regarding concerning restated")


class Phrase(NamedTuple):
    """A line, or a part of one that stands apart."""

    text: str
    apart: bool
    """A blank line or a wide gap comes before it."""


def find_title(draft: Draft) -> None:
    """A court's document has both from its caption."""
    naming, caption, source = draft.naming, draft.caption, draft.source
    if naming == _NO_NAMING or caption.case_name or (source.title and source.parties) or len(draft.text) < _LEAST:
        return
    first = draft.sheets[0]
    # A title that also heads every page was taken for furniture.
    heads = [line for line in first.furniture if first.lines and line.start < first.lines[0].start]
    phrases = list(_phrases(chain(heads, chain.from_iterable(sheet.lines for sheet in draft.sheets))))
    if not phrases:
        return
    front = "".join(("\n\n" if phrase.apart else "\n") + phrase.text for phrase in phrases).lstrip()
    at = _title_line(phrases, naming.kinds) if naming.kinds else None
    title = _stated(front, naming.stated)
    if not title:
        title, fallback = "" if at is None else _whole_title(phrases, at), _stated(front, naming.fallbacks)
        # The preamble repeats in full a title that was printed on two lines.
        title = fallback if fallback.lower().endswith(title.lower()) and len(fallback) > len(title) else title
    # Of a document of no known kind, only a title shows that it has parties at all.
    found = _parties(phrases, at, naming, draft.text) if title or not naming.needs_title else ()
    draft.caption = caption._replace(title=caption.title or title or None, parties=found)


def _parties(phrases: Sequence[Phrase], title_line: int | None, naming: Naming, text: str) -> tuple[str, ...]:
    front = _as_one_line(phrases)
    found = parties.labelled_parties(front, naming.party_label) if naming.party_label else ()
    if naming.party_lists and not found:
        found = (
            parties.listed_parties(front, naming.party_lists, naming.kinds)
            or parties.defined_bodies(front[:_PREAMBLE])
            or _letterhead(phrases, title_line)
        )
    return found or (parties.publisher(front, text, naming.publisher) if naming.publisher else ())


def _phrases(lines: Iterable[Line]) -> Iterator[Phrase]:
    left = _FRONT
    for line in lines:
        if is_rule(line.text):
            continue
        for number, part in enumerate(_PHRASE_END.split(line.text[:_LONGEST_PHRASE])):
            if exhibit := _EXHIBIT.match(part):
                part = part[exhibit.end() :]
            if text := prose.squeeze(part.replace("\xad", "")):
                yield Phrase(text, bool(number or line.gap))
                left -= max(len(text), _LEAST_PHRASE)
        if left <= 0:
            return


def _as_one_line(phrases: Sequence[Phrase]) -> str:
    """A short line, or one with a gap under it, ends where it does by design; any other only wraps."""
    parts, wraps = [], False
    for phrase, below in zip(phrases, [*phrases[1:], Phrase("", True)], strict=True):
        text = phrase.text
        if len(text) <= _WRAPS or not below.apart or below.text[:1].islower():
            wraps = len(text) > _WRAPS
        else:  # Text may be double-spaced, but a long title still ends with its line.
            wraps = text[-1].isalpha() and (wraps or not prose.is_title(text))
        parts.append(phrase.text if wraps else f"{phrase.text} {BREAK}")
    return " ".join(parts).replace(f" {BREAK}", BREAK)


def _stated(front: str, forms: Iterable[re.Pattern[str]]) -> str:
    titles = (names.tidy(match["title"]) for form in forms if (match := form.search(front)))
    return next((re.sub(r"(?<=[a-z])- (?=[a-z])", "", title) for title in titles if len(title) <= _LONGEST_TITLE), "")


def _title_line(phrases: Sequence[Phrase], kinds: re.Pattern[str]) -> int | None:
    """The first line above the body that names a kind of document."""
    prose_above, is_open = 0, False
    for index, (text, apart) in enumerate(phrases):
        if _BODY_STARTS.match(text) or prose_above > _MOST_PROSE_ABOVE:
            break
        title = _AFTER_TITLE.sub("", text[: 2 * _LONGEST_TITLE_LINE])
        goes_on = is_open and not apart
        if not goes_on and _may_be_title(title) and kinds.search(title):
            return index
        is_prose = cases.is_prose(text)
        # A disclaimer in capitals shows that it is prose only by a verb, on this line or one above.
        in_capitals = len(text) > _WRAPS and text.isupper() and (goes_on or prose.has_verb(text))
        is_open = (is_prose or in_capitals) and (text[-1].isalpha() or text[-1] == ",")
        if is_prose and not _LEGEND.search(text):
            prose_above += len(text)
    return None


def _may_be_title(text: str) -> bool:
    if not 0 < len(text) <= _LONGEST_TITLE_LINE or _NO_TITLE.search(text) or _LEGEND.search(text):
        return False
    is_short = text[0].isupper() and text.count(" ") < 6 and text[-1] not in ".,;"
    return (is_short or prose.is_title(text)) and not names.has_legal_form(text)


def _whole_title(phrases: Sequence[Phrase], at: int) -> str:
    """With the lines that it runs on from or into: `FIRST AMENDMENT`, `TO`, `CREDIT AGREEMENT`."""
    first = last = at
    while first and at - first < 3 and _runs_on(phrases[first - 1].text, phrases[first].text):
        first -= 1
    while last + 1 < len(phrases) and last - at < 4 and _runs_on(phrases[last].text, phrases[last + 1].text):
        last += 1
    title = names.tidy(_AFTER_TITLE.sub("", " ".join(phrase.text for phrase in phrases[first : last + 1])))
    return re.sub(
        r"^(.+) \1$", r"\1", title.rstrip(" /").removeprefix("Re: ").removeprefix("RE: ")
    )  # a cover's title and the first page's may meet


def _runs_on(above: str, below: str) -> bool:
    is_linked = (
        above[-1] == "," or prose.last_word(above).lower() in _LINKS or below.split()[0].lower() in _LINKS - {"the"}
    )
    lines = (_AFTER_TITLE.sub("", text) for text in (above, below))
    return is_linked and all(text.lower() in _LINKS or _may_be_title(text[:1].upper() + text[1:]) for text in lines)


def _letterhead(phrases: Sequence[Phrase], at: int | None) -> tuple[str, ...]:
    """The organisation whose name stands right above the title."""
    above = phrases[at - 1].text if at else ""
    is_named = re.fullmatch(names.NAME, above, re.VERBOSE) and names.is_body(above) and names.is_name(above)
    return (names.tidy(above),) if is_named else ()
