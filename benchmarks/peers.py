"""The other splitters, each set to about 1,200 characters a chunk unless its name says otherwise, with 20% overlap.

Each is imported only when asked for, and none downloads anything: sizes are counted in characters, not tokens.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable
from importlib import metadata
from typing import NamedTuple

SIZE, OVERLAP = 1200, 240


class Piece(NamedTuple):
    text: str
    start: int


Chunker = Callable[[str], list[Piece]]
Splitter = Callable[[str], Iterable[tuple[int, int]]]


def _langchain(size: int = SIZE) -> Chunker:
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=size // 5)
    return lambda text: _located(splitter.split_text(text), text, size // 5)


def chonkie_chunker() -> Chunker:
    from chonkie import SentenceChunker

    chunker = SentenceChunker(tokenizer="character", chunk_size=SIZE, chunk_overlap=OVERLAP)
    return lambda text: [Piece(chunk.text, chunk.start_index) for chunk in chunker.chunk(text)]


def _nupunkt() -> Chunker:
    """NUPunkt only finds sentences. We blank page numbers with its own function, and pack what it finds."""
    import nupunkt

    def chunk(text: str) -> list[Piece]:
        text = nupunkt.blank_page_furniture(text)
        return [Piece(text[start:end], start) for start, end in pack(nupunkt.sentence_spans(text, line_breaks=True))]

    return chunk


def _nupunkt_sentences() -> Splitter:
    import nupunkt

    return lambda text: nupunkt.sentence_spans(text, line_breaks=True)  # its best setting on legal text


def _pysbd_sentences() -> Splitter:
    import pysbd

    segmenter = pysbd.Segmenter(language="en", clean=False, char_span=True)
    return lambda text: [(span.start, span.end) for span in segmenter.segment(text)]


class Peer(NamedTuple):
    package: str
    chunker: Callable[[], Chunker] | None = None
    splitter: Callable[[], Splitter] | None = None


PEERS = {
    "chonkie": Peer("chonkie", chonkie_chunker),
    "langchain": Peer("langchain-text-splitters", _langchain),
    "langchain-500": Peer("langchain-text-splitters", lambda: _langchain(500)),
    "nupunkt": Peer("nupunkt", _nupunkt, _nupunkt_sentences),
    "pysbd": Peer("pysbd", None, _pysbd_sentences),
}


def pack(sentences: list[tuple[int, int]]) -> Iterable[tuple[int, int]]:
    """Runs of sentences up to `SIZE`, each starting within `OVERLAP` of the end of the one before."""
    first = 0
    for last, (_, end) in enumerate(sentences):
        if last > first and end - sentences[first][0] > SIZE:
            stop = sentences[last - 1][1]
            yield sentences[first][0], stop
            while first < last and (stop - sentences[first][0] > OVERLAP or end - sentences[first][0] > SIZE):
                first += 1
    if sentences:
        yield sentences[first][0], sentences[-1][1]


def _located(pieces: Iterable[str], text: str, overlap: int) -> list[Piece]:
    """For a splitter that gives no offsets. It may drop characters, so we look only for how each piece begins."""
    located, earliest = [], 0
    for piece in pieces:
        start = max(text.find(piece[:60], earliest), earliest)
        located.append(Piece(piece, start))
        earliest = max(start + 1, start + len(piece) - overlap)
    return located


def add_peers_option(parser: argparse.ArgumentParser, names: list[str]) -> None:
    parser.add_argument(
        "--peers", nargs="*", choices=names, default=names, help="which to run (default: all; no names: none)"
    )


def versions(parser: argparse.ArgumentParser, names: Iterable[str]) -> dict[str, str]:
    """Each peer's name with its version, for a table. A missing one stops the benchmark before any work."""
    labels = {}
    for name in names:
        package = PEERS[name].package if name in PEERS else name
        try:
            labels[name] = f"{name} {metadata.version(package)}"
        except metadata.PackageNotFoundError:
            parser.error(f'{package} is not installed: pip install ".[bench]"')
    return labels
