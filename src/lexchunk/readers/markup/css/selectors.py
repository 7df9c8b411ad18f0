"""Finds the elements that a selector matches, a set at a time.

cssselect2's own matcher tries each rule on each element, and looks at every sibling again for `~` or `:last-of-type`,
which takes time and memory quadratic in a long page. So only its parser is used.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from itertools import islice
from typing import Any

from cssselect2 import SelectorError, parser
from tinycss2.nth import parse_nth

from lexchunk.readers.markup.elements import Element, local_name

Elements = set[Element]
_COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "=": operator.eq,
    "~=": lambda text, wanted: wanted in text.split(),
    "|=": lambda text, wanted: wanted in (text, text.partition("-")[0]),
    "^=": str.startswith,
    "$=": str.endswith,
    "*=": operator.contains,
}
_INTERACTIONS = ("hover", "active", "focus", "focus-within", "focus-visible", "visited", "target")
_STATES: dict[str, Callable[[Element], bool]] = {
    **dict.fromkeys(("root", "scope"), lambda element: element.getparent() is None),
    **dict.fromkeys(("link", "any-link"), lambda element: "href" in element.attrib),
    **dict.fromkeys(_INTERACTIONS, lambda _: False),
    "checked": lambda element: "checked" in element.attrib or "selected" in element.attrib,
    "disabled": lambda element: "disabled" in element.attrib,
    "empty": lambda element: not len(element) and not element.text,
}
_PLACES = ("nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type")
_ENDS = {"first": ["nth"], "last": ["nth-last"], "only": ["nth", "nth-last"]}
_REPEATED = (" ", "~")


class Selectors:
    def __init__(self, root: Element) -> None:
        self._all: Elements = set(root.iter("*"))
        self._index: dict[str, Elements] = defaultdict(set)
        """By `name`, `.class` and `#id`."""
        for element in self._all:
            self._index[local_name(element.tag)].add(element)
            for sign, name in ((".", "class"), ("#", "id")):
                for key in element.get(name, "").split():
                    self._index[sign + key].add(element)
        self._known: dict[str, Elements] = {}
        self._places = cache(partial(_places, root))

    @cached_property
    def _by_attribute(self) -> dict[str, Elements]:
        """By `attribute` and `attribute=value`."""
        index = defaultdict(set)
        for element in self._all:
            for name, text in element.items():
                index[name.lower()].add(element)
                index[f"{name}={text}".lower()].add(element)
        return index

    def matching(self, selector: Any) -> Elements:
        """`selector` is a part of the parser's tree. Raises `SelectorError` for what we can't match."""
        key = repr(selector)
        if key not in self._known:
            self._known[key] = self._find(selector)
        return self._known[key]

    def _find(self, selector: Any) -> Elements:
        match selector:
            case parser.CombinedSelector(left=left, combinator=combinator, right=right):
                lefts = self.matching(left)
                return _following(lefts, combinator, self.matching(right)) if lefts else lefts
            case parser.CompoundSelector(simple_selectors=parts):
                return self._all_of(parts)
            case parser.LocalNameSelector(lower_local_name=name):
                return self._index[name]
            case parser.ClassSelector() | parser.IDSelector():
                return self._index[repr(selector)]
            case parser.AttributeSelector(lower_name=name, operator=None):
                return self._by_attribute[name]
            case parser.AttributeSelector(lower_name=name, operator=sign, value=wanted):
                fold = str.lower if selector.case_sensitive is False or name == "type" else str
                holders = self._by_attribute[f"{name}={wanted}".lower() if sign == "=" else name]
                texts = ((each, each.get(name, each.get(selector.name, ""))) for each in holders)
                return {each for each, text in texts if _COMPARISONS[sign](fold(text), fold(wanted))}
            case parser.MatchesAnySelector() | parser.SpecificityAdjustmentSelector():
                return set().union(*(self.matching(each.parsed_tree) for each in selector.selector_list))
            case parser.RelationalSelector(selector_list=choices):
                return set().union(*(self._having(each.combinator, each.selector.parsed_tree) for each in choices))
            case parser.PseudoClassSelector(name=name) if name in _STATES:
                return set(filter(_STATES[name], self._all))
            case parser.PseudoClassSelector(name=name):
                end, _, kind = name.partition("-")
                return set.intersection(*(self._at(f"{each}-{kind}", 0, 1) for each in _ENDS.get(end, [name])))
            case parser.FunctionalPseudoClassSelector(name="lang", arguments=[given]):
                language, declared = given.serialize(), self._by_attribute["lang"]
                marked = {each for each in declared if _COMPARISONS["|="](each.get("lang", ""), language)}
                return marked | _following(marked, " ", self._all - declared)
            case parser.FunctionalPseudoClassSelector(name=name, arguments=given) if step := parse_nth(given):
                return self._at(name, *step)
        raise SelectorError(selector)

    def _all_of(self, parts: list[Any]) -> Elements:
        negations = [part for part in parts if isinstance(part, parser.NegationSelector)]
        found, *rest = sorted((self.matching(part) for part in parts if part not in negations), key=len) or [self._all]
        for others in rest:
            found = found & others
        for each in (each for part in negations for each in part.selector_list):
            found = found - self.matching(each.parsed_tree)
        return found

    def _having(self, combinator: str, selector: Any) -> Elements:
        """`:has(> a b)` is matched from its last part back."""
        found = self._all
        while isinstance(selector, parser.CombinedSelector):
            found, selector = _preceding(selector.combinator, found & self.matching(selector.right)), selector.left
        return _preceding(combinator, found & self.matching(selector))

    def _at(self, name: str, step: int, first: int) -> Elements:
        if name not in _PLACES:
            raise SelectorError(name)
        places = self._places(is_from_end="last" in name, is_by_type="type" in name)
        wanted = [at for at in places if (at - first) % step == 0 <= (at - first) * step] if step else [first]
        return set().union(*(places.get(place, ()) for place in wanted))


def _places(root: Element, *, is_from_end: bool, is_by_type: bool) -> dict[int, list[Element]]:
    """The elements that are first among their siblings, those that are second, and so on."""
    places = defaultdict(list, {1: [root]})
    for parent in filter(len, root.iter("*")):
        counts: Counter[str] = Counter()
        for element in parent.iterchildren("*", reversed=is_from_end):
            counts[kind := element.tag * is_by_type] += 1
            places[counts[kind]].append(element)
    return places


def _step(element: Element, combinator: str) -> Element | None:
    """From an element on the combinator's right to the nearest that may be on its left."""
    return element.getparent() if combinator in " >" else next(element.itersiblings("*", preceding=True), None)


def _reach(left: Element, combinator: str) -> Iterable[Element]:
    if combinator in "+~":
        return islice(left.itersiblings("*"), 1 if combinator == "+" else None)
    return left.iterchildren("*") if combinator == ">" else left.iterdescendants("*")  # type: ignore[no-any-return]


def _preceding(combinator: str, rights: Iterable[Element]) -> Elements:
    """The elements that may stand on the left of one of these."""
    found = set()
    for element in rights:
        while (element := _step(element, combinator)) is not None and element not in found:
            found.add(element)
            if combinator not in _REPEATED:
                break
    return found


def _following(lefts: Elements, combinator: str, rights: Elements) -> Elements:
    """The `rights` that stand so to one of the `lefts`. The search starts from the side that has less to look at."""
    most = 4 * len(rights)
    if len(lefts) < most:
        reached = list(islice((each for left in lefts for each in _reach(left, combinator)), most))
        if len(reached) < most:
            return rights.intersection(reached)
    if combinator not in _REPEATED:
        return {element for element in rights if _step(element, combinator) in lefts}
    follows: dict[Element | None, bool] = {None: False}
    for element in rights:
        path = []
        while element not in follows:
            path.append(element)
            if (element := _step(element, combinator)) in lefts:
                break
        follows |= dict.fromkeys(path, bool(path) and (element in lefts or follows[element]))
    return {element for element in rights if follows[element]}
