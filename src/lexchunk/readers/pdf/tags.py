"""What a PDF declares of its own structure: its tags and its bookmarks."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import pypdfium2 as pdfium

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.native import Handle

TAGS = (
    None, "P", "Artifact", "H", "H1", "H2", "H3", "H4", "H5", "H6", "Title", "LI", "TOCI", "Note", "TH", "TD",
    "Caption", "BlockQuote", "Figure",
)  # fmt: skip
"""The tags that say what a block is. Others, such as `Span` and `Sect`, take the tag of what they lie in."""
_CODES = {name: code for code, name in enumerate(TAGS)}
_CODES |= {name: _CODES[same] for name, same in (("TOC", "TOCI"), ("Footnote", "Note"), ("FENote", "Note"))}
_PARAGRAPH, ARTIFACT = _CODES["P"], _CODES["Artifact"]
_MOST_BOOKMARKS = 20_000


def tags_of(page: pdfium.PdfPage, objects: Sequence[Handle]) -> list[int]:
    """For each of the page's objects, the index in `TAGS` of its tag."""
    marked = native.results("FPDFPageObj_CountMarks", objects) > 0
    if not marked.any():
        return [0] * len(objects)
    tree = _tags_by_content_id(page)
    ids = native.results("FPDFPageObj_GetMarkedContentID", objects).tolist()
    return [
        (tree.get(content_id) or _marked_as(item)) if is_marked else 0
        for item, content_id, is_marked in zip(objects, ids, marked.tolist(), strict=True)
    ]


def _marked_as(item: Handle) -> int:
    return _CODES.get(native.string("FPDFPageObjMark_GetName", native.function("FPDFPageObj_GetMark")(item, 0)), 0)


def _tags_by_content_id(page: pdfium.PdfPage) -> dict[int, int]:
    call, found = native.function, dict[int, int]()
    tree = native.handle(call("FPDF_StructTree_GetForPage")(native.handle(native.address_of(page.raw))))
    roots = native.parts(tree, "FPDF_StructTree_CountChildren", "FPDF_StructTree_GetChildAtIndex")
    waiting, seen = [(root, 0) for root in roots if root], set()
    while waiting:
        address, outer = waiting.pop()
        seen.add(address)
        element = native.handle(address)
        own = _CODES.get(native.string("FPDF_StructElement_GetType", address), 0)
        tag = own if own > _PARAGRAPH else outer or own  # A paragraph in a list's item is that item.
        children = list(native.parts(element, "FPDF_StructElement_CountChildren", "FPDF_StructElement_GetChildAtIndex"))
        waiting += [(child, tag) for child in filter(None, children) if child not in seen]
        if tag:  # An untagged parent may have thousands of children on other pages.
            ids = map(call("FPDF_StructElement_GetChildMarkedContentID"), repeat(element), range(len(children)))
            found.update(zip(ids, repeat(tag)))
    call("FPDF_StructTree_Close")(tree)
    found.pop(-1, None)
    return found


def read_bookmarks(document: pdfium.PdfDocument) -> Iterator[tuple[int, str]]:
    """The level and title of each."""
    for _, bookmark in zip(range(_MOST_BOOKMARKS), document.get_toc(), strict=False):
        if title := native.long_string("FPDFBookmark_GetTitle", bookmark):
            yield bookmark.level + 1, title
