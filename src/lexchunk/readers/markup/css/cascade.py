"""Which declarations apply to an element, from the document's own style sheets. None is ever fetched."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import tinycss2

from lexchunk.readers.markup.elements import Element, named

UNKNOWN = "unknown()"
"""Stands for a value that we can't work out. It hides nothing and numbers nothing."""
_PROPERTIES = re.compile(
    r"""display|visibility|opacity|position|top|bottom|left|clip|clip-path|overflow|(?:max-)?height|content|mso-hide
    |font(?:-(?:size|weight|style|family))?|text-(?:decoration(?:-line)?|align|indent|shadow)|vertical-align|white-space
    |color(?:-scheme)?|background(?:-color|-image)?|-webkit-text-(?:fill-color|stroke)|(?:-webkit-)?animation(?:-name)?
    |z-index|float|(?:min-)?width|(?:margin|padding)(?:-left|-right)?
    |list-style(?:-type)?|counter-(?:reset|set|increment)|(?:page-)?break-(?:before|after)
    """,
    re.VERBOSE,
)
_NEEDS_PARSER = re.compile(r"""[\\{}!("'@\[]|/\*""")
# The document is read as on a wide screen, with no preferences set.
_SCREEN_WIDTH = 1280
_WIDTH = re.compile(r"\((min|max)-(?:device-)?width:([\d.]{1,8}(?<=\d))(px|r?em)\)")
_OUR_MEDIA = re.compile(r"|screen|all|\(.*(?:landscape|no-preference|:light)\)")
_OTHER_MEDIA = re.compile(r"[a-z]++|\((?:prefers-|forced-|.*portrait).*")
_CONDITIONS = ("media", "layer", "supports", "container", "scope")
_DEEPEST_RULE = 8
_LONGEST_SELECTOR = 10_000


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


class _CssRule(NamedTuple):
    selectors: str = ""
    declarations: Declarations = ()
    is_sure: bool = True
    """It depends on no condition that we can't work out."""
    is_layered: bool = False


@lru_cache(maxsize=4096)
def parse_style(style: str) -> Declarations:
    if _NEEDS_PARSER.search(style):
        return _declarations(tinycss2.parse_blocks_contents(style, True, True))
    pairs = (each.partition(":") for each in style.split(";"))
    plain = ((name.strip().lower(), value.strip()) for name, _, value in pairs)
    return tuple(Declaration(name, value, False) for name, value in plain if value and _PROPERTIES.fullmatch(name))


def match_sheets(root: Element) -> dict[Element, Matched]:
    """The elements that some rule applies to."""
    rules = [
        rule
        for style in named(root, "style")
        if style.text and (applies := _applies(style.get("media") or "")) is not False
        for rule in _rules(tinycss2.parse_stylesheet(style.text, True, True), _CssRule(is_sure=bool(applies)))
    ]
    rules = list(dict.fromkeys(reversed(rules)))[::-1]  # Pasted parts may each bring the same sheet.
    if not rules:
        return {}
    import cssselect2  # Most documents have no style sheet.

    from lexchunk.readers.markup.css.selectors import Selectors

    selectors, found = Selectors(root), []
    for index, rule in enumerate(rules):
        try:
            found += [
                ((not rule.is_layered, each.specificity), (index, each.pseudo_element or "own"), elements)
                for each in cssselect2.parser.parse(rule.selectors)
                if (elements := selectors.matching(each.parsed_tree))
            ]
        except (cssselect2.SelectorError, RecursionError, AttributeError):  # The last is what it makes of a lone `|`.
            continue  # A browser too ignores a rule whose selector it can't read.
    uses = defaultdict(list)
    for _, use, elements in sorted(found, key=lambda each: each[0]):
        for element in elements:
            uses[element].append(use)

    @cache
    def combined(own: tuple[tuple[int, str], ...]) -> Matched:
        return Matched._make(_in_order([rules[index] for index, to in own if to == part]) for part in Matched._fields)

    return {element: combined(tuple(own)) for element, own in uses.items()}


def _in_order(rules: list[_CssRule]) -> Declarations:
    """We don't follow the order of layers, so where two of their rules disagree the value is unknown."""
    declarations: list[Declaration] = []
    values: dict[str, str] = {}
    for rule in rules:
        for each in rule.declarations:
            is_doubtful = values.get(each.name, each.value if rule.is_sure else "") != each.value
            values[each.name] = UNKNOWN if is_doubtful and (rule.is_layered or not rule.is_sure) else each.value
            declarations.append(each._replace(value=values[each.name]))
    return tuple(declarations)


def _rules(nodes: Iterable[Any], outer: _CssRule, depth: int = 0) -> Iterator[_CssRule]:
    """`outer` is the rule that they are nested in."""
    nodes = list(nodes)
    if outer.selectors and (declarations := _declarations(nodes)):
        yield outer._replace(declarations=declarations)
    for node in nodes if depth < _DEEPEST_RULE else ():
        name = node.lower_at_keyword if node.type == "at-rule" else node.type
        if name not in ("qualified-rule", *_CONDITIONS) or not node.content:
            continue
        prelude = tinycss2.serialize(node.prelude).strip()
        if name == "layer":
            inner = outer._replace(is_layered=True)
        elif name != "qualified-rule":
            applies = _applies(prelude) if name == "media" else None
            if applies is False:
                continue
            inner = outer._replace(is_sure=outer.is_sure and bool(applies))
        elif outer.selectors and (prelude.count("&") + 1) * len(outer.selectors) < _LONGEST_SELECTOR:
            nested = prelude if "&" in prelude else ",".join(f"& {each}" for each in prelude.split(","))
            inner = outer._replace(selectors=nested.replace("&", f":is({outer.selectors})"))
        elif outer.selectors:
            continue
        else:
            inner = outer._replace(selectors=prelude)
        yield from _rules(tinycss2.parse_blocks_contents(node.content, True, True), inner, depth + 1)


def _applies(media: str) -> bool | None:
    """None if we can't tell."""
    answers = set()
    for query in media.lower().split(","):
        words = query.strip().removeprefix("only ")
        parts = {_holds("".join(part.split())) for part in re.split(r"\band\b", words.removeprefix("not "))}
        answers.add(None if None in parts and False not in parts else (False in parts) == words.startswith("not "))
    return True if True in answers else None if None in answers else False


def _holds(condition: str) -> bool | None:
    if (match := _WIDTH.fullmatch(condition)) and match[2].count(".") < 2:
        return (float(match[2]) * (1 if match[3] == "px" else 16) <= _SCREEN_WIDTH) == (match[1] == "min")
    return True if _OUR_MEDIA.fullmatch(condition) else False if _OTHER_MEDIA.fullmatch(condition) else None


def _declarations(nodes: Iterable[Any]) -> Declarations:
    return tuple(
        Declaration(node.lower_name, tinycss2.serialize(node.value).strip(), node.important)
        for node in nodes
        if node.type == "declaration" and _PROPERTIES.fullmatch(node.lower_name)
    )
