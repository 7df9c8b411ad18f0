"""`lexchunk search`: the chunks of an output that best match some words."""

import argparse
import json
import re
import shlex
import sys
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from lexchunk.config import Config
from lexchunk.display.strings import clip, counted, printable
from lexchunk.errors import UsageError
from lexchunk.search.filters import Where
from lexchunk.search.scanning import search
from lexchunk.search.snippets import snippet
from lexchunk.search.terms import query_phrases, query_terms
from lexchunk.storage import open_storage
from lexchunk.tables.related import related
from lexchunk.viewer import labels
from lexchunk.viewer.terminal import INDENT, Terminal, write_lines

from .options import add_config_file, config_from

SNIPPET_CHARS = 300
MOST_OF_A_KIND = 4
COLUMNS = ["chunk_id", "doc_id", "title", "case_name", "cite_as", "section_id", "section_path", "text"]

Hit = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUTPUT", help="the output of a run")
    query = "words to look for, in any case and order, and phrases in double quotes"
    parser.add_argument("query", metavar="QUERY", nargs="+", help=query)
    parser.add_argument("--top", metavar="N", type=int, default=10, help="how many chunks to list (default: 10)")
    where = "look only at chunks with this value in a column, or in a key of their metadata; may be repeated"
    parser.add_argument("--where", metavar="COLUMN=VALUE", action="append", default=[], help=where)
    parser.add_argument("--related", action="store_true", help="print the definitions, sections and notes of each hit")
    parser.add_argument("--copies", action="store_true", help="list each of several equal chunks, not only the best")
    parser.add_argument("--json", action="store_true", help="print a JSON array")
    add_config_file(parser)


def main(args: argparse.Namespace) -> int:

    query = " ".join(args.query)
    if not query_terms(query):
        raise UsageError(f"the query {query!r} has no letters or digits to look for")
    if args.top < 1:
        raise UsageError(f"--top must be at least 1, not {args.top}")
    config = config_from(args)

    storage, where = open_storage(args.output, config.storage_options), Where(args.where)
    ranking = search(storage, query, where, args.top, [*COLUMNS, *labels.WHEREABOUTS], copies=args.copies)
    # The output's own URL holds no credentials.
    show = ["lexchunk", "show", args.output if storage.is_local and args.output[0] != "-" else storage.url]
    show += [f"--config={args.config}"] if args.config else []
    hits = [_hit(score, row, query, show) for score, row in ranking.hits]
    if args.related:
        _add_related(hits, args.output, config)
    write_lines([json.dumps(hits, indent=2)] if args.json else _lines(hits, Terminal.of(sys.stdout)), sys.stdout)
    searched = counted(ranking.searched, "chunk") + " selected by --where" * bool(args.where)
    print(f"{ranking.matching:,} of {searched} matched.", file=sys.stderr)
    return 0


def _hit(score: float, row: Hit, query: str, show: list[str]) -> Hit:

    found = snippet(row["text"], query, SNIPPET_CHARS, query_phrases(query))
    command = shlex.join([*show, "--chunk", row["chunk_id"], "--html", "view.html"])
    return {"score": round(score, 4), **row, "snippet": found.text, "highlights": found.highlights, "command": command}


def _add_related(hits: list[Hit], output: str, config: Config) -> None:

    by_id = {hit["chunk_id"]: hit.setdefault("related", []) for hit in hits}
    rows = related(output, list(by_id), storage_options=config.storage_options).select([*COLUMNS, "linked_from"])
    for row in rows.to_pylist():
        for link in row.pop("linked_from"):
            by_id[link["chunk_id"]].append({"kind": link["kind"], **row})


def _lines(hits: list[Hit], terminal: Terminal) -> Iterator[str]:

    for number, hit in enumerate(hits, 1):
        copies = f", one of {hit['copies']:,} equal chunks" * (hit["copies"] > 1)
        title = terminal.paint(f"{number}. {hit['doc_id']}", "bold")
        yield title + terminal.paint(f" (score {hit['score']:.2f}{copies})", "faint")
        if name := hit["cite_as"] or hit["case_name"] or hit["title"]:
            yield from terminal.indented(terminal.paint(name, "bold"))
        if about := " · ".join(filter(None, [*labels.whereabouts(hit), labels.section(hit["section_path"] or ())])):
            yield from terminal.indented(terminal.paint(about, "faint"))
        yield from terminal.indented(terminal.highlight(re.sub("[\n\t]", " ", hit["snippet"]), hit["highlights"]))
        yield from _related_lines(hit.get("related", []), terminal)
        yield INDENT + terminal.paint(hit["command"], "faint")
        yield ""


def _related_lines(rows: list[Hit], terminal: Terminal) -> Iterator[str]:
    """A link to a section brings all its chunks, which may be many."""
    for kind, run in groupby(sorted(rows, key=itemgetter("kind")), itemgetter("kind")):
        own = list(run)
        for row in own[:MOST_OF_A_KIND]:
            lead = terminal.paint(f"→ {kind} ({row['cite_as']}): ", "faint")
            yield from terminal.indented(lead + printable(clip(" ".join(row["text"].split()), SNIPPET_CHARS)))
        if more := own[MOST_OF_A_KIND:]:
            yield from terminal.indented(terminal.paint(f"→ {kind}: {len(more):,} more, which --json lists", "faint"))
