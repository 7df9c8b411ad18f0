"""An issue of the Federal Register, which is one document for each rule, notice and presidential document in it."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml import etree

from lexchunk.readers.decoding import decode_file
from lexchunk.readers.markup.elements import Element
from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.markup.parsers import parse_mended_xml
from lexchunk.readers.raw import Member
from lexchunk.readers.streams import OpenFile

_DOCUMENTS = ("RULE", "PRORULE", "NOTICE", "PRESDOCU", "CORRECT")
_NUMBER = re.compile(r"Doc\.?\s*+(?:No\.?\s*+)?(\w++(?:[-–]\w++)++)")


def split_issue(file: OpenFile) -> Iterator[Member]:
    """Each document is named by its FR Doc. number. A file that holds only one keeps its own name."""
    data = file.read()
    root = parse_mended_xml(decode_file(data, file.config.encoding, markup=True)[0], file.config)
    documents = list(_documents(root))
    if len(documents) < 2:
        yield Member("", [data], "xml")
        return
    volume = whole_number(root.findtext("VOL", "").strip(), 0)
    seen: Counter[str] = Counter()
    for position, (document, page) in enumerate(documents, 1):
        number = _NUMBER.search(" ".join(document.xpath(".//FRDOC//text()")))
        name = number[1].replace("–", "-") if number else str(position)
        seen[name] += 1
        opening = etree.tostring(etree.Element("PRTPAGE", P=page)) if page else b""
        blocks = [
            b'<?xml version="1.0" encoding="utf-8"?>',
            b'<FEDREG VOL="%d">' % volume if volume else b"<FEDREG>",
            opening,
            etree.tostring(document, with_tail=False),
            b"</FEDREG>",
        ]
        yield Member(name if seen[name] == 1 else f"{name}-{seen[name]}", blocks, "xml")


def _documents(root: Element) -> Iterator[tuple[Element, str | None]]:
    """With the page that each starts on."""
    page = None
    for element in root.iter("PRTPAGE", *_DOCUMENTS):
        if element.tag == "PRTPAGE":
            page = element.get("P")
        elif next(element.iterancestors(*_DOCUMENTS), None) is None:
            # The page before the first rule is one of the contents, in Roman numerals.
            yield element, page if page and page.isdecimal() else None
