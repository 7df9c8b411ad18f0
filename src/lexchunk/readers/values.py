"""Field values as people and programs write them, made into column values. What is unclear becomes None."""

import logging
import math
import re
from datetime import date, time
from functools import lru_cache
from typing import Any

from lexchunk.readers.raw import UnreadableError, storable
from lexchunk.settings.chunking import DOC_TYPES
from lexchunk.text.prose import squeeze

log = logging.getLogger(__name__)

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATES = [
    re.compile(pattern, re.VERBOSE | re.IGNORECASE | re.ASCII)
    for pattern in (
        r"(?P<year>\d{4}) [-/.] (?P<month>\d\d?) [-/.] (?P<day>\d\d?) (?!\d)",
        r"(?P<year>\d{4}) (?P<month>\d\d) (?P<day>\d\d) (?!\d)",
        r"(?:[a-z]{3,9},?\s)? (?P<month>[a-z]{3,9}) \.?\s (?P<day>\d\d?) [a-z]{0,2} ,?\s (?P<year>\d{4}) (?!\d)",
        r"(?:[a-z]{3,9},?\s)? (?P<day>\d\d?) [a-z]{0,2} [-\s] (?P<month>[a-z]{3,9}) [.,]?[-\s] (?P<year>\d{4}) (?!\d)",
        r"(?P<first>\d\d?) [-/.] (?P<second>\d\d?) [-/.] (?P<year>\d{4}) (?!\d)",
    )
]
# In order, so that "concurring in part and dissenting in part" is never taken for agreement.
_PART_WORDS = (
    ("dissent", "dissent"),
    ("inpart", "dissent"),
    ("concur", "concurrence"),
    ("syllabus", "syllabus"),
    *((word, "majority") for word in ("majority", "lead", "unanimous", "unamimous", "plurality")),
)


def as_id(value: Any) -> str | None:
    if isinstance(value, str):
        return storable(value.strip().replace("\0", "\ufffd")) or None
    if isinstance(value, dict) and len(value) == 1 and "$oid" in value:  # as mongoexport writes it
        return as_id(value["$oid"])
    if isinstance(value, float):  # pandas turns a column of integers into floats if one is missing
        return None if math.isnan(value) else str(int(value) if value.is_integer() else value)
    if isinstance(value, (bool, list, dict)):
        raise UnreadableError("bad_id", "the id is neither a string nor a number: name another field with --id-field")
    return None if value is None else str(value)


def as_name(value: Any) -> str | None:
    if isinstance(value, dict):  # "court": {"name": "Illinois Appellate Court", "id": 8837}
        value = value.get("name") or value.get("full_name")
    if isinstance(value, bool) or not isinstance(value, (str, int)):
        return None
    return storable(squeeze(str(value).replace("\0", " "))) or None


def as_date(value: Any, source: str | None = None) -> date | None:
    """The date, if the value names one day. Where it doesn't, `source` is named in a warning, once."""
    text = as_name(value)
    if text is None:
        return None
    found = _parse_date(text)
    if found is None and source is not None:
        warn_once(
            source, "date", f"the date {text[:40]!r} is ambiguous or no full date, and is ignored: write YYYY-MM-DD"
        )
    return found


def warn_once(source: str, topic: str, message: str) -> None:
    if not (given := _warnings(source, topic)):
        given.append(message)
        log.warning("%s: %s", source, message)


@lru_cache(maxsize=1024)
def _warnings(source: str, topic: str) -> list[str]:
    return []


def _parse_date(text: str) -> date | None:
    match = next(filter(None, (pattern.match(text) for pattern in _DATES)), None)
    if match is None:
        return None
    try:
        if "first" in match.re.groupindex:
            month, day = sorted((int(match["first"]), int(match["second"])))
            return date(int(match["year"]), month, day) if day > 12 or day == month else None
        name = match["month"]
        month = int(name) if name.isdigit() else _MONTHS.index(name[:3].lower()) + 1
        return date(int(match["year"]), month, int(match["day"]))
    except ValueError:
        return None


def as_opinion_part(value: Any) -> str | None:
    """From our own names, CourtListener's (`040dissent`) and the Caselaw Access Project's."""
    name = value.lower() if isinstance(value, str) else ""
    return next((part for word, part in _PART_WORDS if word in name), None)


def as_citation(value: Any) -> str | None:
    """Of parallel citations, the official or the first. CourtListener gives each in three parts."""
    if isinstance(value, list):
        official = [item for item in value if isinstance(item, dict) and item.get("type") == "official"]
        return next(filter(None, map(as_citation, official + value)), None)
    if isinstance(value, dict):
        parts = [as_name(value.get(key)) for key in ("volume", "reporter", "page")]
        return " ".join(map(str, parts)) if all(parts) else as_name(value.get("cite"))
    return as_name(value)


def as_field(name: str, value: Any, source: str | None = None) -> Any:
    """The value as one of a document's own fields; None if the field can't take it."""
    match name:
        case "date_filed":
            return as_date(value, source)
        case "doc_type":
            return kind if (kind := str(value).strip().lower()) in DOC_TYPES else None
        case "opinion_part":
            return as_opinion_part(value)
        case "citation":
            return as_citation(value)
        case "parties":  # A comma can't part them, as in "Acme, Inc.; Birch LLC".
            names = (
                re.split("[;\n]", value) if isinstance(value, str) else value if isinstance(value, list) else [value]
            )
            return tuple(filter(None, map(as_name, names))) or None
    return as_name(value)


def json_safe(value: Any) -> Any:
    """The value in types that strict JSON has, and with no NUL, which PostgreSQL refuses."""
    if isinstance(value, str):
        return value.replace("\0", " ")
    if isinstance(value, dict):
        return dict(zip(map(json_safe, map(str, value)), map(json_safe, value.values()), strict=True))
    if isinstance(value, (list, tuple)):
        return list(map(json_safe, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, (date, time)):
        return value.isoformat()
    if isinstance(value, bytes):
        return {"hex": value.hex()} if len(value) > 32 else value.hex()
    return value if value is None or isinstance(value, int) else str(value)
