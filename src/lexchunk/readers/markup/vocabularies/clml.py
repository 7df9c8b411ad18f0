"""Crown Legislation Markup Language, the XML of legislation.gov.uk. Its viewer adds the brackets round numbers."""

from lexchunk.readers.markup import roles
from lexchunk.readers.markup.elements import DIVISION, Element, name_of, named, rewrite
from lexchunk.readers.markup.roles import BLOCK, INLINE, SKIP, CitedAs, Role, Vocabulary, division, divisions
from lexchunk.readers.markup.vocabularies.html import HTML

_SERIES = {"ukpga": "{0} c. {1}", "uksi|wsi|nisi": "SI {0}/{1}", "ssi": "SSI {0}/{1}", "nisr": "SR {0}/{1}"}
_SERIES |= {"nia": "{0} c. {1} (N.I.)"} | {kind: f"{{0}} {kind} {{1}}" for kind in ("asp", "anaw", "asc")}


def uk_citations(path: str) -> list[CitedAs]:
    """From a document's address, such as `http://www.legislation.gov.uk/ukpga/2010/15`."""
    address = r".*legislation\.gov\.uk/(?:id/)?(?:{})/(\d\d\d\d)/(\d+)\b"
    return [CitedAs(path, address.format(kinds), form) for kinds, form in _SERIES.items()]


def _prepare(root: Element) -> None:
    for group in named(root, "P1group"):  # It holds the heading of the section in it.
        title, sections = group.find("{*}Title"), group.findall("{*}P1")
        if len(sections) == 1 and title is not None:
            sections[0].insert(1, title)
        else:
            rewrite(group, DIVISION, kind="crossheading")
    numbers = {note.get("id"): str(number) for number, note in enumerate(named(root, "Footnote"), 1)}
    for element in named(root, "Footnote", "FootnoteRef"):
        element.set("label", numbers.get(element.get("Ref") or element.get("id"), ""))


def _number(element: Element) -> Role:
    before, after = ("", "") if name_of(element.getparent()) == "p1" else "()"
    return Role("label", before=element.get("PuncBefore", before), after=element.get("PuncAfter", after))


CLML = Vocabulary(
    {
        "metadata commentaryref versions resources": SKIP,
        **divisions("part chapter schedule"),
        "pblock psubblock": division("crossheading"),
        "p1": division("section"),
        "p2": division("subsection"),
        "p3": division("paragraph"),
        "p4 p5 p6 p7": division("subparagraph"),
        "commentaries explanatorynotes": division("note"),
        "text primaryprelims/title secondaryprelims/title primaryprelims/number secondaryprelims/number": BLOCK,
        "number": roles.LABEL,
        "pnumber": _number,
        "title": roles.TITLE,
        "contents": roles.CONTENTS,
        "blockamendment": Role("quotation", before="“", after="”"),
        "blockextract": roles.QUOTATION,
        "reference": roles.SIDE_NOTE,
        "footnote": roles.FOOTNOTE,
        "footnoteref": lambda element: Role("marker", element.get("label")),
        "superior": roles.RAISED,
        "inferior": roles.LOWERED,
        "emphasis": roles.ITALIC,
        "repeal": lambda element: INLINE if element.get("RetainText") == "true" else roles.STRUCK,
        "addition substitution term citation citationsubref abbreviation inlineamendment smallcaps": INLINE,
        "character": roles.shown_as(" "),
    },
    base=HTML,
    recognises=roles.in_namespace("legislation.gov.uk/namespaces/legislation"),
    prepare=_prepare,
    fields={"title": "Metadata/title .//PrimaryPrelims/Title .//SecondaryPrelims/Title"},
    citations=uk_citations("./@DocumentURI"),
    doc_type=lambda root: "statute" if root.find("{*}Secondary") is None else "regulation",
)
