"""Finds how a document says that it is itself cited: at its top, in its running header, or in a filing stamp."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice

from lexchunk.authorities import find_authorities, spelling_of
from lexchunk.citing.cite_as import pages_of_volume
from lexchunk.citing.dockets import docket_key
from lexchunk.citing.names import short_title
from lexchunk.families.forms import DOCKET_ENTRY, ENACTMENT, FEDERAL_REGISTER, SLIP_OPINION
from lexchunk.layout import cases
from lexchunk.model.stages import Frame
from lexchunk.text import prose

_FRONT = 3500
_MOST_MARGINS = 20
_LONGEST_LINE = 400
_HAS_NUMBER = re.compile("[0-9]").search
_CASE_HINT = re.compile(r"[0-9](?:\]|[\s-]++[A-Z][\w\s.'&()]{0,30}[\s.-][0-9]|:[A-Z0-9])")
_MOST_PROSE_LINES = 8
_CELL_GAP = re.compile(r"\s{3,}|\t")
_REPORTED = re.compile(r"(?<![\w.-])(\d{1,4}) ([A-Z][A-Za-z.'& ]{0,22}(?:\d(?:d|th)\b)?) ?(\d{1,8})(?![\w-])")
_LABEL = re.compile(r"(?i)[\W_]*(?:(?:[a-z]+ ){0,2}citation(?: n\w+\.?)?|cite as|reported at|ncn|ecli)?[\W_]*")
_LABELLED = re.compile(r"(?i)\W*(?:cite as|(?:neutral )?citation)")
_ISSUER = re.compile(r"(?i)\W*(?:[bm]\d* )?(?:(?:commission|council|delegated|implementing) )*")
_AFTER = re.compile(r"(?i)\W*(?:$|\(|\d|[—–]|of (?:the|\d)|[a-z ]{3,20}:)")
_OF_ANOTHER = re.compile(
    r"(?i)\b(?:appeals? (?:from|against)|below|cited|referred|see|(?:aff|rev)\w*['’]?[dg]|amend\w*|history|keycite"
    r"|distinguished|overruled|abrogated|superseded|repeal\w*|formerly|under|pursuant)\b"
)
_NAME_WORD = re.compile(r"[^\W\d_]{3,}")
_KINDS = {"opinion": ("case", "ecli"), "statute": ("act",), "regulation": ("act",), None: ("case", "ecli", "act")}


def own_citation(frame: Frame) -> str | None:
    """Of parallel citations, the one whose pages are marked in the text."""
    if frame.source.citation:
        return spelling_of(frame.source.citation)
    found = [*_in_front(frame), *_in_headers(frame)] if frame.doc_type in _KINDS else []
    labels = [page.label for page in frame.pages] if found[1:] else []
    paged = (citation for citation in found if _REPORTED.fullmatch(citation) and pages_of_volume(citation, labels))
    return next(paged, found[0]) if found else _by_volume(frame) or _docket_entry(frame)


def _by_volume(frame: Frame) -> str | None:
    """A running header may give the volume alone."""
    for header in _margins(frame):
        if slip := SLIP_OPINION.match(header):
            return f"{slip[1]} U.S. ___ ({slip[2]})"
        if (issue := FEDERAL_REGISTER.search(header)) and frame.pages and (frame.pages[0].label or "").isdecimal():
            return f"{issue[1]} Fed. Reg. {frame.pages[0].label}"
    return None


def _margins(frame: Frame) -> Iterator[str]:
    cuts = islice((cut for cut in frame.cuts if cut.reason.startswith("running_")), _MOST_MARGINS)
    return (frame.source.text[start:end] for start, end, _ in cuts)


def _in_front(frame: Frame) -> Iterator[str]:
    """Prose cites other cases, so under it a reporter's citation needs a label."""
    above, prose_lines = "", 0
    for line in filter(None, map(str.strip, frame.source.text[:_FRONT].split("\n"))):
        if _may_cite(line, frame) and len(line) < _LONGEST_LINE and not _leads_on(above):
            for cell in _CELL_GAP.split(line):
                yield from _own(prose.squeeze(cell), frame, prose_lines > 0)
        if (prose_lines := prose_lines + (len(line) > 40 and cases.is_prose(line))) > _MOST_PROSE_LINES:
            return
        above = line


def _may_cite(line: str, frame: Frame) -> bool:
    return bool(_CASE_HINT.search(line) if frame.doc_type == "opinion" else _HAS_NUMBER(line))


def _leads_on(line: str) -> bool:
    """The next line ends its sentence, or is what it announces: `On appeal from:`"""
    is_open = prose.last_word(line) in prose.MINOR_WORDS or (len(line) > 60 and line[-1] in ",;")
    return is_open or bool(_OF_ANOTHER.search(line[-60:]) and not _HAS_NUMBER(line[-6:]))


def _in_headers(frame: Frame) -> Iterator[str]:
    """It is the same from page to page, as a page's own number is not."""
    lines = Counter(cell for margin in _margins(frame) for cell in _CELL_GAP.split(margin))
    counts: Counter[str] = Counter()
    for line, times in lines.items():
        for citation in _own(prose.squeeze(line), frame) if _may_cite(line, frame) else ():
            counts[citation] += times
        if frame.doc_type == "regulation" and (code := find_authorities(line)[:1]) and code[0].kind == "code":
            counts[code[0].target] += times * line.endswith("Edition)")
    return (citation for citation, times in counts.items() if times > 1)


def _own(text: str, frame: Frame, is_under_prose: bool = False) -> Iterator[str]:
    """The citations of a line that says nothing else, but for a label or the document's own name."""
    kinds = _KINDS[frame.doc_type]
    bare = text[1:-1] if text[:1] + text[-1:] in ("()", "[]") else text
    if "act" in kinds and (enactment := ENACTMENT.match(bare)) and _AFTER.match(bare, enactment.end()):
        yield spelling_of(short_title(enactment[0]).replace("H. R.", "H.R.").replace("NO.", "No."))
    found = [(start, end, target) for start, end, target, kind in find_authorities(text) if kind in kinds]
    if not found and "case" in kinds and text[-1:] not in ".,;" and (not is_under_prose or _LABELLED.match(text)):
        found = list(_reported(text))
    if not found or not _AFTER.match(text, found[0][1]):
        return
    before = text[: found[0][0]]
    words = set(_NAME_WORD.findall(before.lower()))
    sides = list(filter(None, map(_NAME_WORD.findall, re.split(r" v\.? ", (frame.caption.case_name or "").lower()))))
    day = frame.caption.date_filed
    # A neutral citation has the year of the decision in it.
    is_named = all(map(words.intersection, sides)) if sides else bool(day and str(day.year) in found[0][2])
    is_named = is_named and prose.is_title(before)
    if (
        (is_named and (not is_under_prose or _LABELLED.match(text)))
        or _LABEL.fullmatch(before)
        or _ISSUER.fullmatch(before)
    ):
        yield from (target for start, _, target in found if not _OF_ANOTHER.search(text, 0, start))


def _reported(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _REPORTED.finditer(text):
        is_abbreviated = "." in match[2] or match[2].strip().isupper()
        if is_abbreviated and (reporter := _reporters().get(match[2].replace(" ", ""))):
            yield *match.span(), f"{match[1]} {reporter} {match[3]}"


@cache
def _reporters() -> dict[str, str]:
    """The usual spelling of each reporter, by its spellings less their spaces."""
    from reporters_db import EDITIONS, VARIATIONS_ONLY  # It reads 1 MB.

    spellings = {variation: usual[0] for variation, usual in VARIATIONS_ONLY.items() if len(usual) == 1}
    return {
        spelling.replace(" ", ""): usual for spelling, usual in (spellings | {name: name for name in EDITIONS}).items()
    }


def _docket_entry(frame: Frame) -> str | None:
    """A paper that was filed again as an exhibit has the stamp of that other case too."""
    own = docket_key(frame.caption.docket_number)
    stamps = islice((cut for cut in frame.cuts if cut.reason == "filing_stamp"), _MOST_MARGINS) if own else ()
    entries = {
        stamp["entry"]
        for start, end, _ in stamps
        if (stamp := DOCKET_ENTRY.search(frame.source.text, start, end))
        and own in ((key := docket_key(stamp["docket"]) or ""), key.partition(":")[2])
    }
    return f"ECF No. {entries.pop()}" if len(entries) == 1 else None
