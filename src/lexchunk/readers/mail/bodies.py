"""The body that a mail program would show, as text with its paragraphs and its writers marked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from email.message import Message
from typing import Any

from lexchunk.config import Config
from lexchunk.model.source import shifted
from lexchunk.readers.content import Content
from lexchunk.readers.mail.parts import children, is_body, text_of
from lexchunk.readers.mail.quoting import find_messages, find_paragraphs, read_lines

_FLOWED_LINE = re.compile(r"(>*+) ?(.*)")
# Gmail and Apple Mail indent the sender's own words with a `blockquote` that has no border.
_INDENT = re.compile(r"border:\s*+(?:none|medium)(?!.*border-left)", re.IGNORECASE)
_FORWARDED = frozenset({"gmail_quote", "moz-forward-container", "yahoo_quoted", "protonmail_quote"})


def shown_parts(part: Message, config: Config) -> Iterator[tuple[Content, str]]:
    """The text of each part of the body, and its encoding. Of alternatives, the last that shows anything is taken."""
    if part.get_content_type() == "multipart/alternative":
        yield from next(filter(None, (list(shown_parts(inner, config)) for inner in reversed(children(part)))), ())
    elif is_body(part):
        is_html = part.get_content_subtype() == "html"
        text, encoding = text_of(part, config, is_html=is_html)
        body = _html(text, config) if is_html else _plain(text, part)
        if body.text.strip():
            yield body, encoding
    else:
        for inner in children(part):
            yield from shown_parts(inner, config)


def _plain(text: str, part: Message) -> Content:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if str(part.get_param("format")).lower() == "flowed":
        text = _unwrapped(text, deletes_space=str(part.get_param("delsp")).lower() == "yes")
    return Content(text.strip("\n"))


def _unwrapped(text: str, *, deletes_space: bool) -> str:
    """In `format=flowed` (RFC 3676), a line that ends with a space goes on in the next that has the same marks."""
    pieces: list[str] = []
    open_marks = None
    for line in text.split("\n"):
        marks, words = _FLOWED_LINE.findall(line)[0]
        if marks == open_marks and words not in ("", "-- "):
            pieces[-1:] = pieces[-1].removesuffix(" " * deletes_space), words
        else:
            pieces += "\n", line
        open_marks = marks if words.endswith(" ") and words.strip() not in ("", "--") else None
    return "".join(pieces)


def _html(text: str, config: Config) -> Content:
    # A mail in plain text has no need to load lxml and the vocabularies.
    from lexchunk.readers.markup.elements import QUOTATION
    from lexchunk.readers.markup.parsers import lay_out_tree, parse_html

    root = parse_html(text, config)
    if root is None:
        return Content("")
    for element, is_quoted in [(element, _is_quoted(element)) for element in root.iter("blockquote", "div")]:
        element.tag = QUOTATION if is_quoted else "div"
    return lay_out_tree(root, config.max_nesting, is_xml=False, line_break="\n")


def _is_quoted(element: Any) -> bool:
    if element.tag == "blockquote":
        return element.get("type") == "cite" or not _INDENT.search(element.get("style", "")[:500])
    # Round a reply's `blockquote` the same classes also hold the sender's answers.
    return not _FORWARDED.isdisjoint(element.get("class", "").split()) and element.find("blockquote") is None


def with_writers(body: Content, people: Sequence[str], *, is_reply: bool) -> Content:
    """The body with a `message` mark for each writer's words, and with paragraphs if it declares none."""
    quotations = [mark for mark in body.marks if mark.kind == "quotation"]
    lines, marks = read_lines(body.text, quotations, is_reply=is_reply)
    messages = find_messages(lines, people)
    if not any(mark.kind in ("paragraph", "row", "heading") for mark in body.marks):
        marks += find_paragraphs(body.text, lines, messages)
    # One writer's heading must not stand over another's words.
    is_thread = any(message.level for message in messages)
    own = [m._replace(kind="paragraph", level=0) if is_thread and m.kind == "heading" else m for m in body.marks]
    return body._replace(marks=tuple(sorted([*messages, *own, *marks], key=lambda mark: mark.start)))


def joined(pieces: Iterable[Content]) -> Content:
    texts, marks, looks, at = [], [], [], 0
    for piece in pieces:
        if piece.text:
            marks += shifted(piece.marks, at)
            looks += [look._replace(start=look.start + at, end=look.end + at) for look in piece.looks]
            texts.append(piece.text)
            at += len(piece.text) + 2
    return Content("\n\n".join(texts), tuple(marks), looks=tuple(looks))
