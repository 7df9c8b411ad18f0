"""Print how much of labelled PDFs' text comes out whole and clean, from lexchunk and from other PDF parsers.

    python -m benchmarks.pdfs DATA [--peers NAME...] [--most-pages N]

DATA may hold pages/, as `benchmarks.accuracy` describes, and filings/, a FOLDER as `benchmarks.structure` describes.
Only probes of the text count, so a `body` probe passes in a chunk of any role. A peer's text is cut by Chonkie's
sentence chunker. pymupdf4llm is AGPL and in no extra: it runs if you have installed it.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

import pypdfium2

import lexchunk
from benchmarks.files import Row, print_table, read_rows
from benchmarks.labels import letters
from benchmarks.pdf_peers import PDF_PEERS, Parser
from benchmarks.peers import add_peers_option, chonkie_chunker, versions
from benchmarks.scoring import PROBES_THAT_MUST_BE_ABSENT, with_titles
from benchmarks.structure import probes_by_file

TEXT_PROBES_OF_FILINGS = ("whole", "body", "absent")

Product = Callable[[Path], list[Row]]
"""Chunks a PDF. Each chunk has its `text` and `section_path`."""
Labelled = dict[Path, list[Row]]
"""The probes of each file. Each says which `folder` of DATA it is from."""


def labelled_pdfs(data: Path) -> Labelled:
    files: Labelled = defaultdict(list)
    if (data / "pages/probes.jsonl.gz").is_file():
        paths = {path.name: path for path in data.glob("pages/pdf/*.pdf")}
        for probe in read_rows(data / "pages/probes.jsonl.gz"):
            if probe["doc"] in paths:
                files[paths[probe["doc"]]].append(probe | {"folder": "pages"})
    if (data / "filings/probes.jsonl.gz").is_file():
        for path, probes in probes_by_file(data / "filings").items():
            if path.suffix == ".pdf":
                files[path] = [one | {"folder": "filings"} for one in probes if one["kind"] in TEXT_PROBES_OF_FILINGS]
    return files


def ours(path: Path) -> list[Row]:
    documents = [item for item in lexchunk.chunk_file(path) if not isinstance(item, lexchunk.Failure)]
    return [{"text": chunk.text, "section_path": chunk.section_path} for item in documents for chunk in item.chunks]


def then_chunked(parse: Parser) -> Product:
    chunk = chonkie_chunker()
    return lambda path: [{"text": piece.text, "section_path": ()} for piece in chunk(parse(path))]


def score(product: Product, files: Labelled) -> tuple[dict[str, list[bool]], float]:
    """Whether each probe passed, by folder and kind, and the product's CPU seconds."""
    passes, cpu = defaultdict(list), 0.0
    _chunks(product, min(files, key=lambda path: path.stat().st_size))  # Lazy imports and models are not timed.
    for path, probes in files.items():
        start = time.process_time()
        chunks = _chunks(product, path)
        cpu += time.process_time() - start
        # The probes of pages/ count a heading as text that was kept, as they do in `benchmarks.accuracy`.
        has_titles = any(probe["folder"] == "pages" for probe in probes)
        held = " ".join(letters(with_titles(chunk) if has_titles else chunk["text"]) for chunk in chunks)
        for probe in probes:
            is_wanted = probe["kind"] not in (*PROBES_THAT_MUST_BE_ABSENT, "absent")
            passed = bool(chunks) and (letters(probe["text"]) in held) == is_wanted
            passes[f"{probe['folder']}: {probe['kind']}"].append(passed)
    return dict(sorted(passes.items())), cpu


def _chunks(product: Product, path: Path) -> list[Row]:
    try:
        return product(path)
    except Exception as error:  # Each parser has errors of its own.
        print(f"{path} fails its probes: {error!r}", file=sys.stderr)
        return []


def _page_count(path: Path) -> int:
    try:
        with pypdfium2.PdfDocument(path) as pdf:
            return len(pdf)
    except pypdfium2.PdfiumError as error:
        sys.exit(f"{path} has probes, but can't be opened: {error}")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--most-pages", type=int, default=sys.maxsize, metavar="N", help="leave out longer PDFs")
    add_peers_option(parser, [name for name, peer in PDF_PEERS.items() if peer.is_in_extra or find_spec(name)])
    args = parser.parse_args(arguments)
    peers = versions(parser, args.peers, PDF_PEERS)
    if peers:
        versions(parser, ["chonkie"])

    files = labelled_pdfs(args.data)
    sizes = {path: count for path in files if (count := _page_count(path)) <= args.most_pages}
    if not sizes:
        parser.error(f"{args.data} holds no labelled PDFs, or none short enough: see --help for the layout")
    products = {f"lexchunk {lexchunk.__version__}": ours}
    products |= {label: then_chunked(PDF_PEERS[name].parser()) for name, label in peers.items()}
    results = [score(product, {path: files[path] for path in sizes}) for product in products.values()]

    pages = sum(sizes.values())
    rows = [
        [kind, str(len(probes)), *(f"{fmean(passes[kind]):.3f}" for passes, _ in results)]
        for kind, probes in results[0][0].items()
    ]
    rows.append(["CPU ms a page", "", *(f"{1000 * cpu / pages:.1f}" for _, cpu in results)])
    print_table(f"{len(sizes)} PDFs, {pages:,} pages", ["Figure", "Probes", *products], rows)


if __name__ == "__main__":
    main()
