"""The document's fields, where its markup declares them: in metadata, or in the lines of a caption."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from lexchunk.authorities import spelling_of
from lexchunk.readers.markup.elements import DIVISION, Element, name_of, short_text
from lexchunk.readers.markup.roles import CitedAs, Vocabulary
from lexchunk.readers.values import as_date
from lexchunk.text.prose import squeeze

_DATE = re.compile(r"[A-Z][a-z]{2,8}\.? \d\d?,? \d{4}|\d\d? [A-Z][a-z]{2,8},? \d{4}|\d{4}-\d\d-\d\d")
_DECIDED = re.compile(r"\b(?:decided|filed)\b", re.IGNORECASE)
_NOT_DECIDED = re.compile(r"argued|heard|submitted|rehearing", re.IGNORECASE)
_NAMES_A_CASE = re.compile(r"\b(?:vs?|versus|in re|ex parte|matter of|estate of)\b", re.IGNORECASE)
_DOCKET_PREFIX = re.compile(r"^(?:[a-z]++ ){0,2}?nos?\. ?", re.IGNORECASE)
_PARTY_ROLES = re.compile(
    r"(?:(?:, |-| and )(?:cross-)?(?:plaintiff|defendant|appellant|appellee|petitioner|respondent)s?\b(?: in error)?)++"
    r"(?:,(?= vs?\.)|\.$)?",
    re.IGNORECASE,
)
_STAR_PAGE = re.compile(r"\*\d+")
_STEP = re.compile(r"(?<![^/])(?=[A-Za-z])")
_LONGEST_FIELD = 600
_MOST_PARTIES = 20


def declared_fields(root: Element, vocabulary: Vocabulary) -> dict[str, Any]:
    kind = vocabulary.doc_type
    fields: dict[str, Any] = {"doc_type": kind(root) if callable(kind) else kind}
    for name, paths in vocabulary.fields.items():
        values = (value for path in paths.split() for value in _values(root, path))
        if name == "parties":
            fields[name] = tuple(dict.fromkeys(values))[:_MOST_PARTIES]
        else:
            fields[name] = as_date(next(values, None)) if name == "date_filed" else next(values, None)
    return fields | {"citation": next(filter(None, (_cited(root, each) for each in vocabulary.citations)), None)}


def _cited(root: Element, citation: CitedAs) -> str | None:
    match = re.match(citation.pattern, "|".join(next(_values(root, path), "") for path in citation.paths.split()))
    return spelling_of(citation.template.format(*match.groups())) if match else None


def _values(root: Element, path: str) -> Iterator[str]:
    path, _, attribute = path.partition("/@")
    for element in root.iterfind(_STEP.sub("{*}", path)):
        if attribute:
            value = element.get(attribute, "")
        elif element.get(DIVISION) or short_text(element, _LONGEST_FIELD) is None:
            continue
        else:
            is_lines = not (element.text or "").strip() and all(name_of(child) == "p" for child in element)
            value = " ".join(map(_own_words, element)) if is_lines else _own_words(element)
        if value := squeeze(value):
            yield value[1:-1] if value[0] + value[-1] == "“”" else value


def _own_words(element: Element) -> str:
    """Without its notes and their markers."""
    inner = ("" if "note" in name_of(each) or "marker" in name_of(each) else _own_words(each) for each in element)
    return (element.text or "") + "".join(words + (each.tail or "") for words, each in zip(inner, element, strict=True))


def caption_value(field: str, element: Element, *, is_in_case: bool) -> str | date | None:
    """A document field from the caption line that declares it."""
    # Any web page may have a `class="date"`: it is a filing date only under a case's name.
    if field == "date_filed" and not is_in_case and "decisiondate" not in (name_of(element), element.get("class")):
        return None
    text = _STAR_PAGE.sub("", short_text(element, 400) or "").strip()
    if field == "case_name" and not _NAMES_A_CASE.search(text):
        return None  # A contract has parties too.
    if field == "docket_number":
        return _DOCKET_PREFIX.sub("", text).removesuffix(".")
    if field == "case_name":
        text = _PARTY_ROLES.sub("", text)
    if field != "date_filed":
        # A final period ends the line, unless it is an abbreviation's: "Acme, Inc."
        last_word = text.rpartition(" ")[2]
        return text.removesuffix(".") if len(last_word) > 5 else text
    decided = _DECIDED.search(text)
    match = _DATE.search(text, decided.end() if decided else 0)
    return as_date(match[0]) if match and (decided or not _NOT_DECIDED.search(text, 0, match.start())) else None
