"""What CourtListener, the Caselaw Access Project and other publishers of US case law add to HTML, or use as XML."""

import re

from lexchunk.readers.markup.elements import Element, classes_of, name_of, short_text
from lexchunk.readers.markup.roles import BLOCK, FOOTNOTE, INLINE, MARKER, CitedAs, Role, Rule, Vocabulary
from lexchunk.readers.markup.vocabularies.html import HTML
from lexchunk.readers.values import as_opinion_part

_PAGE_LABEL = re.compile(r"[\s*\[{]*+(?:page\s*+|\d++ [A-Z][\w.]*+ )?([\w.-]{1,12})[\s\]}]*+", re.IGNORECASE)
REPORTED = r"(\d+ [A-Z][\w. ']+ \d+|\[\d{4}\] [\w ]+\d(?: \(\w+\))?)(?: \(.*\))?$"
_CAPTION = {
    **dict.fromkeys(("docketnumber", "docket"), "docket_number"),
    **dict.fromkeys(("decisiondate", "date"), "date_filed"),
    "court": "court",
    "parties": "case_name",
}


def page(element: Element) -> Role:
    """A page marker, which gives the page in an attribute or as its text: `*153`, `130 STAT. 642`."""
    if (element.get("citation-index") or element.get("data-citation-index") or "1") != "1":
        return Role("removed_inline", "star_page")  # a parallel reporter's page
    given = element.get("label") or element.get("data-label") or element.get("P") or element.get("number")
    printed = short_text(element, 30)
    match = _PAGE_LABEL.fullmatch(given or printed or "")
    return Role("page", match[1]) if match and printed is not None else INLINE


def _opinion(element: Element) -> Role:
    part = as_opinion_part(element.get("data-type") or element.get("type") or element.get("opiniontype"))
    return Role("part", part) if part else BLOCK


def _note_or_marker(element: Element) -> Role:
    name = name_of(element)
    return MARKER if name in ("a", "sup") or (name == "span" and short_text(element, 8)) else FOOTNOTE


def _added_number(element: Element) -> Role | None:
    """Public.Resource.Org numbers paragraphs that the court didn't."""
    is_added = element.tag == "span" and classes_of(element) == classes_of(element.getparent()) == ["num"]
    return Role("removed", "paragraph_number") if is_added else None


def _caption_line(field: str) -> Rule:
    return lambda element: Role("caption", field) if name_of(element) in ("p", "h4", "div") else None


CASE_LAW = Vocabulary(
    {
        "casebody author attorneys judges otherdate headnotes summary disposition history seealso": BLOCK,
        "extracted-citation bracketnum": INLINE,
        "footnotemark footnote_reference .footnotemark": MARKER,
        "footnote footnote_body": FOOTNOTE,
        ".footnote": _note_or_marker,
        "page-number page_number .star-pagination .page-label .page-number .pagenum": page,
        "opinion .opinion": _opinion,
        "syllabus .syllabus": Role("part", "syllabus"),
        # CourtListener closes and reopens it round each citation.
        "pre@class=inline": Role("preformatted_inline", css="white-space:pre"),
        ".num": _added_number,
        **{name: Role("caption", field) for name, field in _CAPTION.items() if name != "date"},
        **{f".{name}": _caption_line(field) for name, field in _CAPTION.items()},
    },
    base=HTML,
    prepare=HTML.prepare,
    citations=[CitedAs(".//p[@class='case_cite']", REPORTED)],
)
