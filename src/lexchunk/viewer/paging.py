"""A document's pages: where each starts, how it is cited, and which gave no text."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby

from lexchunk.model.rows import ChunkedDocument

# What is added to a scan, or can't be read. A page with nothing else was not read.
_NOT_THE_PAGE = frozenset(
    {"garbled", "filing_stamp", "bates_number", "legend", "watermark", "margin", "comment", "page_number"}
    | {"running_header", "running_footer"}
)


def is_printed(document: ChunkedDocument) -> bool:
    """It is a PDF or an image, in whose text a form feed ends each page."""
    if document.chunks:
        return any(chunk.boxes for chunk in document.chunks)
    return document.encoding is None and document.text.endswith("\f")


def page_starts(document: ChunkedDocument) -> dict[int, int]:
    """By the page's number in the file. `document.pages` leaves out those that have no text."""
    if is_printed(document):
        return dict(enumerate(accumulate((len(page) + 1 for page in document.text.split("\f")[:-2]), initial=0), 1))
    return {page: start for start, page, _ in reversed(document.pages) if page is not None}


def unread_pages(document: ChunkedDocument) -> list[int]:
    """Scanned or blank pages."""
    if not is_printed(document):
        return []
    pieces, at = [], 0
    for removal in document.removed:
        if removal.reason in _NOT_THE_PAGE:
            pieces.append(document.text[at : removal.start_char] + "\f" * removal.text.count("\f"))
            at = removal.end_char
    pages = "".join([*pieces, document.text[at:]]).split("\f")[:-1]
    return [number for number, text in enumerate(pages, 1) if not text.strip()]


def page_titles(document: ChunkedDocument) -> dict[int, str]:
    """A page is given a label only if all of it is cited by that one: a reporter's pages may turn in mid-page."""
    labels: dict[int | None, set[str | None]] = defaultdict(set)
    for _, page, label in document.pages:
        labels[page].add(label)
    for chunk in document.chunks:
        labels[chunk.page_start].add(chunk.page_label_start)
    titles = {}
    for page in page_starts(document):
        label, *others = labels[page] or [None]
        titles[page] = f"Page {page}" + (f", cited as {label}" if label and label != str(page) and not others else "")
    return titles | {page: f"Page {page}: no text was read" for page in unread_pages(document)}


def label_changes(document: ChunkedDocument) -> Iterator[tuple[int, str]]:
    """Where a cited page starts in the middle of a page of the file."""
    starts = set(page_starts(document).values())
    for label, run in groupby(document.pages, lambda page: page.label):
        if label and (start := next(run).start_char) not in starts:
            yield start, label


def listed(pages: list[int]) -> str:
    """`2, 10–13`."""
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
