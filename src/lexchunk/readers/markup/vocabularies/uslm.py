"""USLM: the US Code, public laws, statute compilations, bills and the CFR."""

from lexchunk.readers.markup import roles
from lexchunk.readers.markup.elements import Element, name_of, short_text
from lexchunk.readers.markup.roles import BLOCK, INLINE, SKIP, CitedAs, Role, Vocabulary, division, divisions
from lexchunk.readers.markup.vocabularies.case_law import page
from lexchunk.readers.markup.vocabularies.html import HTML

US_LEVELS = (
    "title subtitle division subdivision chapter subchapter part subpart article subarticle section subsection "
    "paragraph subparagraph clause subclause item subitem subsubitem"
)
_IDENTIFIER = ".//*[@identifier]/@identifier"
_APPROPRIATIONS = ("major", "intermediate", "small")


def _reference(element: Element) -> Role:
    is_marker = "footnoteRef" in element.get("class", "") or element.get("style", "").endswith(":SU")
    return roles.MARKER if is_marker and short_text(element, 8) else INLINE


def _quoted(element: Element) -> Role:
    """Quoted words stay in their sentence."""
    is_words = all(name_of(child) in ("inline", "ref", "i", "b", "date", "page", "term") for child in element)
    return INLINE if is_words else roles.QUOTATION


def _heading(element: Element) -> Role:
    """The headings of appropriations follow one another, and only a level says which is under which."""
    level = element.getparent().get("level")
    return roles.heading(_APPROPRIATIONS.index(level) + 1 if level in _APPROPRIATIONS else len(_APPROPRIATIONS))


USLM = Vocabulary(
    {
        "meta endmarker slugline distributioncode centerrunninghead leftrunninghead rightrunninghead ear": SKIP,
        **divisions(f"{US_LEVELS} appendix schedule note"),
        "level": division("paragraph"),
        "courtrule": division("rule"),
        "subjectgroup": division("crossheading"),
        "notes sourcecredit source authority editorialnote statutorynote legislativehistory": division("note"),
        "preface/title content chapeau continuation subheading": BLOCK,
        "num": roles.LABEL,
        "heading": roles.TITLE,
        "appropriations/heading": _heading,
        "crossheading": roles.heading(1),
        "toc index": roles.CONTENTS,
        "tocitem referenceitem layout/header layout/row": roles.LINE,
        "column designator label target": BLOCK,
        "quotedcontent": _quoted,
        "footnote note@type=footnote note@type=endnote": roles.FOOTNOTE,
        "sidenote": roles.SIDE_NOTE,
        "page": page,
        "ref": _reference,
        "inline@role=fraction": roles.FRACTION,
        "deletedtext": roles.STRUCK,
        "inline date term shorttitle quotedtext addedtext amendingaction headingtext proviso": INLINE,
    },
    base=HTML,
    recognises=roles.in_namespace("/uslm"),
    fields={"title": "meta/citableAsShortTitle main//shortTitle[@role='act'] meta/title"},
    citations=[
        CitedAs("meta/citableAs", r"(P\w+ Law \d+)[-–](\d+)", "{0}-{1}"),
        CitedAs("meta/citableAs", r"(\d+) (?:FR|Fed\. Reg\.) (\d+)$", "{0} Fed. Reg. {1}"),
        CitedAs(
            "preface/type preface/docNumber preface/congress",
            r"([HS][A-Z. ]+)\|(\d+)\|(\d+[a-z]+)",
            "{0} {1}, {2} Cong.",
        ),
        CitedAs(_IDENTIFIER, r"/us/usc/t(\d+)(?:/|$)", "{0} U.S.C."),
        CitedAs(_IDENTIFIER, r"/us/cfr/t(\d+)(?:/|$)", "{0} C.F.R."),
        CitedAs(_IDENTIFIER, r"/us/(?:pl|sComp)/(8[5-9]|9\d|1\d\d)/(\d+)", "Public Law {0}-{1}"),
    ],
    doc_type=lambda root: "regulation" if name_of(root) in ("cfrdoc", "frdoc") else "statute",
)
