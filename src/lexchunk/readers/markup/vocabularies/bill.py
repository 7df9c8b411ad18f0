"""The XML in which Congress drafts bills, resolutions and amendments. Its viewer adds `SEC.`, dashes and quotes."""

from lexchunk.readers.markup import roles
from lexchunk.readers.markup.elements import Element, all_text, name_of
from lexchunk.readers.markup.roles import BLOCK, INLINE, SKIP, CitedAs, Role, Vocabulary, divisions
from lexchunk.readers.markup.vocabularies.html import HTML
from lexchunk.readers.markup.vocabularies.uslm import US_LEVELS

_NAMED_LEVELS = {
    **{name: name.upper() for name in ("title", "division", "chapter", "part", "subdivision")},
    **{name: name.title() for name in ("subtitle", "subchapter", "subpart")},
}
_APPROPRIATIONS = {"appropriations-major": 1, "appropriations-intermediate": 2, "appropriations-small": 3}


def _number(element: Element) -> Role:
    unit = element.getparent()
    name = name_of(unit)
    if name == "section":
        return Role("label", before="SECTION " if unit.get("section-type") == "section-one" else "SEC. ")
    return Role("label", before=f"{_NAMED_LEVELS[name]} ", after="—") if name in _NAMED_LEVELS else roles.LABEL


def _header(element: Element) -> Role:
    name = name_of(element.getparent())
    if name in _APPROPRIATIONS:
        return roles.heading(_APPROPRIATIONS[name])
    if name == "section" or name in _NAMED_LEVELS:
        return roles.TITLE
    return Role("title", after="—" if all_text(element).endswith(".") else ".—")


BILL = Vocabulary(
    {
        "metadata distribution-code endorsement pagebreak after-quoted-block": SKIP,
        **divisions(US_LEVELS),
        "enum": _number,
        "header": _header,
        "text continuation-text": BLOCK,
        "toc": roles.CONTENTS,
        "quoted-block": lambda element: Role(
            "quotation", before="“", after="”" + element.findtext("after-quoted-block", "")
        ),
        "quote term": roles.QUOTED,
        "footnote": roles.FOOTNOTE,
        "footnote-ref": roles.MARKER,
        "fraction": roles.FRACTION,
        "superscript": roles.RAISED,
        "subscript": roles.LOWERED,
        "bold": roles.BOLD,
        "italic": roles.ITALIC,
        "deleted-phrase": roles.STRUCK,
        "added-phrase external-xref internal-xref short-title act-name sponsor cosponsor committee-name": INLINE,
        **roles.CALS_TABLE,
    },
    base=HTML,
    recognises=roles.with_root("bill resolution amendment-doc", "legis-body resolution-body amendment-block"),
    fields={"title": "legis-body/section//short-title metadata/dublinCore/title"},
    citations=[
        CitedAs("form/legis-num form/congress", r"H\. ?R\. ?(\d+)\|(\d+[a-z]+)", "H.R. {0}, {1} Cong."),
        CitedAs("form/legis-num form/congress", r"([HS][A-Z. ]+\d+)\|(\d+[a-z]+)", "{0}, {1} Cong."),
    ],
    doc_type="statute",
)
