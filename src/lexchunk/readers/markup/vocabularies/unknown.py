"""XML in a vocabulary that we don't know, read by the names that most vocabularies give to the same things."""

from __future__ import annotations

import re

from lexchunk.readers.markup import elements, roles
from lexchunk.readers.markup.elements import Element, name_of, short_text
from lexchunk.readers.markup.links import declare_linked_notes
from lexchunk.readers.markup.roles import BLOCK, INLINE, Role, Vocabulary, division
from lexchunk.readers.markup.vocabularies.case_law import CASE_LAW, page
from lexchunk.readers.markup.vocabularies.html import LONGEST_HEADING, by_attributes

_LABELS = frozenset(
    ["num", "number", "enum", "label", "no", "nr", "sectno", "secno", "section_number", "section-number", "sectionnumber", "designator", "enbez"]
)
_TITLES = frozenset(["heading", "head", "header", "title", "hd", "subject", "catchline", "catch_line", "headline", "caption", "titel"])
_UNITS = {
    **{name: name for name in ["title", "book", "part", "subpart", "chapter", "subchapter", "division", "article", "section", "subsection"]},
    **{name: name for name in ["paragraph", "subparagraph", "clause", "subclause", "item", "rule", "schedule", "annex", "appendix"]},
    **{"para": "paragraph", "subpara": "subparagraph", "sec": "section", "sect": "section", "art": "article"},
    **{"recital": "recital", "exhibit": "annex", "provision": "section", "listitem": "item"},
}
_LABEL_ATTRIBUTES = ("num", "number", "n", "no", "label", "prefix")
_TITLE_ATTRIBUTES = ("heading", "title")
_LONGEST_LABEL = 30
_REACH = 4


def _prepare(root: Element) -> None:
    """Declares the units: elements that open with a number or a heading, as a child or in an attribute."""
    declare_linked_notes(root)
    for element in list(root.iter("*")):
        name = name_of(element)
        if name in _UNITS:
            _lift_attributes(element)
        opening = [] if (element.text or "").strip() else element[:_REACH]
        label = next((each for each in opening if _is_label(each)), None)
        title = next((each for each in opening if _is_title(each)), None)
        if label is not None and title is not None and title.getnext() is label:
            title.addprevious(label)
        # The root's `<title>` is the document's, and a record's `<number>` among its other fields is no label.
        is_numbered = label is not None and label is element[0] and (name in _UNITS or element is not root)
        if is_numbered or (title is not None and element is not root and title.getnext() is not None):
            if CASE_LAW.role_of(element) in (None, BLOCK) or name in _UNITS:
                element.set(elements.DIVISION, _UNITS.get(name, "section" if is_numbered else "crossheading"))
                for part, kind in ((label if is_numbered else None, "label"), (title, "title")):
                    if part is not None:
                        part.set(elements.LABEL, kind)


def _lift_attributes(element: Element) -> None:
    """`<clause number="4.2" heading="Rent">` shows both, unless its text has them too."""
    for tag, names, limit in (("heading", _TITLE_ATTRIBUTES, LONGEST_HEADING), ("num", _LABEL_ATTRIBUTES, 12)):
        value = next(filter(None, map(element.get, names)), "").strip()
        is_given = any(map(_is_label if tag == "num" else _is_title, element[:_REACH]))
        if 0 < len(value) <= limit and not is_given and not _opens_with(element, value):
            lifted = element.makeelement(tag)
            lifted.text, lifted.tail, element.text = value, element.text, None
            element.insert(0, lifted)


def _opens_with(element: Element, words: str) -> bool:
    opening = next((text for text in element.itertext() if text.strip()), "")
    return bool(re.match(rf"\W*+(?:[^\W\d]++\W++)?{re.escape(words.strip('().'))}(?!\w)", opening))


def _is_label(element: Element) -> bool:
    return name_of(element) in _LABELS and bool(short_text(element, _LONGEST_LABEL))


def _is_title(element: Element) -> bool:
    """A `<head>` or `<title>` that holds several elements and no words of its own is a container."""
    if name_of(element) not in _TITLES or (len(element) > 1 and not (element.text or "").strip()):
        return False
    return bool(short_text(element, LONGEST_HEADING))


def _declared(element: Element) -> Role | None:
    if kind := element.get(elements.DIVISION):
        return division(kind)
    return {"label": roles.LABEL, "title": roles.TITLE}.get(element.get(elements.LABEL)) or by_attributes(element)


def _loose_heading(element: Element) -> Role:
    """One that stands among the paragraphs of the root, or after the start of a unit."""
    is_heading = name_of(element) != "title" and element.getparent() is not None and _is_title(element)
    return roles.heading(0) if is_heading else BLOCK


UNKNOWN = Vocabulary(
    {
        "meta metadata teiheader": roles.FRONT_MATTER,
        "heading hd head title": _loose_heading,
        "toc cfrtoc tableofcontents table-of-contents": roles.CONTENTS,
        "quotedstructure quotedcontent quoted-block disp-quote extract": roles.QUOTATION,
        "fn ftnt ftn endnote note@place=foot note@place=bottom": roles.FOOTNOTE,
        "authorialnote": lambda element: roles.cited_note(element.get("marker")),
        "footnoteref footnote-ref fnref noteref xref@ref-type=fn": roles.MARKER,
        "prtpage": page,
        "pb": lambda element: Role("page", element.get("n")),
        "su super superscript superior hi@rend=sup hi@rend=superscript": roles.RAISED,
        "subscript inferior hi@rend=sub hi@rend=subscript": roles.LOWERED,
        "fraction frac fr": roles.FRACTION,
        "bold": roles.BOLD,
        "italic emphasis emph": roles.ITALIC,
        "underline": roles.UNDERLINED,
        "deleted deletion struck strikeout strikethrough stricken deletedtext": roles.STRUCK,
        "ref xref e hi term": INLINE,
        "lb linebreak": Role("line_break"),
        "informaltable": roles.TABLE,
        "row": roles.ROW,
        "entry cell ent": roles.CELL,
    },
    base=CASE_LAW,
    prepare=_prepare,
    by_attributes=_declared,
    fields={"title": "title"},
)
