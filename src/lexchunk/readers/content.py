"""A document's text with the structure that its markup declared, and how markup is told from prose."""

import re
from datetime import date
from typing import Any, NamedTuple

from lexchunk.model.source import Look, Mark, SourceDocument

_OPENING = re.compile(
    r"""[\s\ufeff]*+ <(?:
          (?P<prolog> \?xml\s | !doctype\s | html[\s>] )
        | (?P<comment> !-- )
        | (?P<tag> [a-z][\w:.-]{0,40}+ ) (?: \s[^<>]{0,2000}+ | / )? >
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_SUBMISSION = re.compile(
    r"[\s\ufeff]*+(?:-----BEGIN PRIVACY-ENHANCED MESSAGE-----[^<]{0,1900}+)?"
    r"<(?:(?:SEC|IMS)-(?:DOCUMENT|HEADER)>|SUBMISSION>\s*+<ACCESSION-NUMBER>|DOCUMENT>\s*+<TYPE>[^<]*+<[^/])"
)
_BLOCK_TAG = re.compile(r"</(?:p|div|h[1-6]|li|tr|blockquote|pre|center)>|<(?:p|br)[\s/>]", re.IGNORECASE)


class Content(NamedTuple):
    text: str
    marks: tuple[Mark, ...] = ()
    court: str | None = None
    docket_number: str | None = None
    case_name: str | None = None
    date_filed: date | None = None
    doc_type: str | None = None
    title: str | None = None
    parties: tuple[str, ...] = ()
    looks: tuple[Look, ...] = ()
    citation: str | None = None

    @property
    def is_plain(self) -> bool:
        return not any(self[1:])

    def document(self, doc_id: str, encoding: str | None, **given: Any) -> SourceDocument:
        """`given` holds a record's own fields, which beat what the markup says."""
        known = self._asdict() | {name: value for name, value in given.items() if value is not None}
        return SourceDocument(doc_id, encoding=encoding, **known)


def is_submission(text: str) -> bool:
    """It is in the SGML of the SEC's EDGAR system."""
    return bool(_SUBMISSION.match(text)) and "<TEXT>" in text


def is_markup(text: str) -> bool:
    """Markup is wrapped in tags or cut into blocks by them. `<b> means bold` and EDGAR's `<PAGE>` are prose."""
    if "<" not in text[:2000]:
        return False
    opening = _OPENING.match(text)
    if (opening and opening["prolog"]) or is_submission(text):
        return True
    ending = text[-200:].rstrip()
    if opening and opening["tag"] and ending.lower().endswith(f"</{opening['tag'].lower()}>"):
        return True
    sample = text[:20_000]
    blocks = len(_BLOCK_TAG.findall(sample))
    if opening:
        return blocks >= 3 or (blocks > 0 and ending.endswith(">")) or (opening["tag"] or "").lower() == "pre"
    # Without an opening tag, it takes paragraphs that tags separate and blank lines don't.
    return blocks >= 3 and blocks > 4 * sample.count("\n\n") and ending.endswith(">")
