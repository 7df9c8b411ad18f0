"""The Government Publishing Office's XML of the CFR, the eCFR and the Federal Register."""

import re
from dataclasses import replace

from lexchunk.readers.markup import elements, roles
from lexchunk.readers.markup.elements import Element, name_of, named, rewrite, split_label
from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.markup.roles import BLOCK, INLINE, SKIP, CitedAs, Role, Vocabulary, division, divisions
from lexchunk.readers.markup.vocabularies.case_law import page
from lexchunk.readers.markup.vocabularies.html import HTML

_KINDS = {"subchap": "subchapter", "subjgrp": "crossheading"}
_HEADING_LABEL = re.compile(
    r"\s*+(?:§§?\s*+\d[\w.()–-]*+|(?i:(?:sub)?(?:title|chapter|part))\s++(?:\d[\w.–-]*+|[IVXLC]++|[A-Z]{1,4}+)\b\s?—?)"
)
_TYPEFACES = {
    "02": roles.BOLD,
    "03": roles.ITALIC,
    **dict.fromkeys(("51", "53", "0731", "7501", "0131"), roles.RAISED),
    **dict.fromkeys(("52", "54", "0732", "0735", "0132", "7502"), roles.LOWERED),
}
_INDENT = re.compile(r"\n[ \t]+\Z")
_LABELLED = ("auth", "source", "note", "ednote", "effdnot", "example")


def _prepare(root: Element) -> None:
    for element in named(root, "E", "SU", "FR", "FTREF", "AC"):
        _undo_indentation(element)
    for element in named(root, "HEAD", "HD"):
        if element.getprevious() is None or name_of(element.getprevious()) in ("ear", "prtpage"):
            split_label(element, _HEADING_LABEL)
    for header in named(root, "BOXHD"):
        _stack_header(header)


def _prepare_register(root: Element) -> None:
    """Notes the page that the document starts on: the last to begin before its first words."""
    _prepare(root)
    for element in root.iter("*"):
        if element.tag == "PRTPAGE":
            root.set("PAGE", element.get("P", ""))
        elif (element.text or "").strip() and element.tag not in ("VOL", "NO", "DATE", "UNITNAME"):
            break


def _undo_indentation(element: Element) -> None:
    """The bulk files put each inline element on a line of its own, which would part `SO` from its `2`."""
    before, tail = elements.text_before(element), element.tail or ""
    if (indent := _INDENT.search(before[-200:])) and before.strip():
        elements.set_text_before(element, before.removesuffix(indent[0]))
    if indent and tail.strip():
        element.tail = tail.removeprefix(indent[0])


def _stack_header(header: Element) -> None:
    """`<CHED H="2">` is a column under the last `H="1"`. Makes a row of each level, with cells that span."""
    cells = [(min(whole_number(cell.get("H"), 1), 5), cell) for cell in header.iterchildren("CHED")]
    depth = max((level for level, _ in cells), default=0)
    rows = [header.makeelement("tr") for _ in range(depth)]
    above: dict[int, Element] = {}
    for (level, cell), (following, _) in zip(cells, [*cells[1:], (0, None)], strict=False):
        is_column = following <= level
        rewrite(cell, "th", colspan="0", rowspan=str(depth - level + 1 if is_column else 1))
        above = {outer: each for outer, each in above.items() if outer < level} | {level: cell}
        for each in above.values() if is_column else ():
            each.set("colspan", str(int(each.get("colspan")) + 1))
        rows[max(level, 1) - 1].append(cell)
    header.extend(rows)


def _unit(element: Element) -> Role:
    kind = element.get("TYPE", "").lower()
    return division(_KINDS.get(kind, kind)) if kind else BLOCK


def _heading(element: Element) -> Role:
    """`HED` heads its parent, and `HD1`, `HD2`… are levels among its children."""
    parent, rank = name_of(element.getparent()), (element.get("SOURCE") or element.tag)[-1]
    if parent in _LABELLED:
        return roles.BULLET  # `Authority:` runs into its paragraph, but is no number.
    return roles.heading(int(rank) + 1) if rank in "123456789" else roles.TITLE


def _raised(element: Element) -> Role:
    is_cited = name_of(element.getnext()) == "ftref" and not (element.tail or "").strip()
    return roles.MARKER if is_cited else roles.RAISED


def _typeface(element: Element) -> Role:
    role = _TYPEFACES.get(element.get("T", ""), INLINE)
    return _raised(element) if role is roles.RAISED else role


CFR = Vocabulary(
    {
        "fdsys ear lrh rrh gph math dlpstextclass/header amddate": SKIP,
        "div1 div2 div3 div4 div5 div6 div7 div8 div9": _unit,
        **divisions("subtitle chapter part subpart section appendix"),
        **{name: division(kind) for name, kind in _KINDS.items()},
        "cita secauth appro ednote effdnot": division("note"),
        "title fp pspace li contents/subject contents/reserved": BLOCK,
        "sectno": roles.LABEL,
        "head subject reserved": roles.TITLE,
        "hd hed hd1 hd2 hd3 hd4 hd5": _heading,
        "toc cfrtoc contents cntnts": roles.CONTENTS,
        "fmtr bmtr": roles.FRONT_MATTER,
        "extract revtxt suptxt": roles.QUOTATION,
        "ftnt": roles.FOOTNOTE,
        "su": _raised,
        "e": _typeface,
        "fr": roles.FRACTION,
        "ftref ac": INLINE,
        "stars": Role("skip", css="display:block", before="* * * * *"),
        "prtpage": page,
        "gpotable": roles.TABLE,
        "row": roles.ROW,
        "ent": roles.CELL,
    },
    base=HTML,
    recognises=lambda root: root.tag.isupper() and next(root.iter("SECTNO", "DIV8", "DIV5", "DIV9"), None) is not None,
    prepare=_prepare,
    fields={"title": "PART/HD"},
    citations=[
        CitedAs(path, r"(\d+)(?::|$)", "{0} C.F.R.")
        for path in ("FDSYS/CFRTITLE", ".//*[@NODE]/@NODE", ".//IDNO[@TYPE='title']")
    ]
    + [CitedAs(".//TITLENUM", r"(?i)Title (\d+)", "{0} C.F.R.")],
    doc_type="regulation",
)

FEDERAL_REGISTER = replace(
    CFR,
    rules={
        # The text of the rules is set out in amendments to the CFR.
        "amdpar section subpart regtext/appendix": roles.QUOTATION,
        "part chapter subchap": BLOCK,
        "part/hd chapter/hd subchap/hd": roles.heading(1),
        "preamb/subject": BLOCK,
        "fedreg/vol fedreg/no fedreg/date fedreg/unitname frdoc filed bilcod": roles.BOILERPLATE,
        "lstsub": division("note"),
        "sig": division("signature"),
    },
    base=CFR,
    recognises=roles.with_root("fedreg rule prorule notice presdocu", "PREAMB FRDOC"),
    fields={"title": ".//PREAMB/SUBJECT .//PROCLA/HD .//EXECORD/HD .//PRMEMO/HD .//PRNOTICE/HD .//DETERM/HD"},
    prepare=_prepare_register,
    citations=[CitedAs(f"{path} ./@PAGE", r"(\d+)\|(\d+)$", "{0} Fed. Reg. {1}") for path in ("./@VOL", "VOL")],
    doc_type=lambda root: "regulation" if named(root, "RULE", "PRORULE") else None,
)
