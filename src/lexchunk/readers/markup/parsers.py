"""Parses HTML and XML safely: nothing is fetched, and entities, depth and the number of elements are bounded."""

from __future__ import annotations

import html
import re
from html.entities import html5

from lxml import etree

from lexchunk.config import Config
from lexchunk.readers.content import Content, is_markup
from lexchunk.readers.limits import too_deep
from lexchunk.readers.markup.elements import Element
from lexchunk.readers.markup.trees import lay_out_tree
from lexchunk.readers.raw import UnreadableError
from lexchunk.text.prose import squeeze

# A tree costs some 250 bytes an element, so the size limit alone would not bound memory.
_TAGS_PER_MB = 20_000
# libxml2 takes time quadratic in the number of one element's attributes.
_ENDLESS_TAG = re.compile(rb"""<[A-Za-z](?:\s*+[^\s<>=]++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]*+))?+){10000}+""")
_FIRST_TAG = re.compile(r"<([A-Za-z][\w:.-]*+)")
_HTML_ROOTS = frozenset(
    {"html", "head", "body", "meta", "p", "div", "pre", "center", "section", "article", "span", "table", "br", "b"}
    | {"h1", "h2", "h3", "h4", "blockquote", "font", "ul", "ol", "a", "i", "strong", "style", "link", "script"}
)
_XML_DECLARATION = re.compile(r"[\s\ufeff]*+(?:<\?xml\s[^>]*+>)?")
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#|(?:amp|lt|gt|quot|apos);)(?:([\w.-]{1,40});)?", re.DOTALL)
_DECLARED_ENTITY = re.compile(r"<!ENTITY\s++([\w.-]++)\s++(SYSTEM|PUBLIC)?")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0?[0-8bcef]|[0-8]|1[124-9]|2\d|3[01]);", re.I)
# The parser drops whatever follows these, though browsers show it.
_DOCUMENT_END = re.compile(r"</(?:html|body)\s*+>", re.IGNORECASE)
# The parser ends these at a `<p>`, though browsers carry them on. It doesn't end the elements that look the same.
_LOOK_ALIKES = {"s": "del", "strike": "del", "b": "strong", "i": "em", "u": "ins"}
_ROUND_PARAGRAPHS = re.compile(r"</(?:p|center)>\s*+</(s|strike|b|i|u)>|<(s|strike|b|i|u)>\s*+<p[\s>]", re.IGNORECASE)
_PRE = re.compile(r"<pre[\s>].*?(?:</pre>|\Z)", re.IGNORECASE | re.DOTALL)
_EDGAR_COLUMNS = re.compile(r"<S>\s*+<C>")
_EDGAR_LAYOUT_TAG = re.compile(r"</?(?:TABLE|CAPTION|S|C|FN|R)>", re.IGNORECASE)
_WORD_CONDITIONAL = re.compile(r"<!\[(?:if [^\]<>]{0,40}|endif)\]>", re.IGNORECASE)


class _NothingOutside(etree.Resolver):
    """Despite `load_dtd=False`, libxml2 opens a local DTD when it is told to skip ids."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string("", context)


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


def parse_xml(data: bytes, config: Config, *, keeps_instructions: bool = False) -> Element:
    _check_tags(data, config)
    # `huge_tree` lifts libxml2's limits on depth and text size, and in some versions that on entity expansion too.
    has_entities = b"<!ENTITY" in data or b"\0" in data[:4]
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        huge_tree=not has_entities,
        remove_comments=True,
        remove_pis=not keeps_instructions,
        collect_ids=False,
    )
    parser.resolvers.add(_NothingOutside())
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        problem = squeeze(str(error.msg))[:200]
        if "amplification" in problem or "entity reference loop" in problem:
            raise UnreadableError("too_large", "the XML's entities expand without bound") from None
        if "Excessive depth" in problem:
            raise too_deep(config.max_nesting) from None
        raise UnreadableError("invalid_xml", f"the XML is cut short or not well-formed: {problem}") from None


def _graft_escaped_html(root: Element, config: Config) -> None:
    """`<body><![CDATA[<p>…</p>]]></body>`, as content management systems export it."""
    holders = [element for element in root.iter("*") if not len(element) and is_markup(element.text or "")]
    _check_tags("".join(element.text for element in holders).encode(), config)
    for element in holders:
        inner = parse_html(element.text, config)
        element.text = None
        element.extend([] if inner is None else inner.iterchildren("body"))


def lay_out_html(markup: str, config: Config) -> Content:
    root = parse_html(markup, config)
    return Content("") if root is None else lay_out_tree(root, config.max_nesting, is_xml=False)


def parse_html(markup: str, config: Config) -> Element | None:
    markup = _WORD_CONDITIONAL.sub("", _DOCUMENT_END.sub("", markup[_declaration_end(markup) :]))
    if _EDGAR_COLUMNS.search(markup):  # Here `<S>` starts a table's first column, and strikes nothing out.
        markup = _PRE.sub(lambda pre: without_layout_tags(pre[0]), markup)
    for name in {(match[1] or match[2]).lower() for match in _ROUND_PARAGRAPHS.finditer(markup)}:
        markup = re.sub(rf"(?i)<(/?){name}(?=[\s>])", rf"<\1{_LOOK_ALIKES[name]}", markup)
    data = markup.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").encode()
    _check_tags(data, config)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True, remove_pis=True)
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


def _check_tags(data: bytes, config: Config) -> None:
    limit = config.max_document_mb * _TAGS_PER_MB
    if len(data) > limit and data.count(b"<") - data.count(b"</") > limit:
        raise UnreadableError("too_large", f"over {limit:,} elements: split it, or raise --max-document-mb")
    has_long_stretch = any(data.find(b"<", at, at + 5000) < 0 for at in range(0, len(data) - 5000, 5000))
    if has_long_stretch and _ENDLESS_TAG.search(data):
        raise UnreadableError("too_large", "a tag is never closed, or has over 10,000 attributes")
