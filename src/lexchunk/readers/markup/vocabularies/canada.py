"""Justice Canada's XML of the consolidated Acts and regulations."""

from lexchunk.readers.markup import roles
from lexchunk.readers.markup.elements import Element, all_text, name_of, named, nest, put_labels_first, set_text_before
from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.markup.roles import BLOCK, INLINE, SKIP, CitedAs, Role, Vocabulary, division, divisions
from lexchunk.readers.markup.vocabularies.html import HTML

_ANNUAL = "Identification/Chapter/AnnualStatuteId"
_EMPHASES = {"italic": roles.ITALIC, "bold": roles.BOLD, "underline": roles.UNDERLINED}


def _prepare(root: Element) -> None:
    put_labels_first(root, "Label", "MarginalNote")
    for reference in root.findall(".//Label/FootnoteRef"):  # `*13` is section 13, with a note.
        label, tail, reference.tail = reference.getparent(), reference.tail or "", None
        set_text_before(reference, (label.text or "") + tail)
        unit = label.getparent()
        next(iter(unit.xpath("Text | Subsection/Text")), unit).append(reference)
    for parent in {heading.getparent() for heading in named(root, "Heading")}:
        list(nest(parent, _opens))


def _opens(element: Element) -> tuple[str, int] | None:
    """Headings stand between the sections, with a level, and with a label if they head a part or a division."""
    if element.tag != "Heading":
        return None
    word = (element.findtext("Label") or "").lower().partition(" ")[0]
    kind = "part" if word.startswith("part") else word if word in ("division", "subdivision") else "crossheading"
    return kind, whole_number(element.get("level"), 1)


def _date(element: Element) -> Role:
    return roles.shown_as(" " + "-".join(all_text(part).zfill(2) for part in element))


CANADA = Vocabulary(
    {
        "runninghead billhistory consolidationdate": SKIP,
        **divisions("section subsection paragraph subparagraph clause subclause subsubclause definition schedule"),
        "historicalnote recentamendments": division("note"),
        "text formulatext formulaconnector": BLOCK,
        "regulationmakerorder amendment": roles.LINE,
        "label": roles.LABEL,
        "formulaterm": roles.BULLET,
        "marginalnote titletext": roles.TITLE,
        "originatingref": roles.SIDE_NOTE,
        "tableofprovisions": roles.CONTENTS,
        # Related provisions and amendments not in force are sections of other Acts.
        "amendedtext readastext relatedornotinforce billpiece regulationpiece quotedtext": roles.QUOTATION,
        "footnote": roles.FOOTNOTE,
        "footnoteref": roles.MARKER,
        "emphasis": lambda element: _EMPHASES.get(element.get("style"), INLINE),
        "definedtermen definedtermfr": Role("inline", css="font-weight:bold;font-style:italic"),
        "repealed": Role("inline", before=" "),
        "xrefexternal xrefinternal definitionref language": INLINE,
        "date": _date,
        "fraction": lambda element: Role("fraction", "/".join(map(all_text, element))),
        "leader leaderrightjustified": roles.shown_as(" "),
        **roles.CALS_TABLE,
    },
    base=HTML,
    recognises=roles.with_root("statute regulation bill", "Identification"),
    prepare=_prepare,
    fields={"title": "Identification/ShortTitle Identification/LongTitle"},
    citations=[
        CitedAs("Identification/InstrumentNumber"),
        CitedAs(f"{_ANNUAL}/@revised-statute {_ANNUAL}/AnnualStatuteNumber", r"yes\|(.+)", "R.S.C. 1985, c. {0}"),
        CitedAs(f"{_ANNUAL}/YYYY {_ANNUAL}/YYYY[2] {_ANNUAL}/AnnualStatuteNumber", r"(.+)\|\|(.+)", "S.C. {0}, c. {1}"),
        CitedAs("Identification/Chapter/ConsolidatedNumber[@official='yes']", template="R.S.C. 1985, c. {0}"),
    ],
    doc_type=lambda root: "regulation" if name_of(root) == "regulation" else "statute",
)
