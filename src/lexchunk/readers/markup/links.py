"""A document's links to its own parts, and the notes that a page declares only by linking to them."""

import re
from itertools import islice, pairwise, takewhile

from lexchunk.model.source import MarkKind
from lexchunk.readers.markup import elements
from lexchunk.readers.markup.elements import MARKER, NOTE, Element, name_of, rewrite, short_text

_LINKS = [f"{{*}}{name}" for name in ("a", "ref", "xref", "link", "internal-xref", "InternalLink", "CitationSubRef")]
_REFERENCES = ("href", "idref", "rid", "linkend", "target", "Ref", "URI")
_NAMES = ("id", "xml:id", "eId", "identifier", "IdURI")
_LABEL = re.compile(r"[\[(]? ?(?:(?:fn|footnote|note)\.? ?)?(\*?\d{1,4}|[*†‡]{1,4}|[a-z]|[ivx]{2,6}) ?[\])]?\.?", re.I)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCKS = _HEADINGS | {"p", "div", "li", "tr", "dd", "aside", "blockquote"}
_WRAPPERS = frozenset({"sup", "span", "font", "b", "i", "em", "strong", "small"})
_NEAREST_BLOCK = 6
_MOST_PARAGRAPHS = 30
_MOST_LINKS = 200


def inner_links(root: Element) -> dict[Element, list[tuple[MarkKind, str]]]:
    """The `link` and `anchor` marks that elements give."""
    links = {
        link: name.removeprefix("#")
        for link in root.iter(*_LINKS)
        if (name := next(filter(None, map(link.get, _REFERENCES)), "")) and (link.tag != "a" or name[0] == "#")
    }
    targets = _targets(root, ("id",) if root.tag == "html" else _NAMES) if links else {}
    marks: dict[Element, list[tuple[MarkKind, str]]] = {
        link: [("link", name)] for link, name in links.items() if name in targets
    }
    for name in dict.fromkeys(name for name in links.values() if name in targets):
        marks.setdefault(targets[name], []).append(("anchor", name))
    return marks


def _targets(root: Element, attributes: tuple[str, ...]) -> dict[str, Element]:
    """By name. Of two with one name, the first counts."""
    found = {each.get("name"): each for each in reversed(list(root.iter("{*}a")))}
    for attribute in attributes:
        found |= {str(name): name.getparent() for name in reversed(root.xpath(f"descendant::*/@{attribute}"))}
    return {name: element for name, element in found.items() if name}


def declare_linked_notes(root: Element) -> None:
    """A marker and its note link to each other; or the marker is raised, and the note opens with the same label."""
    links = [(link, label) for link in root.iter("a") if _fragment(link) and (label := _label(link))]
    if not links:
        return
    targets = _targets(root, ("id",))
    notes: dict[Element, Element] = {}
    for link, label in links:
        target = targets.get(_fragment(link))
        block = _block_of(target)
        if block is None or block is _block_of(link) or block.tag in _HEADINGS or _opens_block(link):
            continue
        nearby = islice(block.iter("a"), _MOST_LINKS) if block not in notes else [target]
        back = next((each for each in nearby if _is_near(targets.get(_fragment(each)), link)), None)
        if block not in notes:
            is_cited = back is not None or (_is_raised(link) and _opens_with(block, label))
            if not is_cited or (target is back and not _opens_block(target)):
                continue
            notes[block] = _declare_note(block, label, back)
        elif back is not None:  # Only a line break parts this note from the one before it.
            _outermost(back).addprevious(root.makeelement("div"))
            _declare_marker(back, label)
        _declare_marker(link, label)
    for note, following in pairwise(notes.values()):
        between = list(takewhile(lambda each: each.tag != NOTE, islice(note.itersiblings(), _MOST_PARAGRAPHS)))
        if between and between[-1].getnext() is following:
            note.extend(between)


def _declare_note(block: Element, label: str, back: Element | None) -> Element:
    if back is not None and _opens_block(back):
        _declare_marker(back, label)
    elif back is not None:
        rewrite(back, "span", "")  # an arrow, or `Back to text`
    if block.tag in ("li", "tr"):
        for part in [block, *block.iterchildren("td")]:
            part.tag = "div"
    tail, block.tail = block.tail, None
    note = elements.wrap([block], NOTE, label=label)
    note.tail = elements.assignable(tail)
    return note


def _declare_marker(link: Element, label: str) -> None:
    """The brackets round it go too: EUR-Lex writes `(<a>1</a>)`."""
    outer = _outermost(link)
    before, after = elements.text_before(outer).rstrip(), (outer.tail or "").lstrip()
    if before[-1:] + after[:1] in ("()", "[]"):
        elements.set_text_before(outer, before[:-1])
        outer.tail = elements.assignable(after[1:])
    rewrite(link, "span")
    rewrite(outer, MARKER, label)


def _outermost(link: Element) -> Element:
    """The link, or the element that holds nothing else."""
    while name_of(parent := link.getparent()) in _WRAPPERS and len(parent) == 1:
        if ((parent.text or "") + (link.tail or "")).strip(" \t\n[]()"):
            break
        link = parent
    return link


def _label(link: Element) -> str | None:
    match = _LABEL.fullmatch(short_text(link, 14) or "")
    return match[1] if match else None


def _fragment(link: Element) -> str:
    return str(link.get("href", "")).partition("#")[2]


def _block_of(element: Element) -> Element | None:
    for _ in range(_NEAREST_BLOCK):
        if element is None or element.tag in _BLOCKS:
            is_in_cell = element is not None and element.tag != "tr" and name_of(element.getparent()) == "td"
            return element.getparent().getparent() if is_in_cell and short_text(element, 8) else element
        element = element.getparent()
    return None


def _opens_block(link: Element) -> bool:
    block = _block_of(link)
    first = next((text for text in block.itertext() if text.strip(" \t\n\xa0[(")), "") if block is not None else None
    own = next((text for text in link.itertext() if text.strip(" \t\n\xa0[(")), None)
    return first == own


def _opens_with(block: Element, label: str) -> bool:
    return bool(re.match(rf"[\[(]?{re.escape(label)}(?!\w|\.\d)", elements.first_words(block)))


def _is_near(target: Element | None, link: Element) -> bool:
    """A note's way back leads to its marker, or to an anchor round it or just before it."""
    if target is None:
        return False
    outer = _outermost(link)
    is_round = name_of(target) in _WRAPPERS and target in (link.getparent(), outer)
    return target is link or is_round or (target.tag == "a" and target in (link.getprevious(), outer.getprevious()))


def _is_raised(link: Element) -> bool:
    is_bracketed = (link.text or "").startswith("[")
    return is_bracketed or link.find("sup") is not None or name_of(link.getparent()) == "sup"
