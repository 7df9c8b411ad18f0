"""HTML, as a browser shows it. The other vocabularies build on it, since most borrow its tables and its `<i>`."""

import re
from itertools import islice

from lexchunk.readers.markup import roles, saved_pages
from lexchunk.readers.markup.elements import Element, all_text, name_of, short_text
from lexchunk.readers.markup.links import declare_linked_notes
from lexchunk.readers.markup.mathml import one_line
from lexchunk.readers.markup.roles import BLOCK, FOOTNOTE, INLINE, MARKER, SKIP, Role, Vocabulary, shown_as

LONGEST_HEADING = 400
_LONGEST_BOILERPLATE = {"nav": 3000, "footer": 300}
_WORD_NOTE_ID = re.compile(r"(?:ftn|edn|sdfootnote)\d+")
_ARIA = {
    "doc-backlink": SKIP,
    "doc-noteref": MARKER,
    "doc-footnote": FOOTNOTE,
    "doc-endnote": FOOTNOTE,
    "doc-toc": roles.CONTENTS,
    "comment": roles.COMMENT,
    saved_pages.COOKIE_BANNER: roles.BOILERPLATE,
}
_UNPRINTED_INPUTS = ("hidden", "password", "submit", "reset", "button", "image", "file", "range", "color")
_BOXES = {"checkbox": ("☐", "☒"), "radio": ("○", "◉")}


def _prepare(root: Element) -> None:
    saved_pages.declare_comments(root)
    declare_linked_notes(root)
    saved_pages.stand_in_for_sheets(root)
    saved_pages.declare_cookie_banners(root)


def by_attributes(element: Element) -> Role | None:
    aria, identifier = element.get("role"), element.get("id")
    if aria in _ARIA:
        return _ARIA[aria]
    if aria == "heading" and (level := element.get("aria-level", "2")) in tuple("123456"):
        return roles.heading(int(level))
    if element.get("type") == "footnote" or (
        identifier and _WORD_NOTE_ID.fullmatch(identifier) and element.tag == "div"
    ):
        return FOOTNOTE
    if (aria == "navigation" or identifier == "footer") and short_text(element, 300):
        return roles.BOILERPLATE
    return None


def _heading(element: Element) -> Role:
    if short_text(element, LONGEST_HEADING) is None:
        return BLOCK  # It was never closed, or is used for its large type.
    return Role("heading", level=int(name_of(element)[1]), css="font-weight:bold")


def _item(element: Element) -> Role:
    """Markdown converters write notes as `<section class="footnotes"><ol><li>`."""
    holders = islice(element.iterancestors(), 2)
    is_note = name_of(element.getparent()) == "ol" and any("footnotes" in each.get("class", "") for each in holders)
    return Role("footnote" if is_note else "block", css="display:list-item")


def _blockquote(element: Element) -> Role:
    """One that holds headings, or is all that the page has, only indents it."""
    is_whole_page = name_of(element.getparent()) == "body" and len(element.getparent()[:2]) == 1
    has_headings = any(name_of(child) in ("h1", "h2", "h3", "h4") for child in element)
    return Role("block" if has_headings or is_whole_page else "quotation", css="margin-left:30pt")


def _boilerplate(element: Element) -> Role:
    return roles.BOILERPLATE if short_text(element, _LONGEST_BOILERPLATE[name_of(element)]) else BLOCK


def _button(element: Element) -> Role:
    """The button that opens a collapsed section bears that section's title."""
    is_title = "aria-expanded" in element.attrib or name_of(element.getparent()) in ("h1", "h2", "h3", "h4", "h5", "h6")
    return INLINE if is_title else SKIP


def _input(element: Element) -> Role:
    kind = element.get("type", "text").lower()
    if kind in _BOXES:
        return shown_as(f" {_BOXES[kind]['checked' in element.attrib]} ")
    return SKIP if kind in _UNPRINTED_INPUTS else shown_as(element.get("value", ""))


def _select(element: Element) -> Role:
    options = list(element.iter("{*}option"))
    chosen = [option for option in options if "selected" in option.attrib]
    if "multiple" not in element.attrib:
        chosen = chosen[-1:] or [option for option in options if "disabled" not in option.attrib][:1]
    return shown_as(", ".join(option.get("label") or all_text(option) for option in chosen))


def _formula(element: Element) -> Role:
    text = one_line(element)
    return shown_as(f" {text} " if element.get("display") == "block" else text)


HTML = Vocabulary(
    {
        "html body p div section article main aside header hgroup address figure figcaption dl dt hr form": BLOCK,
        "thead tbody tfoot caption fieldset legend details summary": BLOCK,
        "a span font abbr acronym code tt kbd samp mark time wbr nobr img label textarea output bdi bdo ruby": INLINE,
        "html/head script style template noscript noframes noembed svg iframe meta title datalist rp": SKIP,
        "video audio canvas colgroup o:documentproperties xml ix:header .footnote-back .footnote-backref": SKIP,
        # The common frameworks' names for text that is only read aloud.
        ".sr-only .visually-hidden .visuallyhidden .screen-reader-text .wb-inv .wb-invisible": SKIP,
        "rt rtc": roles.SIDE_NOTE,
        ".msocomtxt .msocommenttext": roles.COMMENT,
        "dialog": lambda element: BLOCK if "open" in element.attrib else SKIP,
        "b strong": roles.BOLD,
        "i em cite dfn var": roles.ITALIC,
        "u ins": roles.UNDERLINED,
        "s strike del": roles.STRUCK,
        "sup": roles.RAISED,
        "sub": roles.LOWERED,
        "q": roles.QUOTED,
        "small": Role("inline", css="font-size:smaller"),
        "big": Role("inline", css="font-size:larger"),
        "center": Role("block", css="text-align:center"),
        "dd": Role("block", css="margin-left:30pt"),
        "ol": Role("block", css="counter-reset:list-item;list-style-type:decimal;padding-left:30pt"),
        "ul menu dir": Role("block", css="counter-reset:list-item;list-style-type:disc;padding-left:30pt"),
        "li": _item,
        "pre xmp listing plaintext": Role("preformatted", css="white-space:pre"),
        "h1 h2 h3 h4 h5 h6": _heading,
        "blockquote": _blockquote,
        "br": Role("line_break"),
        "table": roles.TABLE,
        "tr": roles.ROW,
        "td th": roles.CELL,
        "nav footer": _boilerplate,
        "button": _button,
        "input": _input,
        "select": _select,
        "math m:math mml:math": _formula,
    },
    prepare=_prepare,
    by_attributes=by_attributes,
)
