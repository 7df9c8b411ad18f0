"""`report.json` and `report.html`, from an output's digest."""

import json
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from lexchunk.display.html import Content, Html, asset, page, tag
from lexchunk.display.strings import clip, counted, percent
from lexchunk.model.issues import SEVERITY
from lexchunk.report.charts import Column, bar, bars, histogram, round_step, table
from lexchunk.report.notices import notices, review_queue
from lexchunk.report.stats import stats_from
from lexchunk.report.validation import MEANINGS, severity_of, summary_line
from lexchunk.tables.digest import MOST_SENTENCES, Digest, ranked
from lexchunk.tables.manifest import STATE
from lexchunk.version import __version__

LINES_SHOWN = 10
CHANGES = {"added": "to embed", "updated": "to embed again", "moved": "other columns only", "removed": "to delete"}


def build_report(
    digest: Digest, settings: Mapping[str, Any], run: Mapping[str, Any], output: str = "OUTPUT"
) -> dict[str, Any]:
    """The content of `report.json`. `digest` covers the whole output, and `run` says what this run did."""
    totals, duplicates = digest.totals, digest.tally("errors")["duplicate_id"]
    return {
        "summary": summary_line(digest.tally("issues"), totals["chunks"]),
        "documents": totals["documents"],
        "chunks": totals["chunks"],
        "errors": totals["errors"],
        **run,
        "failed": totals["errors"] - duplicates,
        "replaced_duplicates": duplicates,
        "chunks_with_pinpoint": totals["pinpointed"],
        "characters": totals["source_chars"],
        "documents_without_chunks": totals["empty_documents"],
        "chunks_with_issues": totals["flagged"],
        "issues": dict(ranked(digest.tally("issues"))),
        "removed": dict(ranked(digest.tally("removed"))),
        "errors_by_reason": dict(ranked(digest.tally("errors"))),
        "review": list(review_queue(digest, output)),
        "stats": {**stats_from(totals, digest.tally("types")), "settings": dict(settings)},
    }


def render_html(digest: Digest, report: Mapping[str, Any], output: str = "OUTPUT") -> str:
    """`output` is where the output lies, for the commands that the page suggests."""
    show = f"lexchunk show {shlex.quote(output)}"
    sections = {
        "Review": _review(report),
        "Chunks": _chunks(digest),
        "Issues": _issues(digest, show),
        "Removed text": _removed(digest),
        "Equal documents": _copies(report),
        "Errors": _errors(digest),
        "Changes": _changes(report),
        "Settings": _settings(report["stats"]["settings"]),
    }
    anchors = {name: name.split()[0].lower() for name in sections}
    title = "lexchunk report" + (f", run {report['run']}" if "run" in report else "")
    body = [
        tag("header", tag("h1", title), _about(report), _verdict(report), _notices(report), _overview(report)),
        tag("nav", tag("div", (tag("a", name, href=f"#{anchors[name]}") for name in sections))),
        tag("main", (tag("section", tag("h2", name), part, id=anchors[name]) for name, part in sections.items())),
        tag("footer", f"Written by lexchunk {__version__}. Scripts can read report.json, beside this file."),
    ]
    return page(title, body, style=asset("lexchunk.report", "report.css"))


def render_uncommitted(report: Mapping[str, Any], has_last_report: bool) -> str:
    """The page of a run that has committed nothing."""
    held = f"{counted(report['chunks'], 'chunk')} from {counted(report['documents'], 'document')}"
    body = [
        tag("h1", title := f"lexchunk report: run {report['status']}"),
        _about(report),
        tag("div.notice", report["summary"], style="white-space: pre-wrap"),
        tag("p", f"The output still holds run {report['run']}: {held}. " if report["run"] else "The output is empty."),
        tag("a", "The report of that run", href=f"{STATE}/report.html") if has_last_report else None,
    ]
    return page(title, tag("header", body), style=asset("lexchunk.report", "report.css"))


def _about(report: Mapping[str, Any]) -> Content:
    times = " to ".join(report[key] for key in ("started_at", "finished_at") if key in report)
    return _note(times, " · ", tag("code", clip(" ".join(report["inputs"]), 1000))) if times else None


def _verdict(report: Mapping[str, Any]) -> Html:
    failed, replaced = report["failed"], report["replaced_duplicates"]
    failures = tag("b", f"{failed:,} {'file or record' if failed == 1 else 'files or records'} failed")
    duplicates = f"{counted(replaced, 'duplicate')} replaced · " if replaced else None
    return tag("p.verdict", [failures, " · "] if failed else None, duplicates, report["summary"])


def _notices(report: Mapping[str, Any]) -> Iterator[Html]:
    for words, names, others in notices(report):
        items = [tag("li", tag("code", clip(name, 300))) for name in names]
        more = tag("li", f"and {others:,} more") if others else None
        yield tag("div.notice", words[0].upper() + words[1:], tag("ul", items, more) if items else None)


def _overview(report: Mapping[str, Any]) -> Html:
    chunks, flagged, removed = report["chunks"], report["chunks_with_issues"], sum(report["removed"].values())
    cited = report["chunks_with_pinpoint"]
    return _tiles(
        [
            ("Documents", f"{report['documents']:,}", counted(report["characters"], "character")),
            ("Chunks", f"{chunks:,}", f"{report['stats']['average_chars']:,.0f} characters on average"),
            ("With a pinpoint", percent(cited, chunks), counted(cited, "chunk")),
            ("Chunks with issues", percent(flagged, chunks), counted(flagged, "chunk")),
            ("Text removed", percent(removed, report["characters"]), counted(removed, "character")),
            ("Failed", f"{report['failed']:,}", "files or records not chunked"),
        ]
    )


def _tiles(tiles: Iterable[tuple[str, str, str]]) -> Html:
    return tag("div.tiles", (tag("div.tile", name, tag("b", value), tag("small", note)) for name, value, note in tiles))


def _note(*content: Content) -> Html:
    return tag("p.faint", content)


def _chunks(digest: Digest) -> Content:
    totals = digest.totals
    if not totals["chunks"]:
        return _note("There are no chunks.")
    stats = stats_from(totals, {})
    return [
        _note(
            f"{stats['average_sentences']:.1f} sentences on average. ",
            f"{percent(totals['overlapping'], totals['chunks'])} overlap the chunk before, ",
            f"and {percent(totals['buffered'], totals['chunks'])} are made from merged paragraphs.",
        ),
        tag(
            "div.pair",
            histogram("Characters a chunk", _size_columns(digest.tally("sizes")), label_edges=True),
            histogram("Sentences a chunk", _sentence_columns(digest.tally("sentences"))),
            bars("By type", digest.tally("types"), totals["chunks"]),
            tag(
                "div",
                bars("By role", digest.tally("roles"), totals["chunks"]),
                bars("By part of an opinion", digest.tally("parts"), totals["chunks"]),
            ),
        ),
    ]


def _size_columns(sizes: Counter[str]) -> list[Column]:
    largest = max(1, *map(int, sizes))
    step = round_step(largest / 30, unit=20)
    counts: Counter[int] = Counter()
    for size, count in sizes.items():
        counts[max(1, -(-int(size) // step)) * step] += count
    return [
        Column(f"{edge:,}", f"{edge - step + 1:,} to {edge:,} characters", counts[edge])
        for edge in range(step, largest + step, step)
    ]


def _sentence_columns(sentences: Counter[str]) -> list[Column]:
    numbers = range(1, max(1, *map(int, sentences)) + 1)
    labels = {number: f"{number}{'+' * (number == MOST_SENTENCES)}" for number in numbers}
    return [Column(label, f"Sentences, {label}", sentences[str(number)]) for number, label in labels.items()]


def _expander(cells: Content, *content: Content, start_open: bool) -> Html:
    return tag("details", tag("summary.row", cells), tag("div", content), open="" if start_open else None)


def _issues(digest: Digest, show: str) -> Content:
    issues = digest.tally("issues")
    if not issues:
        return _note("No chunk has an issue.")
    rows = [
        _note("Chunks with issues are kept, unless the run is ", tag("code", "--strict"), ". Open one for examples.")
    ]
    for at, code in enumerate(code for code in {**SEVERITY, **issues} if code in issues):
        label = [tag("code", code), " ", tag(f"span.badge.{severity_of(code)}", severity_of(code))]
        examples = []
        for example in digest.examples.get(code, ()):
            command = tag("code", f"{show} --chunk {example.chunk_id} --html view.html")
            caption = tag("figcaption", " · ".join(filter(None, [example.doc_id, example.page])), command)
            examples.append(tag("figure", tag("blockquote", example.excerpt), caption))
        cells = bar(label, issues[code], max(issues.values()), digest.totals["chunks"])
        rows.append(_expander(cells, _note(MEANINGS.get(code)), examples, start_open=at == 0))
    return rows


def _removed(digest: Digest) -> Content:
    chars, removals = digest.tally("removed"), digest.tally("removals")
    if not chars:
        return _note("Nothing was removed.")
    rows = [_note("Characters by reason, and their share of the source. Open one for its most common lines.")]
    for at, (reason, count) in enumerate(ranked(chars)):
        lines = [(tag("code", line), f"{times:,}") for line, times in ranked(digest.lines[reason])[:LINES_SHOWN]]
        heading = f"Most common of {counted(removals[reason], 'removal')} (# stands for a number)"
        cells = bar(tag("code", reason), count, max(chars.values()), digest.totals["source_chars"])
        rows.append(_expander(cells, table([heading, "At least"], lines, numbers=1), start_open=at == 0))
    return rows


def _review(report: Mapping[str, Any]) -> Content:
    rows = [
        (tag("code", entry["doc_id"] or entry["source"]), [entry["reason"], tag("code.command", entry["command"])])
        for entry in report["review"]
    ]
    if not rows:
        return _note("No document needs a look.")
    empty = counted(report["documents_without_chunks"], "document")
    return [
        _note(f"What failed ({report['failed']:,}), what gave no chunk ({empty}), then the least certain."),
        table(["Document", "Why, and how to open it"], rows),
    ]


def _copies(report: Mapping[str, Any]) -> Content:
    if not (sets := report.get("equal_documents", {})).get("count"):
        return _note("No two documents say the same.")
    rows = [(tag("code", clip(" · ".join(ids["first"]), 1000)), f"{ids['count']:,}") for ids in sets["first"]]
    said = f"{counted(sets['count'], 'set')} of documents whose chunks say the same, largest first. All are kept."
    return [_note(said), table(["Documents", "Copies"], rows, numbers=1)]


def _errors(digest: Digest) -> Content:
    errors = digest.tally("errors")
    if not errors:
        return _note("Every file and record was read.")
    rows = [_note("The first few for each reason. The ", tag("code", "errors"), " table has them all.")]
    for at, (reason, count) in enumerate(ranked(errors)):
        listed = [
            (tag("code", " · ".join(filter(None, [row.source, row.record, row.doc_id]))), row.message)
            for row in digest.errors[reason]
        ]
        cells = bar(tag("code", reason), count, max(errors.values()), errors.total())
        rows.append(_expander(cells, table(["Where", "What"], listed), start_open=at == 0))
    return rows


def _changes(report: Mapping[str, Any]) -> Content:
    changes, processed = report.get("changes", {}), report.get("processed_documents", report["documents"])
    counts = [(tag("code", name), f"{value:,}") for name, value in sorted(report.get("counts", {}).items()) if value]
    since = "In a first run every chunk is new." if report.get("run", 1) == 1 else "Chunks changed since the last run."
    return [
        _note(
            f"{since} This run processed {counted(processed, 'document')}; the output holds {report['documents']:,}."
        ),
        _tiles((kind.capitalize(), f"{changes.get(kind, 0):,}", todo) for kind, todo in CHANGES.items()),
        [tag("h3", "Also counted"), tag("div.pair", table(["What", "Count"], counts, numbers=1))] if counts else None,
    ]


def _settings(settings: Mapping[str, Any]) -> Content:
    rows = [
        (tag("code", name), tag("code", clip(json.dumps(value, ensure_ascii=False, default=str), 300)))
        for name, value in settings.items()
        if value not in (None, (), [], {}) and (settings.get("llm_model") or not name.startswith("llm_"))
    ]
    half = (len(rows) + 1) // 2
    return tag(
        "div.pair", (tag("div", table(["Setting", "Value"], part)) for part in (rows[:half], rows[half:]) if part)
    )
