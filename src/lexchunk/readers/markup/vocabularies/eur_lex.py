"""EUR-Lex's XHTML: the Official Journal, consolidated acts and judgments. Classes say what a paragraph is."""

import re
from functools import lru_cache
from itertools import islice, takewhile

from lxml import etree

from lexchunk.readers.markup import elements, roles
from lexchunk.readers.markup.elements import Element, all_text, nest, short_text, split_label, wrap
from lexchunk.readers.markup.links import declare_linked_notes
from lexchunk.readers.markup.roles import BLOCK, INLINE, CitedAs, Role, Vocabulary
from lexchunk.readers.markup.tables import is_label
from lexchunk.readers.markup.vocabularies.html import HTML

_RANKS = {"annex": 0, "appendix": 1, "part": 2, "title": 3, "chapter": 4, "section": 5, "subsection": 6}
_CROSSHEADING, _ARTICLE, _PARAGRAPH = 7, 8, 9
UNIT_LABEL = re.compile(r"[^\W\d][\w-]{3,11}(?: (?:[IVXLC]{1,7}|\d{1,3}|[A-Z])\s?[a-z]{0,3}\.?)|ANNEX", re.ASCII)
# The start of an act's title. That of a corrigendum or a proposal names another act.
ACT_NAME = (
    r"(?i)(?:(?:Commission|Council|Delegated|Implementing|European Parliament and) )*"
    r"(\w+ (?:\([\w, ]+\) (?:N[\w°.]+ )?\d+/\d+|(?:No )?\d+/\d+/[A-Z]+))"
)
_PARAGRAPH_NUMBER = re.compile(r"\s*+\d{1,3}[a-z]{0,2}\.(?=\s)")
_CLOSES_QUOTE = re.compile(r"’[.;,:]?(?: and| or)?\Z")
_ROWS = etree.XPath("tr | tbody/tr")
_PLACING = frozenset({"valign", "width"})
_LONGEST_QUOTATION = 200
_SIGNS = ("ti-art", "doc-ti", "sum-title-1", "title-article-norm", "title-doc-first", "c01pointnumerotealtn")
# The Journal's classes have had the prefix `oj-` since 2020, and the Court's have `coj-`.
_PREFIX = re.compile(r"\bc?oj-")
_AMENDMENT_SIGN = re.compile(r"[►▼◄](?:[A-Z]\d{0,3})?")


def unit_of(label: str) -> tuple[str, int]:
    """The kind and rank of the unit that a label such as `CHAPTER II` opens."""
    word = label.partition(" ")[0].lower().replace("-", "")
    return (word, _RANKS[word]) if word in _RANKS else ("crossheading", _CROSSHEADING)


def act_type(root: Element) -> str | None:
    units = root.iter("ARTICLE", elements.DIVISION)
    return "regulation" if any(unit.get("kind", "article") == "article" for unit in units) else None


@lru_cache(maxsize=1024)
def _plain_classes(names: str) -> str:
    return elements.assignable(_PREFIX.sub("", names.lower()))


def _recognises(root: Element) -> bool:
    return any(_plain_classes(paragraph.get("class", "")) in _SIGNS for paragraph in islice(root.iter("p"), 60))


def _prepare(root: Element) -> None:
    declare_linked_notes(root)
    for element in root.iter("*"):
        if (names := element.get("class")) and (plain := _plain_classes(names)) != names:
            element.set("class", plain)
    for paragraph in takewhile(lambda each: each.get("class") not in ("normal", "count"), root.iter("p")):
        if paragraph.get("class") == "sum-title-1":  # A judgment's caption has the class of its headings.
            paragraph.set("class", "caption")
    for paragraph in root.xpath("//p[starts-with(normalize-space(), '‘')]"):
        _declare_quotation(paragraph)
    for parent in dict.fromkeys(paragraph.getparent() for paragraph in root.iter("p") if _opens(paragraph)):
        list(nest(parent, _opens))
    for article in root.findall(f".//{elements.DIVISION}[@kind='article']"):
        for parent in [article, *article.iterchildren("div")]:
            list(nest(parent, _opens_paragraph))
    _declare_points(root)


def _opens(element: Element) -> tuple[str | None, int] | None:
    name = element.get("class")
    if name in ("ti-art", "title-article-norm"):
        return "article", _ARTICLE
    if name in ("ti-section-1", "title-division-1"):
        return unit_of(all_text(element))
    if name == "title-annex-1" or (name == "doc-ti" and unit_of(all_text(element))[0] == "annex"):
        element.set("class", "title-annex-1")
        return "annex", 0
    return (None, 0) if name in ("final", "doc-end", "doc-sep") else None


def _opens_paragraph(element: Element) -> tuple[str, int] | None:
    is_numbered = element.find("span[@class='no-parag']") is not None
    return (
        ("paragraph", _PARAGRAPH)
        if is_numbered or (element.tag == "p" and split_label(element, _PARAGRAPH_NUMBER))
        else None
    )


def _declare_quotation(paragraph: Element) -> None:
    """Quoted provisions follow a colon, and run from an opening quotation mark to a closing one."""
    first = paragraph
    while (first.getparent() is not None and first.getprevious() is None) or _follows_empty(first):
        first = first.getparent()
    lead_in = first.getprevious()
    if lead_in is None or lead_in.tag != "p" or not all_text(lead_in).endswith(":") or _is_definition(paragraph):
        return
    run = [first, *islice(first.itersiblings(), _LONGEST_QUOTATION)]
    last = next((index for index, each in enumerate(run) if _CLOSES_QUOTE.search(all_text(each)[-9:])), None)
    if last is not None or first.getparent().tag == "td":
        wrap(run if last is None else run[: last + 1], elements.QUOTATION)


def _follows_empty(element: Element) -> bool:
    return element.tag in ("tr", "tbody", "td") and short_text(element.getprevious(), 0) == ""


def _is_definition(paragraph: Element) -> bool:
    return "’ means" in all_text(paragraph)[:120]


def _declare_points(root: Element) -> None:
    """Each point, recital and paragraph of a judgment is a table of one row, with its label in a cell."""
    is_act = act_type(root) is not None
    for table in [table for table in root.iter("table") if "class" not in table.attrib]:
        rows = _ROWS(table)
        cells = [cell for cell in rows[0] if short_text(cell, 0) != ""] if len(rows) == 1 else []
        if len(cells) != 2 or not is_label(short_text(cells[0], 12)):
            continue
        is_inside = next(table.iterancestors(elements.DIVISION), None) is not None
        if is_inside or is_act or (cells[0] is rows[0][0] and table.getparent().tag != "td"):
            table.tag = elements.DIVISION
            table.set("kind", "point" if is_inside else "recital" if is_act else "paragraph")
            for element in [*table.iterchildren("tbody"), rows[0], *rows[0]]:
                element.tag = elements.UNWRAPPED if _PLACING.issuperset(element.keys()) else "div"
            cells[0].tag = elements.LABEL


def _unit_label(element: Element) -> Role:
    return roles.LABEL if UNIT_LABEL.fullmatch(all_text(element)) else roles.TITLE


def _document_title(element: Element) -> Role:
    """The line after `ANNEX I` is its title."""
    previous = element.getprevious()
    return roles.TITLE if previous is not None and previous.get("class") == "title-annex-1" else BLOCK


def _bold(element: Element) -> Role | None:
    if _AMENDMENT_SIGN.fullmatch(short_text(element, 5) or ""):
        return Role("removed_inline", "boilerplate")
    return roles.BOLD if element.tag == "span" else None


def _point_label(element: Element) -> Role:
    return roles.LABEL if is_label(short_text(element, 12)) else roles.BULLET


def _header_row(element: Element) -> Role | None:
    return roles.HEADER_ROW if element.find("td/p[@class='tbl-hdr']") is not None else None


EUR_LEX = Vocabulary(
    {
        ".hd-date .hd-lg .hd-ti .hd-oj .hd-coll .hd-uniq": Role("removed", "running_header"),
        # A consolidated act marks each amended passage with `▼M1`.
        ".modref .arrow .disclaimer": roles.BOILERPLATE,
        ".ti-art .title-article-norm .title-annex-1 .no-parag": roles.LABEL,
        ".grid-list-column-1": _point_label,
        ".sti-art .stitle-article-norm .ti-section-2 .title-division-2 .title-annex-2": roles.TITLE,
        ".ti-section-1 .title-division-1": _unit_label,
        ".grid-list": roles.division("point"),
        ".doc-ti": _document_title,
        ".sum-title-1": roles.heading(1),
        ".ti-grseq-1 .title-grseq-1 .title-gr-seq-level-1": roles.heading(1),
        **{f".title-grseq-{level} .title-gr-seq-level-{level}": roles.heading(level) for level in range(2, 7)},
        **{f".c{level + 3:02}titre{level}": roles.heading(level) for level in range(1, 6)},
        "p@class=note p@class=footnote": roles.FOOTNOTE,
        "tr": _header_row,
        ".bold .boldface": _bold,
        ".italic .italics": roles.ITALIC,
        ".super .superscript": roles.RAISED,
        ".sub .subscript": roles.LOWERED,
        ".expanded": INLINE,
    },
    base=HTML,
    recognises=_recognises,
    prepare=_prepare,
    fields={"title": "body//div[@class='eli-main-title']"},
    citations=[CitedAs(f".//p[@class='{name}']", ACT_NAME) for name in ("title-doc-first", "doc-ti")],
    doc_type=lambda root: (
        act_type(root) or ("opinion" if root.xpath("//p[@class='count' or @class='c01pointnumerotealtn']") else None)
    ),
)
