"""A report or statute that prints two languages side by side. Each column runs on to the same one overleaf."""

from collections import Counter
from collections.abc import Sequence

from lexchunk.readers.pdf.columns import Region
from lexchunk.readers.pdf.layout import PageLayout

_COMMONEST = 8
_MOST_IN_COMMON = 2
"""Of their commonest words. English and French share `a` and `on`; two English columns share `the`, `of`, `to`…"""
_FEWEST_WORDS = 60
_MOST_PAGES_JUDGED = 8
_WIDE_COLUMN = 0.25
"""As a share of the page's width."""


def take_translation(layouts: Sequence[PageLayout]) -> list[PageLayout]:
    """Takes the second language's columns off the pages, and gives them as pages of their own."""
    paired = [(layout, sides) for layout in layouts if all(sides := _sides(layout))]
    judged = [list(map(_words, sides)) for _, sides in paired[:: len(paired) // _MOST_PAGES_JUDGED + 1]]
    judged = [pair for pair in judged if min(words.total() for words in pair) >= _FEWEST_WORDS]
    differing = [pair for pair in judged if len(_commonest(pair[0]) & _commonest(pair[1])) <= _MOST_IN_COMMON]
    if len(differing) < 2 or 4 * len(differing) < 3 * len(judged):
        return []
    first_language = _commonest(differing[0][0]) - _commonest(differing[0][1])
    translation = []
    for layout, sides in paired:
        # Some reports keep one language in the outer column, so that the sides change places.
        second = min(reversed(sides), key=lambda side: sum(map(_words(side).__getitem__, first_language)))
        layout.regions = [region for region in layout.regions if region not in second]
        translation.append(PageLayout(layout.view, layout.is_rough, second))
    return translation


def _sides(layout: PageLayout) -> tuple[list[Region], list[Region]]:
    """The wide columns in each half of the page."""
    width = layout.view.width
    columns = [(region, edges) for region in layout.regions if (edges := region.edges)]
    wide = [(region, left + right < width) for region, (left, right) in columns if right - left > _WIDE_COLUMN * width]
    return [region for region, is_left in wide if is_left], [region for region, is_left in wide if not is_left]


def _words(regions: Sequence[Region]) -> Counter[str]:
    words = " ".join([line.text for region in regions for line in region.lines]).lower().split()
    return Counter(filter(str.isalpha, words))


def _commonest(words: Counter[str]) -> set[str]:
    return {word for word, _ in words.most_common(_COMMONEST)}
