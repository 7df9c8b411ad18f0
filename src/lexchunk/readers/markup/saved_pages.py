"""What comes with a page that was saved from a site or an editor: banners, comments, and sheets that we lack."""

import re
from itertools import islice

from lxml import etree

from lexchunk.readers.markup.css.styles import links_to_sheets
from lexchunk.readers.markup.elements import Element, first_words, rewrite, short_text
from lexchunk.readers.markup.tables import is_label

COOKIE_BANNER = "lexchunk-cookie-banner"
_CONSENT = re.compile(r"cookie|consent|gdpr|onetrust|didomi|usercentrics|truste\b|osano|\bcc-|\bcmp", re.IGNORECASE)
_OVERLAY = re.compile(r"banner|bar\b|pop-?up|dialog|modal|overlay|window|fixed|sticky", re.IGNORECASE)
_AGREES = re.compile(
    r"(?:i |j['’]|tout |alle )?(?:accept|agree|allow|reject|refuse|decline|got it|ok\b|understand|dismiss|close"
    r"|a[ck]+[ez]+[pt]|aceit|zustimm)",
    re.IGNORECASE,
)
_COMMENT_LINKS = ("#_msocom_", "#_msoanchor_", "#cmnt")
_LONGEST_BANNER = 2000
_MOST_CONTROLS = 30
_LEADING_SPANS = "//span[@class][not(preceding-sibling::node()[1])][following-sibling::node()[1][self::span[@class]]]"


def declare_cookie_banners(root: Element) -> None:
    """A short box that speaks of cookies, and has a button or is named as a banner. A cookie policy is neither."""
    if b"ookie" not in etree.tostring(root, method="text", encoding="utf-8"):
        return
    for box in root.iter("div", "section", "aside", "form", "dialog", "p"):
        names = " ".join(box.get(name, "") for name in ("id", "class", "role", "aria-label", "style"))
        is_named = _CONSENT.search(names) and _OVERLAY.search(names)
        if is_named or ((_CONSENT.search(names) or _OVERLAY.search(names)) and _has_consent_button(box)):
            is_page = next(box.iter("main", "article"), None) is not None
            if not is_page and "cookie" in (short_text(box, _LONGEST_BANNER) or "").lower():
                box.set("role", COOKIE_BANNER)


def _has_consent_button(box: Element) -> bool:
    controls = islice(box.iter("button", "input", "a"), _MOST_CONTROLS)
    return any(_AGREES.match(each.get("value") or short_text(each, 40) or "") for each in controls)


def declare_comments(root: Element) -> None:
    """Word and Google Docs link a comment as they do a note: `[a]` in the text, and a block that links back."""
    for link in [link for link in root.iter("a") if link.get("href", "").startswith(_COMMENT_LINKS)]:
        if link.get("href").startswith("#cmnt_ref"):
            next(link.iterancestors("div"), link.getparent()).set("role", "comment")
        rewrite(link, "span", "")


def stand_in_for_sheets(root: Element) -> None:
    """Does what the page's linked style sheets would almost surely have done."""
    for span in root.xpath(_LEADING_SPANS):  # `<span class="no">(1)</span><span class="text">The`
        following = span.getnext()
        is_apart = span.get("class") != following.get("class") and is_label(label := short_text(span, 12))
        if is_apart and (opening := first_words(following)[:1]).isalpha() and (opening.isupper() or ")" in str(label)):
            span.tail = " "
    if not links_to_sheets(root):
        return
    for ordered in root.xpath("//ol[@class][not(@type or @style)]"):  # Its items would have two numbers.
        if all(_has_label(item) for item in ordered.iterchildren("li")):
            ordered.set("style", "list-style-type:none")


def _has_label(item: Element) -> bool:
    word = first_words(item).partition(" ")[0]
    return is_label(word) and not word.isdecimal()
