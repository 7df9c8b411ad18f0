"""What an element means: in HTML, in the case-law publishers' markup, and in the XML of regulations and statutes."""

from __future__ import annotations

import re
from itertools import islice
from typing import Any, Literal, NamedTuple

from lxml import etree

from lexchunk.readers.values import as_opinion_part

Element = Any
Kind = Literal[
    "inline", "block", "skip", "line_break", "preformatted", "heading", "row", "line", "cell", "list", "item",
    "label", "footnote", "marker", "page", "part", "removed", "removed_inline", "preformatted_inline", "caption",
]  # fmt: skip


class Role(NamedTuple):
    kind: Kind
    label: str | None = None
    level: int = 0


INLINE, BLOCK, SKIP, LABEL, MARKER = Role("inline"), Role("block"), Role("skip"), Role("label"), Role("marker")
_BOILERPLATE, _CONTENTS = Role("removed", "boilerplate"), Role("removed", "table_of_contents")


def _all(names: str, role: Role) -> dict[str, Role]:
    return dict.fromkeys(names.split(), role)


_HTML = {
    **_all("html body p div section article main aside header blockquote center address figure figcaption", BLOCK),
    **_all("table thead tbody tfoot caption dl dt dd hr form fieldset legend details summary", BLOCK),
    **_all("a b i u s em strong span font small big sub cite q code tt abbr mark ins time wbr nobr img", INLINE),
    **_all("script style template noscript svg iframe select button del meta", SKIP),
    **_all("pre xmp listing plaintext", Role("preformatted")),
    **_all("ol ul", Role("list")),
    **_all("td th", Role("cell")),
    **{f"h{level}": Role("heading", level=level) for level in range(1, 7)},
    "br": Role("line_break"),
    "li": Role("item"),
    "tr": Role("row"),
    "sup": MARKER,
}
_CAPTION = {
    **_all("court", Role("caption", "court")),
    **_all("docketnumber docket", Role("caption", "docket_number")),
    **_all("parties", Role("caption", "case_name")),
    **_all("decisiondate date", Role("caption", "date_filed")),
}
_CASE_LAW = {
    **_all("casebody author attorneys judges otherdate headnotes summary disposition history seealso", BLOCK),
    **_all("footnotemark footnote_reference", MARKER),
    **_all("extracted-citation bracketnum", INLINE),
    **_all("footnote footnote_body", Role("footnote")),
    "syllabus": Role("part", "syllabus"),
}
# The Government Publishing Office's CFR, eCFR and Federal Register; then USLM and Akoma Ntoso.
_LEGISLATION = {
    **_all("fdsys ear lrh rrh gph", SKIP),
    **_all("toc cfrtoc", _CONTENTS),
    **_all("row boxhd", Role("row")),
    **_all("ent ched", Role("cell")),
    **_all("sectno num hed", LABEL),
    **_all("ftnt authorialnote", Role("footnote")),
    **_all("e ftref ref", INLINE),
    "fp": BLOCK,
    "su": MARKER,
}
_XML_HEADINGS = frozenset({"hd", "head", "heading", "subject", "reserved", "title", "hd1", "hd2", "hd3"})
_PAGE_TAGS = frozenset({"page-number", "page_number", "prtpage"})
_PAGE_CLASSES = frozenset({"star-pagination", "page-label", "page-number", "pagenum"})
_DEEPEST_LOOK = 16
_LONGEST_HEADING = 400
_LONGEST_BOILERPLATE = {"nav": 3000, "footer": 300}
_ITEM_LABEL = re.compile(r"\(?\w{1,4}\)|[\w.]{1,7}\.|\d{1,2}(?:\.\d{1,2})+|[•●·▪◦–—-]")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_PAGE_BREAK = re.compile(r"break-(before|after)\s*:\s*(?:always|page)", re.IGNORECASE)
_WORD_NOTE_ID = re.compile(r"(?:ftn|edn|sdfootnote)\d+")
_PAGE_LABEL = re.compile(r"[\s*\[{]*+(?:page\s*+)?([\w.-]{1,12})[\s\]}]*+", re.IGNORECASE)


def name_of(element: Element) -> str:
    tag = element.tag
    return tag.rpartition("}")[2].lower() if isinstance(tag, str) else ""


def short_text(element: Element, limit: int) -> str | None:
    """The element's text on one line; None if it is over `limit`, or so nested that asking would take long."""
    pieces, size, depth = [], 0, 0
    for event, node in etree.iterwalk(element, events=("start", "end")):
        if event == "start":
            pieces.append(" " if node.tag == "br" else node.text or "")
        elif node is not element:
            pieces.append(node.tail or "")
        size += len(pieces[-1]) + 4
        depth += 1 if event == "start" else -1
        if size > 4 * limit or depth > _DEEPEST_LOOK:
            return None
    text = " ".join("".join(pieces).split())
    return text if len(text) <= limit else None


def role_of(element: Element, depth: int, *, is_xml: bool) -> Role | None:
    """None for an element that we don't know."""
    name = name_of(element)
    if name in _PAGE_TAGS:
        return _page(element)
    if name == "opinion":
        return _opinion(element.get("type"))
    if len(element.attrib) and (role := _by_attributes(element, name)):
        return role
    if name in _CAPTION and name != "date":
        return _CAPTION[name]
    if is_xml and name in _XML_HEADINGS:
        return _xml_heading(element, name, depth)
    if name == "title":
        return SKIP
    if element.tag == "CONTENTS":  # In other people's XML, `contents` is the text itself.
        return _CONTENTS
    if name in _LONGEST_BOILERPLATE:
        return _BOILERPLATE if short_text(element, _LONGEST_BOILERPLATE[name]) else BLOCK
    role = _HTML.get(name) or _CASE_LAW.get(name) or (_LEGISLATION.get(name) if is_xml else None)
    if role and role.kind == "row":
        return _row(element)
    if role and role.kind == "heading" and short_text(element, _LONGEST_HEADING) is None:
        return BLOCK  # It was never closed, or is used for its large type.
    return role


def is_html(element: Element) -> bool:
    return name_of(element) in _HTML


def page_break_side(element: Element) -> str | None:
    """`before` or `after`, if the element's style starts a new page there."""
    match = _PAGE_BREAK.search(element.get("style") or "")
    return match[1].lower() if match else None


def _by_attributes(element: Element, name: str) -> Role | None:
    classes = (element.get("class") or "").lower().split()
    identifier, aria = element.get("id") or "", element.get("role")
    if _PAGE_CLASSES.intersection(classes):
        return _page(element)
    # A hidden block may be a collapsed section of the document; inline XBRL's hidden header never is.
    if _HIDDEN.search(element.get("style") or "") and (short_text(element, 200) is not None or _holds_xbrl(element)):
        return SKIP
    if aria == "doc-backlink" or "footnote-back" in classes:
        return SKIP
    if aria == "doc-noteref" or "footnotemark" in classes or ("footnote" in classes and _is_marker(element)):
        return MARKER
    if "footnote" in classes or aria in ("doc-footnote", "doc-endnote") or element.get("type") == "footnote":
        return Role("footnote")
    if name == "div" and _WORD_NOTE_ID.fullmatch(identifier):
        return Role("footnote")
    if name == "pre" and "inline" in classes:  # CourtListener closes and reopens it round each citation.
        return Role("preformatted_inline")
    if "opinion" in classes:
        return _opinion(element.get("data-type") or element.get("type") or element.get("opiniontype"))
    if "syllabus" in classes:
        return _CASE_LAW["syllabus"]
    if aria == "doc-toc":
        return _CONTENTS
    if (aria == "navigation" or identifier == "footer") and short_text(element, 300):
        return _BOILERPLATE
    if (
        name == "span"
        and classes == ["num"]
        and any(div.get("class") == "num" for div in islice(element.iterancestors(), 1))
    ):
        return Role("removed", "paragraph_number")  # Public.Resource.Org numbers paragraphs that the court didn't.
    return next((_CAPTION[word] for word in classes if word in _CAPTION and name in ("p", "h4", "div")), None)


def _is_marker(element: Element) -> bool:
    return name_of(element) in ("a", "sup") or (name_of(element) == "span" and bool(short_text(element, 8)))


def _holds_xbrl(element: Element) -> bool:
    return any(name_of(child).endswith("header") for child in element)


def _page(element: Element) -> Role:
    if (element.get("citation-index") or element.get("data-citation-index") or "1") != "1":
        return Role("removed_inline", "star_page")  # a parallel reporter's page
    given = element.get("label") or element.get("data-label") or element.get("P") or element.get("number")
    printed = short_text(element, 30)
    match = _PAGE_LABEL.fullmatch(given or printed or "")
    return Role("page", match[1]) if match and printed is not None else INLINE


def _opinion(kind: str | None) -> Role:
    part = as_opinion_part(kind)
    return Role("part", part) if part else BLOCK


def _xml_heading(element: Element, name: str, depth: int) -> Role:
    """The deeper the element, the deeper the heading; `HD1`, `HD2`… go deeper still among siblings."""
    parent = element.getparent()
    if parent is None or not short_text(element, _LONGEST_HEADING):
        return BLOCK
    if name == "hd" and name_of(parent) in ("auth", "source", "note", "ednote", "effdnot", "example"):
        return LABEL  # "Authority:" runs into its paragraph.
    rank = (element.get("SOURCE") or name)[-1]
    return Role("heading", level=depth + (int(rank) if rank in "123456789" else 0))


def _row(row: Element) -> Role:
    """Tables also lay out pages, and filings set each list item in one: `(a)` in one cell, its text in the next."""
    if short_text(row, 1500) is None or next(row.iterdescendants("table", "pre", "h1", "h2", "h3"), None) is not None:
        return BLOCK
    cells = [text for cell in row if (text := short_text(cell, 1500))]
    if len(cells) == 2 and _ITEM_LABEL.fullmatch(cells[0]) and " " in cells[1]:
        return Role("line")
    is_alone = row.getprevious() is None and row.getnext() is None
    return BLOCK if len(cells) == 1 and is_alone else Role("row")
