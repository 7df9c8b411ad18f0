"""XML in a vocabulary that we don't know, read by the names that most vocabularies give to the same things."""

import re

from lexchunk.readers.markup import elements, roles
from lexchunk.readers.markup.elements import Element, name_of, short_text, text_before
from lexchunk.readers.markup.links import declare_linked_notes
from lexchunk.readers.markup.roles import BLOCK, INLINE, CitedAs, Role, Vocabulary, division
from lexchunk.readers.markup.vocabularies.case_law import CASE_LAW, REPORTED, page
from lexchunk.readers.markup.vocabularies.html import LONGEST_HEADING, by_attributes

_LABEL = re.compile(r"num|number|enum|label|no|nr|designator|enbez|sec(?:t|tion)?[_-]?(?:no|num|number)")
_TITLE = re.compile(r"head(?:ing|er|line)?|hd|title|titel|subject|caption|catch[_-]?line|section[_-]?(?:title|heading)")
_UNIT = re.compile(
    r"(?:sub)?(?:title|book|part|chapter|division|article|section|paragraph|clause|item|rule)"
    r"|schedule|annex|appendix|recital"
)
_SHORT_NAMES = {"para": "paragraph", "subpara": "subparagraph", "sec": "section", "sect": "section", "art": "article"}
_SHORT_NAMES |= {"exhibit": "annex", "provision": "section", "listitem": "item"}
_WHOLE_DOCUMENT = re.compile(r"case|docket|decision|judge?ment|contract|agreement|filing|record|doc(?:ument)?")
_LABEL_ATTRIBUTES = ("num", "number", "n", "no", "label", "prefix")
_TITLE_ATTRIBUTES = ("heading", "title")
_LONGEST_LABEL = 30
_LONGEST_VALUE = 60
_REACH = 4


def _prepare(root: Element) -> None:
    """Declares the units: elements that open with a number or a heading, as a child or in an attribute."""
    declare_linked_notes(root)
    for element in list(root.iter("*")):
        name = name_of(element)
        kind = name if _UNIT.fullmatch(name) else _SHORT_NAMES.get(name)
        if kind:
            _lift_attributes(element)
        if len(element) and not (element.text or "").strip() and (kind or _may_be_unit(element)):
            _declare_unit(element, kind)


def _may_be_unit(element: Element) -> bool:
    """A case's `<number>` opens no section, nor does a street's, a table's `<label>` or the root's `<title>`."""
    if element.getparent() is None or _WHOLE_DOCUMENT.fullmatch(name_of(element)):
        return False
    return UNKNOWN.role_of(element) in (None, BLOCK) and short_text(element, _LONGEST_VALUE) is None


def _declare_unit(element: Element, kind: str | None) -> None:
    title = next(filter(_is_title, element[:_REACH]), None)
    label = next(filter(_is_label, element[: 2 if title is element[0] else 1]), None)
    if label is None and (title is None or (title.getnext() is None and not (title.tail or "").strip())):
        return
    if label is not None and title is element[0]:
        title.tail, label.tail = elements.assignable(label.tail), None
        title.addprevious(label)
    element.set(elements.DIVISION, kind or ("crossheading" if label is None else "section"))
    for part, name in ((label, "label"), (title, "title")):
        if part is not None:
            part.set(elements.LABEL, name)


def _lift_attributes(element: Element) -> None:
    """`<clause number="4.2" heading="Rent">` shows both, unless its text has them too."""
    for tag, names, limit in (("heading", _TITLE_ATTRIBUTES, LONGEST_HEADING), ("num", _LABEL_ATTRIBUTES, 12)):
        value = next(filter(None, map(element.get, names)), "").strip()
        is_given = any(map(_is_label if tag == "num" else _is_title, element[:_REACH]))
        if 0 < len(value) <= limit and not is_given and not _opens_with(element, value):
            lifted = element.makeelement(tag)
            lifted.text, lifted.tail, element.text = elements.assignable(value), elements.assignable(element.text), None
            element.insert(0, lifted)


def _opens_with(element: Element, words: str) -> bool:
    return bool(
        re.match(rf"\W*+(?:[^\W\d]++\W++)?{re.escape(words.strip('().'))}(?!\w)", elements.first_words(element))
    )


def _is_label(element: Element) -> bool:
    return bool(_LABEL.fullmatch(name_of(element)) and short_text(element, _LONGEST_LABEL))


def _is_title(element: Element) -> bool:
    """A `<head>` or `<title>` that holds several elements and no words of its own is a container."""
    if not _TITLE.fullmatch(name_of(element)) or (len(element) > 1 and not (element.text or "").strip()):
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
        "annotations history": division("note"),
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
        # Outside HTML these names are ordinary words, and in TEI `<s>` is a sentence.
        "code time label output mark cite template dialog select button input video audio script": Role("unknown"),
        "s": lambda element: (
            roles.STRUCK if (text_before(element) + (element.tail or "")).strip() else Role("inline", before=" ")
        ),
        "lb linebreak": Role("line_break"),
        "informaltable": roles.TABLE,
        "row": roles.ROW,
        "entry cell ent": roles.CELL,
    },
    base=CASE_LAW,
    prepare=_prepare,
    by_attributes=_declared,
    fields={"title": "title"},
    citations=[CitedAs("citation", REPORTED), CitedAs("./@containing-doc", r"(.+ Code)$")],
)
