"""Formex, the XML of the EU's Official Journal, of its consolidated acts and of its courts' judgments."""

import re
from collections import Counter
from itertools import takewhile

from lxml import etree

from lexchunk.readers.markup import roles
from lexchunk.readers.markup.elements import STRUCK, Element, all_text, name_of, named, rewrite, short_text, wrap
from lexchunk.readers.markup.numerals import numeral, whole_number
from lexchunk.readers.markup.roles import BLOCK, INLINE, SKIP, CitedAs, Role, Vocabulary, division
from lexchunk.readers.markup.vocabularies.eur_lex import ACT_NAME, UNIT_LABEL, act_type, unit_of
from lexchunk.readers.markup.vocabularies.html import HTML

_STYLES = {
    "BOLD": roles.BOLD,
    "ITALIC": roles.ITALIC,
    "UNDERLINE": roles.UNDERLINED,
    "STROKE": roles.STRUCK,
    "SUP": roles.RAISED,
    "SUB": roles.LOWERED,
}
_NUMERALS = {"ARAB": "1", "ROMAN": "i", "ALPHA": "a"}
_THOUSANDS = re.compile(r"(?<=\d)(?=(?:\d{3}){1,6}\Z)")
_OPERATORS = {"PLUS": "+", "MINUS": "−", "MULT": "×", "DIV": "/", "EQ": "=", "NE": "≠", "LT": "<", "LE": "≤"}
_OPERATORS |= {"GT": ">", "GE": "≥", "CARTPROD": "×", "PLUSMINUS": "±", "AP": "≈"}
_AS_MATHML = {"FORMULA": "math", "FRACTION": "mfrac", "ROOT": "msqrt", "EXPONENT": "sup", "IND": "sub"}


def _prepare(root: Element) -> None:
    _number_notes(root)
    instructions = list(root.iter(etree.PI))
    ends = {each.get("ID"): each for each in instructions if each.target == "CLG.MDFC"}
    for instruction in instructions:
        if instruction.target == "CLG.MDFO" and instruction.get("ACTION") == "DELETED":
            _strike_repealed(instruction, ends.pop(instruction.get("IDREF"), None))
        elif instruction.target == "PAGE":
            instruction.addprevious(root.makeelement("PAGE", NO=instruction.get("NO") or ""))
    for formula in named(root, "FORMULA"):
        for element in formula.iter(etree.Element):
            _as_mathml(element)


def _number_notes(root: Element) -> None:
    """Notes are numbered by their order, and one that is cited again refers to the first by its id."""
    counts: Counter[str] = Counter()
    labels: dict[str, str] = {}
    notes = named(root, "NOTE")
    for note in (note for note in notes if not note.get("NOTE.REF")):
        style = note.get("NUMBERING", "ARAB")
        counts[style] += 1
        label = numeral(counts[style], _NUMERALS[style]) if style in _NUMERALS else f"*{counts[style]}"
        note.set("label", labels.setdefault(note.get("NOTE.ID") or label, label))
    for note in notes:
        note.set("label", note.get("label") or labels.get(note.get("NOTE.REF"), ""))


def _strike_repealed(start: Element, end: Element | None) -> None:
    """A consolidated act keeps repealed text between two processing instructions. It is no longer law."""
    if end is not None and end.getparent() is start.getparent():
        wrap([start, *takewhile(lambda node: node is not end, start.itersiblings())], STRUCK)


def _as_mathml(element: Element) -> None:
    kind = element.get("TYPE", "")
    if element.tag in ("OP.MATH", "OP.CMP"):
        rewrite(element, "mo", _OPERATORS.get(kind, f" {kind} "))
    elif element.tag == "EXPR" and kind in ("BRACKET", "SQBRACKET", "BRACE", "BAR"):
        marks = {"BRACKET": "()", "SQBRACKET": "[]", "BRACE": "{}", "BAR": "||"}[kind]
        element.text = marks[0] + (element.text or "")
        etree.SubElement(element, "mo").text = marks[1]
    elif element.tag in _AS_MATHML:
        rewrite(element, _AS_MATHML[element.tag])


def _note(element: Element) -> Role:
    label = element.get("label") or None
    if element.get("NOTE.REF"):
        return Role("marker", label)
    return Role("footnote", label) if name_of(element.getparent()) == "gr.notes" else roles.cited_note(label)


def _division(element: Element) -> Role:
    title = element.find("TITLE/TI")
    return division(unit_of(all_text(title) if title is not None else "")[0])


def _first_title(element: Element) -> Role:
    """`CHAPTER I`, where a subtitle gives the heading's words; or those words; or the name of the act or of a table."""
    if name_of(element.getparent().getparent()) not in ("division", "gr.seq", "annex", "cons.annex"):
        return roles.LINE
    return roles.LABEL if UNIT_LABEL.fullmatch(short_text(element, 40) or "") else roles.TITLE


def _subtitle(element: Element) -> Role:
    first = element.getprevious()
    return roles.TITLE if first is not None and _first_title(first) is roles.LABEL else roles.LINE


def _point(element: Element) -> Role:
    """An item holds one numbered paragraph, or else is set with a dash."""
    if element.find("NP") is not None:
        return division("point")
    return Role("block", before="— ") if element.xpath("../@TYPE") in (["DASH"], ["NDASH"]) else BLOCK


def _quotation_mark(element: Element) -> Role:
    try:
        code = int(element.get("CODE", ""), 16)
    except ValueError:
        return SKIP
    mark = chr(code) if 0x20 < code < 0xD800 else ""
    return Role("inline", before=mark) if element.tag == "QUOT.START" else Role("inline", after=mark)


def _figure(element: Element) -> Role:
    """The viewer shows `3000000` as `3 000 000`."""
    whole, comma, rest = all_text(element).partition(",")
    return roles.shown_as(_THOUSANDS.sub(" ", whole) + comma + rest) if whole.isdecimal() else INLINE


FORMEX = Vocabulary(
    {
        "bib.instance bib.doc bib.judgment bib.order bib.opinion info.consleg info.prod fam.comp curr.title": SKIP,
        "division": _division,
        "article": division("article"),
        "parag np.ecr": division("paragraph"),
        "consid": division("recital"),
        "annex cons.annex": division("annex"),
        "gr.seq": division("crossheading"),
        "final": division("signature"),
        "item": _point,
        "title alinea txt np list": BLOCK,
        "dlist.item": roles.LINE,
        "term definition": BLOCK,
        "ti.art no.parag no.p no.gr.seq": roles.LABEL,
        "sti.art": roles.TITLE,
        "title/ti": _first_title,
        "title/sti": _subtitle,
        "toc": roles.CONTENTS,
        "quot.s": roles.QUOTATION,
        "quot.start quot.end": _quotation_mark,
        "note": _note,
        "page": lambda element: Role("page", str(whole_number(element.get("NO"), 0) or "") or None),
        "ht": lambda element: _STYLES.get(element.get("TYPE"), INLINE),
        "ft@TYPE=number ft@TYPE=decimal": _figure,
        "date ft ref.doc ref.doc.oj ref.doc.ecr link ie": INLINE,
        "tbl": roles.TABLE,
        "row": roles.ROW,
        "row@TYPE=header": roles.HEADER_ROW,
        "cell": roles.CELL,
    },
    base=HTML,
    recognises=lambda root: (
        root.tag.isupper()
        and next(root.iter("BIB.INSTANCE", "ENACTING.TERMS", "BIB.JUDGMENT", "NP.ECR"), None) is not None
    ),
    prepare=_prepare,
    fields={"title": "CONS.DOC/TITLE/TI TITLE/TI", "docket_number": "BIB.JUDGMENT/NO.CASE"},
    citations=[
        CitedAs("./*/NO.ECLI/@ECLI"),
        CitedAs("./*/NO.ECLI"),
        *(CitedAs(path, ACT_NAME) for path in ("CONS.DOC/TITLE/TI", "TITLE/TI")),
    ],
    doc_type=lambda root: "opinion" if named(root, "NP.ECR") else act_type(root),
)
