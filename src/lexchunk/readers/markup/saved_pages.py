"""What a saved page's linked style sheets, which we don't have, would almost surely have done."""

from __future__ import annotations

from lexchunk.readers.markup.elements import Element, first_words, short_text
from lexchunk.readers.markup.tables import is_label

_LEADING_SPANS = "//span[@class][not(preceding-sibling::node()[1])][following-sibling::node()[1][self::span[@class]]]"


def stand_in_for_sheets(root: Element) -> None:
    for span in root.xpath(_LEADING_SPANS):  # `<span class="no">(1)</span><span class="text">The`
        following = span.getnext()
        is_apart = span.get("class") != following.get("class") and is_label(label := short_text(span, 12))
        if is_apart and (opening := first_words(following)[:1]).isalpha() and (opening.isupper() or ")" in str(label)):
            span.tail = " "
    if root.find(".//link[@rel='stylesheet']") is None:
        return
    for ordered in root.xpath("//ol[@class][not(@type or @style)]"):  # Its items would have two numbers.
        if all(_has_label(item) for item in ordered.iterchildren("li")):
            ordered.set("style", "list-style-type:none")


def _has_label(item: Element) -> bool:
    word = first_words(item).partition(" ")[0]
    return is_label(word) and not word.isdecimal()
