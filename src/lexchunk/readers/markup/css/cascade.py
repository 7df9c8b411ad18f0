"""Which declarations apply to an element, from the document's own style sheets. None is ever fetched."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import tinycss2

from lexchunk.readers.markup.elements import Element, named

_PROPERTIES = re.compile(
    r"""display|visibility|opacity|position|top|bottom|left|clip|clip-path|overflow|(?:max-)?height|content|mso-hide
    |font(?:-(?:size|weight|style|family))?|text-(?:decoration(?:-line)?|align|indent)|vertical-align|white-space
    |color|float|(?:min-)?width|(?:margin|padding)(?:-left|-right)?
    |list-style(?:-type)?|counter-(?:reset|set|increment)|(?:page-)?break-(?:before|after)
    """,
    re.VERBOSE,
)
# The document is read as on a wide screen, with no preferences set.
_OTHER_MEDIA = re.compile(r"print|speech|aural|max-(?:device-)?width|prefers-|forced-|portrait", re.IGNORECASE)
_LAYERS = ("supports", "layer")
_DEEPEST_RULE = 8


class Declaration(NamedTuple):
    name: str
    value: str
    is_important: bool


Declarations = tuple[Declaration, ...]


class Matched(NamedTuple):
    """The declarations for an element and for the text generated round it, weakest first."""

    own: Declarations = ()
    before: Declarations = ()
    after: Declarations = ()
    marker: Declarations = ()


@lru_cache(maxsize=4096)
def parse_style(style: str) -> Declarations:
    return _declarations(style)


def match_sheets(root: Element, *, is_xml: bool) -> dict[Element, Matched]:
    """The elements that some rule applies to."""
    sheets = (style.text for style in named(root, "style") if style.text and _is_for_screen(style.get("media") or ""))
    rules = [rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet, True, True))]
    if not rules:
        return {}
    import cssselect2  # Most documents have no style sheet.

    matcher = cssselect2.Matcher()
    for index, (selectors, _) in enumerate(rules):
        try:
            for selector in cssselect2.compile_selector_list(selectors):
                matcher.add_selector(selector, index)
        except (cssselect2.SelectorError, SyntaxError, RecursionError, MemoryError):
            continue  # A browser too ignores a rule whose selector it can't read.

    @cache
    def combined(found: tuple[tuple[Any, int, str | None, int], ...]) -> Matched:
        return Matched._make(
            tuple(each for _, _, pseudo, index in found if (pseudo or "own") == part for each in rules[index][1])
            for part in Matched._fields
        )

    wrap = cssselect2.ElementWrapper.from_xml_root if is_xml else cssselect2.ElementWrapper.from_html_root
    wrappers = wrap(root).iter_subtree()
    return {each.etree_element: combined(tuple(found)) for each in wrappers if (found := matcher.match(each))}


def _rules(nodes: Iterable[Any], depth: int = 0) -> Iterator[tuple[Any, Declarations]]:
    for node in nodes:
        if node.type == "qualified-rule":
            if declarations := _declarations(node.content):
                yield node.prelude, declarations
        elif node.type == "at-rule" and node.content and depth < _DEEPEST_RULE:
            name = node.lower_at_keyword
            if name in _LAYERS or (name == "media" and _is_for_screen(tinycss2.serialize(node.prelude))):
                yield from _rules(tinycss2.parse_rule_list(node.content, True, True), depth + 1)


def _is_for_screen(media: str) -> bool:
    return any(bool(_OTHER_MEDIA.search(query)) == query.strip().startswith("not ") for query in media.split(","))


def _declarations(source: Any) -> Declarations:
    return tuple(
        Declaration(node.lower_name, tinycss2.serialize(node.value).strip(), node.important)
        for node in tinycss2.parse_blocks_contents(source, True, True)
        if node.type == "declaration" and _PROPERTIES.fullmatch(node.lower_name)
    )
