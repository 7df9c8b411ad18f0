"""The one string that a lawyer can paste for each chunk, and the fields that filters match.

All of it comes from the tables' columns, so it can be made again when `--metadata` changes a field.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from lexchunk.citing.courts import find_court
from lexchunk.citing.dockets import docket_key
from lexchunk.citing.names import short_case_name, short_title
from lexchunk.families.forms import FORMS, Form

_PLACE = (
    "pinpoint", "page_label_start", "page_label_end", "page_start", "opinion_part", "bates_start", "bates_end",
    "quote_depth",
)  # fmt: skip
_PARTS = {"syllabus": " (syllabus)", "concurrence": " (concurring opinion)", "dissent": " (dissenting opinion)"}
_FORMS = [(form, set(re.findall(r"\{(\w+)\}", form.name)), re.compile(form.starts)) for form in FORMS]
_PARAGRAPHS = re.compile(r"¶¶? (\w+)(?:–(\w+))?((?:–?\(\w+\))*)")
_LINES = re.compile(r"\w+:\d")
_DOCKET_TRIMMINGS = re.compile(r"^(?i:(?:[a-z]+ )*nos?\.? +)|(?<=\d{3})(?:-[A-Z]{2,4})+$")
_HYPHENS = str.maketrans("–‑‐", "---")
_FIRST_MARKED = 30
"""Headnotes may fill a report's first pages, and be left out of a copy."""
_LONGEST_REPORT = 500


def derived(
    document: Mapping[str, Any], chunks: Mapping[str, Sequence[Any]]
) -> tuple[dict[str, Any], dict[str, Sequence[Any]]]:
    """The columns of `documents`, and of `chunks`, that follow from the others."""
    court = find_court(document["court"])
    nulls = [None] * len(chunks["section_path"])
    columns = [chunks.get(name) or nulls for name in _PLACE]
    cite = _Citer(document, chunks, court.abbreviation if court else "").cite
    keys = {"court_id": court and court.id, "docket_key": docket_key(document["docket_number"])}
    return keys, {"cite_as": list(map(cite, *columns, chunks["section_path"]))}


def pages_of_volume(citation: str, labels: Iterable[str | None]) -> range:
    """The labels that are pages of the cited volume. None are, in a copy that is paged from 1."""
    first = int(citation.rpartition(" ")[2][-9:])
    numbers = {int(label) for label in set(labels) if label and label.isdecimal()}
    lowest = min(numbers, default=-1)
    return range(first, first + _LONGEST_REPORT) if first <= lowest <= first + _FIRST_MARKED else range(0)


class _Citer:
    def __init__(self, document: Mapping[str, Any], chunks: Mapping[str, Sequence[Any]], court: str) -> None:
        labels, depths = chunks.get("page_label_start") or (), chunks.get("quote_depth") or [None]
        self._form, self._name = _form_of(document, is_mail=depths[0] is not None)
        self._is_cited = bool(document["citation"])
        self._volume = pages_of_volume(document["citation"], labels) if self._form.is_reported else None
        self._first_page = None
        """That of the text above the first star page."""
        if self._volume and next(filter(None, labels)) == str(self._volume.start + 1):
            self._first_page = str(self._volume.start)
        self._restarted = _restarted(labels, chunks.get("page_start") or ()) if not self._volume else set()
        year = document["date_filed"] and str(document["date_filed"].year)
        self._close = f" ({court}{f' {year}' if year else ''})" if self._form.names_court and court else ""
        if document["court"] and not court:  # Only American courts speak of slip opinions.
            self._form = self._form._replace(page=self._form.page.replace(", slip op.", ""))

    def cite(
        self,
        pinpoint: str | None,
        first: str | None,
        last: str | None,
        sheet: int | None,
        part: str | None,
        bates_start: str | None,
        bates_end: str | None,
        quote_depth: int | None,
        section_path: Sequence[str] | None,
    ) -> str:
        if bates_start and not self._is_cited:
            return f"{bates_start} to {bates_end}" if bates_end not in (None, bates_start) else bates_start
        form, note = self._form, ""
        if pinpoint and pinpoint.startswith("n."):
            pinpoint, note = None, f" {pinpoint}"
        if (form.is_reported or not pinpoint) and (pages := _pages(first or self._first_page, last, self._volume)):
            place = form.page.format(pages) + note + f" (PDF p. {sheet})" * (first in self._restarted and not part)
        elif pinpoint:
            place = _provision(pinpoint, form)
        elif sheet:
            place = f"{note} (PDF p. {sheet})"
        else:
            place = note or (f", under “{short_title(section_path[-1])}”" if section_path and section_path[-1] else "")
        return f"{'Quoted in ' if quote_depth else ''}{self._name}{place}{self._close}{_PARTS.get(part or '', '')}"


@lru_cache(maxsize=4096)
def _pages(first: str | None, last: str | None, volume: range | None) -> str | None:
    if not first or (volume is not None and not (first.isdecimal() and int(first) in volume)):
        return None
    if not last or not first.isdecimal() or not last.isdecimal() or not 0 < int(last) - int(first) < 10:
        return first
    return f"{first}–{last[-2:] if first[:-2] == last[:-2] else last}"


def _restarted(labels: Sequence[str | None], sheets: Sequence[int | None]) -> set[str | None]:
    """The labels that an exhibit or an amendment, with pages of its own, uses again."""
    printed = {(label, sheet) for label, sheet in set(zip(labels, sheets, strict=False)) if label and sheet}
    first = dict(sorted(printed, reverse=True))
    return {label for label, sheet in printed if sheet > first[label] + 1}


def _form_of(document: Mapping[str, Any], is_mail: bool) -> tuple[Form, str]:
    case, title, citation = document["case_name"], document["title"], document["citation"] or ""
    fields = {
        "case": case and short_case_name(case),
        "title": title and title != case and short_title(title),
        "citation": citation,
        "docket": _DOCKET_TRIMMINGS.sub("", document["docket_number"] or "")
        .translate(_HYPHENS)
        .replace("-CV-", "-cv-"),
        "file": document["doc_id"].rstrip("/").rpartition("/")[2] or "document",
    }
    if is_mail and document["date_filed"]:
        fields |= dict(zip(("sender", "recipient"), document["parties"], strict=False))
        fields["date"] = document["date_filed"].isoformat()
    if fields["title"] and citation and citation.lower() in title.lower():
        fields["title"] = None
    known = {name for name, value in fields.items() if value}
    form = next(
        form
        for form, needed, starts in _FORMS
        if needed <= known
        and (not form.doc_types or document["doc_type"] in form.doc_types)
        and starts.match(fields[form.deciding] or "")
    )
    return form, form.name.format_map(fields)


@lru_cache(maxsize=4096)
def _provision(pinpoint: str, form: Form) -> str:
    if paragraphs := _PARAGRAPHS.fullmatch(pinpoint):
        first, last, subdivisions = paragraphs.groups()
        return form.paragraph[bool(last)].format(first, last) + subdivisions
    if _LINES.match(pinpoint):
        return form.lines.format(pinpoint)
    return (form.provision if pinpoint[0] in "§¶" else ", {}").format(pinpoint)
