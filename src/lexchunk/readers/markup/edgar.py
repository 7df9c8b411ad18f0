"""EDGAR submissions, in which SGML wraps each document of a filing: its text, its exhibits, and data for machines."""

import re
from collections.abc import Iterator
from typing import Any

from lexchunk.config import Config
from lexchunk.readers.content import Content
from lexchunk.readers.markup.conventions import in_order
from lexchunk.readers.markup.layout import Typesetter
from lexchunk.readers.markup.parsers import lay_out, lay_out_html, without_layout_tags
from lexchunk.readers.raw import UnreadableError
from lexchunk.readers.values import as_date

_TEXT = re.compile(r"<TEXT>(.*?)(?:</TEXT>|\Z)", re.DOTALL)
_TYPE = re.compile(r"<TYPE>([^\r\n<]*+)")
# `XML` is the type of all that the XBRL viewer needs, its pages and scripts too. `EX-27` is a list of tagged figures.
_DATA_TYPE = re.compile(r"GRAPHIC|ZIP|EXCEL|JSON|XML|PDF|EX-10[0-4](?:\..*)?|EX-27(?:\..*)?")
_ENCODED = re.compile(r"\s*+(?:<PDF>|<JSON>|begin \d{3} )")
_WRAPPER = re.compile(r"\A\s*+<(?:XBRL|XML)>\s*+|</(?:XBRL|XML)>\s*+\Z")
_HTML_BLOCK = re.compile(r"<(?:html|p|div|br)[\s>/]", re.IGNORECASE)
_NOTE_TAG = re.compile(r"<F(\d\d?)>")
_ESCAPED_DASH = re.compile(r"^- (?=-)", re.MULTILINE)
_HEADER = {
    "company": re.compile(r"(?:COMPANY CONFORMED NAME:|<CONFORMED-NAME>)[ \t]*+([^\r\n<]++)"),
    "form": re.compile(r"(?:CONFORMED SUBMISSION TYPE:|<TYPE>)[ \t]*+([^\r\n<]++)"),
    "date": re.compile(r"(?:FILED AS OF DATE:|<FILING-DATE>)[ \t]*+(\d{8})"),
}
_OPENING = 5000


def lay_out_submission(submission: str, config: Config) -> Content:
    """The filing and its exhibits are one document."""
    texts = list(_texts(submission))
    readable = [text for text in texts if _is_html(text) or not _WRAPPER.match(text)]
    if readable:
        is_escaped = submission.lstrip().startswith("-----BEGIN")
        contents = [_content(text, config, is_escaped=is_escaped) for text in readable]
    else:  # Forms 3, 4 and D are only XML.
        contents = [lay_out(_WRAPPER.sub("", text), config) for text in texts]
    if not contents:
        raise UnreadableError("no_text", "this EDGAR submission holds only encoded files, such as PDFs: decode them")
    return _joined(contents)._replace(**_fields(submission.partition("<DOCUMENT>")[0]))


def _texts(submission: str) -> Iterator[str]:
    end = 0
    for match in _TEXT.finditer(submission):
        kind = "".join(_TYPE.findall(submission, end, match.start())[-1:]).strip()
        end = match.end()
        if not _DATA_TYPE.fullmatch(kind) and not _ENCODED.match(match[1]):
            yield match[1]


def _is_html(text: str) -> bool:
    return bool(_HTML_BLOCK.search(text, 0, _OPENING))


def _content(text: str, config: Config, *, is_escaped: bool) -> Content:
    if is_escaped:  # The privacy-enhanced wrapper puts `- ` before each line that starts with a dash.
        text = _ESCAPED_DASH.sub("", text)
    if _is_html(text):
        return lay_out_html(_WRAPPER.sub("", text), config)
    text = _NOTE_TAG.sub(lambda tag: f"[{tag[1]}] ", text)
    return Content(without_layout_tags(text))


def _joined(contents: list[Content]) -> Content:
    if len(contents) == 1:
        return contents[0]
    if not any(content.marks for content in contents):
        return Content("\n\n".join(content.text for content in contents))
    layout = Typesetter(keeps_lines=False)
    is_paged = False
    for content in contents:
        if is_paged:  # An exhibit is not on the last page of the document before it.
            layout.close(layout.open("page"))
        is_paged = any(mark.kind == "page" for mark in content.marks)
        document = layout.open("division", "document")
        if content.marks:
            layout.embed(content.text, content.marks, content.looks)
        else:
            layout.write_preformatted(content.text.replace("<PAGE>", ""))
            layout.end_block()
        layout.close(document)
    text, marks = layout.finish()
    return Content(text, in_order(marks), looks=tuple(layout.looks))


def _fields(header: str) -> dict[str, Any]:
    companies, forms, dates = ([value.strip() for value in pattern.findall(header)] for pattern in _HEADER.values())
    if not (companies and forms):
        return {}
    return {
        "title": f"{companies[0]} {forms[0]}",
        "parties": tuple(dict.fromkeys(companies)),
        "date_filed": as_date("".join(dates[:1])),
    }
