"""Parses HTML and XML, mending what real pages and exports get wrong, and turns the tree into content."""

import html
import re
from html.entities import html5

from lxml import etree

from lexchunk.config import Config
from lexchunk.model.source import Mark
from lexchunk.readers.content import Content, is_markup
from lexchunk.readers.limits import too_deep
from lexchunk.readers.markup.colours import BAR
from lexchunk.readers.markup.conventions import with_conventions
from lexchunk.readers.markup.css.styles import PageStyles
from lexchunk.readers.markup.elements import UNWRAPPED, Element
from lexchunk.readers.markup.fields import declared_fields
from lexchunk.readers.markup.layout import Typesetter
from lexchunk.readers.markup.safe_xml import check_tags, parse_xml
from lexchunk.readers.markup.vocabularies import vocabulary_of
from lexchunk.readers.markup.walker import Walker
from lexchunk.readers.raw import UnreadableError

_FIRST_TAG = re.compile(r"<([A-Za-z][\w:.-]*+)")
_HTML_ROOTS = frozenset(
    {"html", "head", "body", "meta", "p", "div", "pre", "center", "section", "article", "span", "table", "br", "b"}
    | {"h1", "h2", "h3", "h4", "blockquote", "font", "ul", "ol", "a", "i", "strong", "style", "link", "script"}
)
_XML_DECLARATION = re.compile(r"[\s\ufeff]*+(?:<\?xml\s[^>]*+>)?")
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#|(?:amp|lt|gt|quot|apos);)(?:([\w.-]{1,40});)?", re.DOTALL)
_DECLARED_ENTITY = re.compile(r"<!ENTITY\s++([\w.-]++)\s++(SYSTEM|PUBLIC)?")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0?[0-8bcef]|[0-8]|1[124-9]|2\d|3[01]);", re.I)
# The parser drops whatever follows the document's end, though browsers show it, and prints Word's conditions.
_UNPARSED = re.compile(r"<(?:/(?:html|body)\s*+|!\[(?:if [^\]<>]{0,40}|endif)\])>", re.IGNORECASE)
# The parser ends these at a `<p>`, though browsers carry them on. It doesn't end the elements that look the same.
_LOOK_ALIKES = {"s": "del", "strike": "del", "b": "strong", "i": "em", "u": "ins"}
_ROUND_PARAGRAPHS = re.compile(r"</(?:p|center)>\s*+</(s|strike|b|i|u)>|<(s|strike|b|i|u)>\s*+<p[\s>]", re.IGNORECASE)
_PRE = re.compile(r"<pre[\s>].*?(?:</pre>|\Z)", re.IGNORECASE | re.DOTALL)
_EDGAR_COLUMNS = re.compile(r"<S>\s*+<C>")
_EDGAR_LAYOUT_TAG = re.compile(r"</?(?:TABLE|CAPTION|S|C|FN|R)>", re.IGNORECASE)


def lay_out(markup: str, config: Config, *, must_be_xml: bool = False) -> Content:
    """XML that isn't well-formed is read as a browser would read it, unless it `must_be_xml`."""
    first_tag = _FIRST_TAG.search(markup)
    if first_tag is None:
        return Content(markup)
    if first_tag[1].lower() not in _HTML_ROOTS or (must_be_xml and first_tag[1].lower() != "html"):
        try:
            root = parse_mended_xml(markup, config)
            _graft_escaped_html(root, config)
            return lay_out_tree(root, config.max_nesting, is_xml=True)
        except UnreadableError as error:
            if must_be_xml or error.reason != "invalid_xml":
                raise
    return lay_out_html(markup, config)


def parse_mended_xml(markup: str, config: Config) -> Element:
    end = _declaration_end(markup)  # Its encoding no longer holds.
    body = "\n" * markup.count("\n", 0, end) + markup[end:]
    try:
        return parse_xml(body.encode(), config, keeps_instructions=True)
    except UnreadableError as error:
        if error.reason != "invalid_xml":
            raise
    return parse_xml(_mended(body).encode(), config, keeps_instructions=True)


def _declaration_end(markup: str) -> int:
    return match.end() if (match := _XML_DECLARATION.match(markup)) else 0


def _graft_escaped_html(root: Element, config: Config) -> None:
    """`<body><![CDATA[<p>…</p>]]></body>`, as content management systems export it."""
    if not root.xpath("contains(., '<')"):
        return
    holders = [element for element in root.iter("*") if not len(element) and is_markup(element.text or "")]
    check_tags("".join(element.text for element in holders).encode(), config)
    for element in holders:
        inner = parse_html(element.text, config)
        element.text = None
        element.extend([] if inner is None else inner.iterchildren("body"))


def lay_out_html(markup: str, config: Config) -> Content:
    root = parse_html(markup, config)
    return Content("") if root is None else lay_out_tree(root, config.max_nesting, is_xml=False)


def parse_html(markup: str, config: Config) -> Element | None:
    markup = _UNPARSED.sub("", markup[_declaration_end(markup) :])
    if _EDGAR_COLUMNS.search(markup):  # Here `<S>` starts a table's first column, and strikes nothing out.
        markup = _PRE.sub(lambda pre: without_layout_tags(pre[0]), markup)
    for name in {(match[1] or match[2]).lower() for match in _ROUND_PARAGRAPHS.finditer(markup)}:
        markup = re.sub(rf"(?i)<(/?){name}(?=[\s>])", rf"<\1{_LOOK_ALIKES[name]}", markup)
    data = markup.encode().replace(b"\0", b"")
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
    check_tags(data, config)
    parser = etree.HTMLParser(
        encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(data, parser) if data.strip() else None
    for entry in parser.error_log.filter_from_fatals():
        if "depth" in entry.message:
            raise too_deep(config.max_nesting)
    return root


def without_layout_tags(text: str) -> str:
    """EDGAR's plain text, with spaces for the tags in its tables, so that the columns stay in line."""
    return _EDGAR_LAYOUT_TAG.sub(lambda tag: " " * len(tag[0]), text)


def _mended(markup: str) -> str:
    """Mends what real exports get wrong: a bare `&`, HTML's `&sect;`, control characters.

    lxml's `recover=True` is no substitute: it turns `AT&T, &sect; 2` into `AT,  2`, as a test shows.
    """
    declared = dict(_DECLARED_ENTITY.findall(markup))

    def entity(match: re.Match[str]) -> str:
        name = match[1]
        if match[0].startswith("<") or declared.get(name) == "":
            return match[0]
        known = html5.get(f"{name};")
        return html.escape(known) if known else "&amp;" + match[0][1:]  # An external entity stays as it is written.

    return _AMPERSAND.sub(entity, _NOT_IN_XML.sub(" ", markup))


def lay_out_tree(root: Element, max_nesting: int, *, is_xml: bool, line_break: str = " ") -> Content:
    vocabulary = vocabulary_of(root, is_xml=is_xml)
    # A page's selectors are written for its tree as it came. Those of XML may need what `prepare` adds.
    styles = None if is_xml else PageStyles(root, is_xml=False)
    if not is_xml:
        etree.strip_tags(root, "col")
    if vocabulary.prepare:
        vocabulary.prepare(root)
    styles = styles or PageStyles(root, is_xml=True)
    for element in styles.matched:
        if element.tag == UNWRAPPED:
            element.tag = "div"
    etree.strip_tags(root, etree.PI, UNWRAPPED)
    for keeps_lines in (False, True):
        layout = Typesetter(keeps_lines=keeps_lines, line_break=line_break)
        walker = Walker(layout, vocabulary, styles, max_nesting, is_xml)
        walker.walk(root)
        if not walker.writer.wraps_plain_text:
            break
    text, marks = layout.finish()
    if any(mark.kind == "page" for mark in marks):
        marks += [Mark("page", 0, 0, str(label)) for label in root.xpath("@firstpage | //@data-firstpage")[:1]]
    looks = tuple(layout.looks)
    fields = declared_fields(root, vocabulary) | walker.caption
    if BAR in text:  # A field is taken from the tree, which still has the words that are blacked out.
        unprinted = ("doc_type", "citation") if is_xml else ("doc_type",)
        fields = {name: value for name, value in fields.items() if name in unprinted or _is_shown(value, text)}
    return Content(text, with_conventions(text, marks, walker.page_breaks, looks), looks=looks, **fields)


def _is_shown(value: object, text: str) -> bool:
    return all(word in text for word in re.findall(r"\w+", " ".join(value) if isinstance(value, tuple) else str(value)))
