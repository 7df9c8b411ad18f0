"""`lexchunk search`: the chunks of an output that best match some words."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lexchunk.errors import UsageError

from .options import add_config_file, config_from

if TYPE_CHECKING:
    from lexchunk.viewer.terminal import Terminal

HELP = "list the chunks of an output that best match some words, by BM25"
SNIPPET_CHARS = 300
PAGES = ["page_start", "page_end", "page_label_start", "page_label_end"]
PLACE = [*PAGES, "pinpoint", "section_id", "section_path", "opinion_part", "role", "footnote_label"]
COLUMNS = ["chunk_id", "doc_id", "title", "case_name", *PLACE, "text"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUTPUT", help="the output of a run")
    parser.add_argument("query", metavar="QUERY", nargs="+", help="words to look for, in any case and order")
    parser.add_argument("--top", metavar="N", type=int, default=10, help="how many chunks to list (default: 10)")
    parser.add_argument(
        "--where",
        metavar="COLUMN=VALUE",
        action="append",
        default=[],
        help="look only at chunks with this value in a column, or in a key of their metadata; may be repeated",
    )
    parser.add_argument("--json", action="store_true", help="print a JSON array")
    add_config_file(parser)


def main(args: argparse.Namespace) -> int:
    from lexchunk.search.terms import query_terms

    query = " ".join(args.query)
    if not (terms := query_terms(query)):
        raise UsageError(f"the query {query!r} has no letters or digits to look for")
    if args.top < 1:
        raise UsageError(f"--top must be at least 1, not {args.top}")
    config = config_from(args)

    from lexchunk.display.strings import counted
    from lexchunk.search.filters import Where
    from lexchunk.search.ranking import rank
    from lexchunk.tables.reading import iter_batches
    from lexchunk.viewer.terminal import Terminal, write_lines

    where = Where(args.where)
    columns = list(dict.fromkeys([*COLUMNS, "embed_text", *where.columns]))
    batches = iter_batches(args.output, "chunks", columns, config.storage_options)
    ranking = rank(map(where.apply, batches), terms, args.top)
    where.check_names()
    hits = [_hit(score, row, query) for score, row in ranking.hits]
    write_lines([json.dumps(hits, indent=2)] if args.json else _lines(hits, Terminal.of(sys.stdout)), sys.stdout)
    searched = counted(ranking.searched, "chunk") + " selected by --where" * bool(args.where)
    print(f"{ranking.matching:,} of {searched} matched.", file=sys.stderr)
    return 0


def _hit(score: float, row: dict[str, Any], query: str) -> dict[str, Any]:
    from lexchunk.search.snippets import snippet

    found = snippet(row["text"], query, SNIPPET_CHARS)
    shown = {name: row[name] for name in COLUMNS}
    return {"score": round(score, 4), **shown, "snippet": found.text, "highlights": found.highlights}


def _lines(hits: list[dict[str, Any]], terminal: Terminal) -> Iterator[str]:
    from lexchunk.viewer import labels

    for number, hit in enumerate(hits, 1):
        about = [*labels.whereabouts(hit), labels.section(hit["section_path"] or ())]
        title = terminal.paint(f"{number}. {hit['doc_id']}", "bold")
        yield title + terminal.paint(f" (score {hit['score']:.2f})", "faint")
        if name := hit["case_name"] or hit["title"]:
            yield from terminal.indented(terminal.paint(labels.section([name]), "bold"))
        if any(about):
            yield from terminal.indented(terminal.paint(" · ".join(filter(None, about)), "faint"))
        yield from terminal.indented(terminal.highlight(re.sub("[\n\t]", " ", hit["snippet"]), hit["highlights"]))
        yield ""
