"""The field's own exports, which are recognised by their keys: CourtListener and the Caselaw Access Project."""

import html
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from lexchunk.config import Config
from lexchunk.model.source import Mark
from lexchunk.readers.content import Content
from lexchunk.readers.markup import read_field, read_markup
from lexchunk.readers.raw import UnreadableError, storable
from lexchunk.readers.values import as_opinion_part

Record = dict[str, Any]


class Facts(NamedTuple):
    case: Record
    """Values for the document's own fields, such as `case_name`."""
    metadata: Record


class Export(NamedTuple):
    content: Callable[[Record, Config], Content]
    facts: Callable[[Record], Facts]
    doc_id: Callable[[Record], str | None]
    """The id of a record that has no id field."""


def recognise(keys: tuple[str, ...]) -> Export | None:
    if "casebody" in keys:
        return CASELAW_ACCESS
    has_own_text = "text" in keys and "plain_text" not in keys
    if not has_own_text and any(key in keys for key in _COURTLISTENER_MARKUP if key != "html"):
        return COURTLISTENER
    return None


_COURTLISTENER_MARKUP = (
    *("xml_harvard", "html_columbia", "html_lawbox", "html_anon_2020", "xml_scan", "html", "html_with_citations"),
)
_STAR_PAGE = re.compile(r"star-pagination|<page-number|page-label|<page_number")
_ESCAPE = re.compile(r"&(?:amp|lt|gt|quot|#39);")
_ID_IN_URL = re.compile(r"/(\d{1,18})/?(?:\?[^/]*)?$")


def _courtlistener_content(record: Record, config: Config) -> Content:
    """Star-paged markup, since it can be cited; else the court's own text; else any markup."""
    markups = [value for key in _COURTLISTENER_MARKUP if (value := _text(record.get(key)))]
    paged = next(filter(_STAR_PAGE.search, markups), None)
    plain = _text(record.get("plain_text"))
    if plain and not paged:
        # Many of its plain texts were escaped for the web: "Bonding &amp; Cas. Co."
        content = read_field(plain, config)
        return (
            Content(_ESCAPE.sub(lambda match: html.unescape(match[0]), content.text)) if content.is_plain else content
        )
    for markup in [paged, *markups] if paged else markups:
        content = read_markup(markup, config)
        if content.text.strip():  # A field may hold only an empty `<div>`.
            return content
    raise UnreadableError("no_text", "this CourtListener opinion has no text in plain_text or any markup field")


def _courtlistener_facts(record: Record) -> Facts:
    """An opinion's citations are its cluster's, which an export may nest or join to it."""
    cluster = record["cluster"] if isinstance(record.get("cluster"), dict) else {}
    metadata = {
        "cluster_id": _number(record.get("cluster_id") or cluster.get("id") or record.get("cluster")),
        "type": record.get("type") or None,
        "author_id": _number(record.get("author_id") or record.get("author")),
        "author": record.get("author_str") or None,
    }
    citations = cluster.get("citations") or record.get("citations")
    return Facts({"opinion_part": record.get("type"), "citation": citations}, metadata)


def _courtlistener_id(record: Record) -> str | None:
    number = _number(record.get("resource_uri"))
    return None if number is None else str(number)


def _number(value: Any) -> int | None:
    """The API gives a URL where the bulk files give the number in it."""
    match = _ID_IN_URL.search(f"/{value}"[-200:])
    return int(match[1]) if match else None


def _caselaw_content(record: Record, config: Config) -> Content:
    body = record["casebody"]
    data = body.get("data", body) if isinstance(body, dict) else body
    if markup := _text(data):
        content = read_field(markup, config)
    elif isinstance(data, dict) and isinstance(data.get("opinions"), list):
        content = read_markup(_caselaw_markup(data), config)
    else:
        raise UnreadableError("no_text", "this Caselaw Access Project record has no case body: export the full text")
    first_page = _text(record.get("first_page"))
    # Without later page breaks, the first page's number would be given to the whole case.
    is_paged = any(mark.kind == "page" for mark in content.marks) or first_page == record.get("last_page")
    if first_page and is_paged and not any(mark.kind == "page" and mark.start == 0 for mark in content.marks):
        return content._replace(marks=(Mark("page", 0, 0, storable(first_page)), *content.marks))
    return content


def _caselaw_markup(data: Record) -> str:
    """The text edition has one line a paragraph, and its opinions in a list."""

    def paragraphs(text: Any) -> str:
        return "".join(f"<p>{html.escape(line)}</p>" for line in (_text(text) or "").splitlines())

    opinions = (
        f'<opinion type="{as_opinion_part(opinion.get("type")) or ""}">{paragraphs(opinion.get("text"))}</opinion>'
        for opinion in data["opinions"]
        if isinstance(opinion, dict)
    )
    return f"<casebody>{paragraphs(data.get('head_matter'))}{''.join(opinions)}</casebody>"


def _caselaw_facts(record: Record) -> Facts:
    citations, jurisdiction = record.get("citations"), record.get("jurisdiction")
    cites = [item.get("cite") for item in citations if isinstance(item, dict)] if isinstance(citations, list) else []
    metadata = {
        "citations": cites,
        "jurisdiction": jurisdiction.get("name_long") if isinstance(jurisdiction, dict) else jurisdiction,
    }
    return Facts({"case_name": record.get("name_abbreviation") or record.get("name"), "citation": citations}, metadata)


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) and value and not value.isspace() else None


COURTLISTENER = Export(_courtlistener_content, _courtlistener_facts, _courtlistener_id)
CASELAW_ACCESS = Export(_caselaw_content, _caselaw_facts, lambda record: None)
