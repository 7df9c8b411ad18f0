"""Parses XML safely: nothing is fetched, and entities, depth and the number of elements are bounded."""

import re

from lxml import etree

from lexchunk.config import Config
from lexchunk.readers.limits import too_deep
from lexchunk.readers.markup.elements import Element
from lexchunk.readers.raw import UnreadableError
from lexchunk.text.prose import squeeze

# A tree costs some 250 bytes an element, so the size limit alone would not bound memory.
_TAGS_PER_MB = 20_000
# libxml2 takes time quadratic in the number of one element's attributes.
_ENDLESS_TAG = re.compile(rb"""<[A-Za-z](?:\s*+[^\s<>=]++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]*+))?+){10000}+""")


class _NothingOutside(etree.Resolver):
    """Despite `load_dtd=False`, libxml2 opens a local DTD when it is told to skip ids."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string("", context)


def parse_xml(data: bytes, config: Config, *, keeps_instructions: bool = False) -> Element:
    check_tags(data, config)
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


def check_tags(data: bytes, config: Config) -> None:
    limit = config.max_document_mb * _TAGS_PER_MB
    if len(data) > limit and data.count(b"<") - data.count(b"</") > limit:
        raise UnreadableError("too_large", f"over {limit:,} elements: split it, or raise --max-document-mb")
    has_long_stretch = any(data.find(b"<", at, at + 5000) < 0 for at in range(0, len(data) - 5000, 5000))
    if has_long_stretch and _ENDLESS_TAG.search(data):
        raise UnreadableError("too_large", "a tag is never closed, or has over 10,000 attributes")
