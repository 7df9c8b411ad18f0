"""Akoma Ntoso (LegalDocML): legislation and judgments, from the UK's National Archives and many others."""

from lexchunk.readers.markup import roles
from lexchunk.readers.markup.elements import Element, name_of, put_labels_first
from lexchunk.readers.markup.roles import BLOCK, INLINE, SKIP, CitedAs, Role, Vocabulary, division, divisions
from lexchunk.readers.markup.vocabularies.clml import uk_citations
from lexchunk.readers.markup.vocabularies.html import HTML

_LEVELS = (
    "book tome title subtitle division subdivision part subpart chapter subchapter section subsection article rule "
    "subrule clause subclause paragraph subparagraph point indent item recital"
)
_CONTAINERS = {"regulation": "regulation", "signatures": "signature", "schedules": None, "signatureblock": None}
_SECONDARY = ("si", "sr", "regulation", "reg", "order", "rules", "by-law")


def _prepare(root: Element) -> None:
    put_labels_first(root, "num", "heading")
    for judgment in root.findall("{*}judgment"):  # The National Archives' style sheets select `#judgment .Heading1`.
        judgment.set("id", "judgment")
    for table in root.findall("{*}judgment/{*}header/{*}table"):  # It lays out the parties' names.
        table.set("role", "presentation")


def _container(element: Element) -> Role:
    name = element.get("name", "").lower()
    kind = _CONTAINERS.get(name, name or "paragraph")
    return division(kind) if kind else BLOCK


def _level(element: Element) -> Role:
    """A unit that its place gives no name: a numbered paragraph, a group under a heading, or only text."""
    names = {name_of(child) for child in element[:3]}
    if "heading" in names:
        return division("crossheading")
    return division("paragraph") if "num" in names else BLOCK


def _in_quotes(kind: roles.Kind) -> roles.Rule:
    """The quotation marks are in attributes, in this namespace or the publisher's."""

    def role(element: Element) -> Role:
        marks = {name.rpartition("}")[2]: value for name, value in element.items()}
        return Role(kind, before=marks.get("startQuote", ""), after=marks.get("endQuote", ""))

    return role


def _note(element: Element) -> Role:
    is_in_margin = element.get("placement") in ("side", "left", "right") or element.get("class") == "referenceNote"
    return roles.SIDE_NOTE if is_in_margin else roles.cited_note(element.get("marker"))


def _doc_type(root: Element) -> str | None:
    document = next(iter(root), root)
    if name_of(document) in ("act", "bill"):
        return "regulation" if document.get("name", "").lower().endswith(_SECONDARY) else "statute"
    return "opinion" if name_of(document) == "judgment" else None


AKOMA_NTOSO = Vocabulary(
    {
        "identification publication classification lifecycle workflow analysis temporaldata references": SKIP,
        "proprietary presentation": SKIP,
        **divisions(_LEVELS),
        "attachment": division("annex"),
        "conclusions": division("note"),
        "hcontainer": _container,
        "level tblock blockcontainer": _level,
        "meta content intro wrapup alinea list blocklist listintroduction subheading block container foreign": BLOCK,
        "num": roles.LABEL,
        "heading": roles.TITLE,
        "crossheading": roles.heading(1),
        "toc": roles.CONTENTS,
        "quotedstructure embeddedstructure": _in_quotes("quotation"),
        "quotedtext embeddedtext def": _in_quotes("inline"),
        "authorialnote": _note,
        "notes": Role("aside"),
        "notes/note": roles.FOOTNOTE,
        "noteref": lambda element: Role("marker", element.get("marker")),
        "eop": lambda element: Role(
            "page", str(int(n) + 1) if (n := element.get("number", "")[:8]).isdecimal() else None
        ),
        "block/docdate": Role("inline", before=" "),
        "marker@name=tab eol": roles.shown_as(" "),
        "mod ref inline date term concept docdate doctitle docnumber docketnumber party role judge lawyer": INLINE,
        "courttype neutralcitation shorttitle": INLINE,
    },
    base=HTML,
    recognises=lambda root: name_of(root) == "akomantoso",
    prepare=_prepare,
    fields={
        "title": "act/meta//FRBRalias[@name='title']/@value act/meta/proprietary/title act//docTitle bill//shortTitle "
        "bill//docTitle",
        "case_name": "judgment/meta/identification/FRBRWork/FRBRname/@value",
        "date_filed": "judgment/meta/identification/FRBRWork/FRBRdate[@name='judgment']/@date "
        "judgment/meta/identification/FRBRWork/FRBRdate[@name='decision']/@date",
        "docket_number": "judgment/header//docketNumber judgment/meta/proprietary/caseNumber",
        "court": "judgment/meta/references/TLCOrganization/@showAs",
        "parties": "judgment/header//party",
    },
    citations=[
        CitedAs("judgment/meta/proprietary/cite"),
        CitedAs("judgment/header//neutralCitation", r"(.*\d{4}.*\d.*)"),
        CitedAs("judgment/meta/identification/FRBRWork/FRBRalias[@name='ECLI']/@value"),
        *uk_citations("act/meta/identification/FRBRWork/FRBRuri/@value"),
    ],
    doc_type=_doc_type,
)
