"""Turns a parsed tree into a document's content."""

import re

from lxml import etree

from lexchunk.model.source import Mark
from lexchunk.readers.content import Content
from lexchunk.readers.markup.colours import BAR
from lexchunk.readers.markup.conventions import with_conventions
from lexchunk.readers.markup.css.styles import PageStyles
from lexchunk.readers.markup.elements import UNWRAPPED, Element
from lexchunk.readers.markup.fields import declared_fields
from lexchunk.readers.markup.layout import Typesetter
from lexchunk.readers.markup.vocabularies import vocabulary_of
from lexchunk.readers.markup.walker import Walker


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
        walker = Walker(
            Typesetter(keeps_lines=keeps_lines, line_break=line_break), vocabulary, styles, max_nesting, is_xml
        )
        walker.walk(root)
        if not walker.writer.wraps_plain_text:
            break
    text, marks = walker.layout.finish()
    if any(mark.kind == "page" for mark in marks):
        marks += [Mark("page", 0, 0, str(label)) for label in root.xpath("@firstpage | //@data-firstpage")[:1]]
    looks = tuple(walker.layout.looks)
    fields = declared_fields(root, vocabulary) | walker.caption
    if BAR in text:  # A field is taken from the tree, which still has the words that are blacked out.
        unprinted = ("doc_type", "citation") if is_xml else ("doc_type",)
        fields = {name: value for name, value in fields.items() if name in unprinted or _is_shown(value, text)}
    return Content(text, with_conventions(text, marks, walker.page_breaks, looks), looks=looks, **fields)


def _is_shown(value: object, text: str) -> bool:
    return all(word in text for word in re.findall(r"\w+", " ".join(value) if isinstance(value, tuple) else str(value)))
