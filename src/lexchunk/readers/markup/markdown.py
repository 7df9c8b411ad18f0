"""Markdown, as CommonMark with GitHub's tables, struck text and notes. It is turned into HTML, and read as that."""

import html
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.footnote import footnote_plugin

from lexchunk.config import Config
from lexchunk.readers.content import Content
from lexchunk.readers.limits import too_deep
from lexchunk.readers.markup.elements import MARKER, NOTE
from lexchunk.readers.markup.parsers import lay_out_html
from lexchunk.readers.markup.vocabularies.html import HTML

# The first line must be a setting, since a document may also open with a rule of dashes.
_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*+\n(?:(?:#.*+)?\n)*+(?=[\w-]++[ \t]*+[:=])((?:.*+\n)*?)(?:\1|\.\.\.)[ \t]*+(?:\n|\Z)"
)
_TITLE = re.compile(r"""^title[ \t]*+[:=][ \t]*+(["']?)([^\s|>].*)""", re.MULTILINE)
_PLACEHOLDER = re.compile(r"<([A-Za-z][\w-]*+)[^<>]*+>")
_INNER_TAGS = frozenset({"head", "option", "col", "source", "rt", "mi", "mn", "mo", "mrow", "mfrac", "msup", "msub"})
_DECLARING_TOKENS = frozenset({"heading_open", "table_open", "fence", "blockquote_open", "footnote_reference_open"})
# The parser recurses, and drops without a word whatever lies deeper than it is allowed to go.
_DEEPEST = 120


def lay_out_markdown(source: str, config: Config) -> Content:
    """A file with no Markdown in it stays as it is, so that its offsets and its pages are the file's own."""
    text = source.replace("\r\n", "\n").replace("\r", "\n")
    front = _FRONT_MATTER.match(text)
    parser = _parser()
    state: dict[str, Any] = {}
    tokens = parser.parse(text[front.end() :] if front else text, state)
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        raise too_deep(_DEEPEST)
    _number_items(tokens)
    content = lay_out_html(parser.renderer.render(tokens, parser.options, state), config)
    if _DECLARING_TOKENS.isdisjoint(token.type for token in tokens) and content.text.split() == source.split():
        return Content(source)
    title = _TITLE.search(front[2]) if front else None
    return content._replace(title=title[2].strip().removesuffix(title[1])) if title else content


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin, move_to_end=False, inline=False)
    parser.use(anchors_plugin, max_level=6)
    for name in ("footnote_ref", "footnote_reference_open", "footnote_reference_close"):
        parser.add_render_rule(name, _render_note)
    for name in ("html_inline", "html_block"):
        parser.add_render_rule(name, _render_html)
    return parser


def _number_items(tokens: Sequence[Token]) -> None:
    """A list whose items all have one number is counted. Any other keeps its author's numbers, which may skip."""
    lists: list[list[Token]] = []
    for token in tokens:
        if token.type in ("ordered_list_open", "bullet_list_open"):
            lists.append([])
        elif token.type == "list_item_open" and token.info:
            lists[-1].append(token)
        elif token.type in ("ordered_list_close", "bullet_list_close"):
            items = lists.pop()
            is_counted = len({item.info for item in items}) == 1
            for index, item in enumerate(items):
                number = int(item.info) + index if is_counted else item.info
                item.attrSet("style", f'list-style-type:"{number}{item.markup}"')


def _render_note(renderer: object, tokens: Sequence[Token], index: int, options: object, state: dict[str, Any]) -> str:
    """A note is shown under its own number, or else under the order in which it is first cited."""
    token = tokens[index]
    if token.nesting < 0:
        return f"</{NOTE}>"
    name, order = token.meta["label"], state["footnotes"]["refs"]
    if "numbered" not in state:
        state["numbered"] = all(each[1:].isdecimal() for each in order)
    label = html.escape(name if state["numbered"] or order[f":{name}"] < 0 else str(order[f":{name}"] + 1))
    return f'<{NOTE} label="{label}">' if token.nesting else f"<{MARKER}>{label}</{MARKER}>"


def _render_html(renderer: object, tokens: Sequence[Token], index: int, options: object, state: dict[str, Any]) -> str:
    """A form's `<Company Name>` is text, though it has the shape of a tag."""

    def kept(tag: re.Match[str]) -> str:
        is_tag = "=" in tag[0] or tag[0].endswith("/>") or (HTML.knows(tag[1].lower()) and not tag[0].istitle())
        return tag[0] if is_tag or tag[1] in _INNER_TAGS else html.escape(tag[0])

    content = tokens[index].content
    return content if "</" in content else _PLACEHOLDER.sub(kept, content)
