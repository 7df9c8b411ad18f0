"""`--dry-run`: what a run would do. Nothing is written, and no model server is called."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from lexchunk.display.strings import counted
from lexchunk.model.source import SourceDocument
from lexchunk.readers import RawRecord, parse_record

from ..commit.guards import MOST_DELETED
from ..plan.planner import FILE_COST, Plan
from ..runners.base import Runner
from ..work.fetching import Fetcher
from ..work.tasks import FilePiece, Job
from .survey import Request, take_survey

FILES_SHOWN = 10
SAMPLE_PIECES, SAMPLE_BYTES = 2000, 16 << 20


def describe_run(request: Request, runner: Runner) -> Iterator[str]:
    survey = take_survey(request, runner).checked()
    plan, files = survey.plan(), survey.listing.files
    stored = plan.stored
    is_known = stored.any_by_file(np.ones(len(stored.file), bool))[:-1]
    yield f"Dry run for run {survey.base.run + 1} of {survey.output.url}: nothing was written"
    for label, chosen in (("new", plan.to_read & ~is_known), ("changed or to be redone", plan.to_read & is_known)):
        size = sum(file.size for file in files.select(chosen))
        yield f"{counted(int(chosen.sum()), 'file')} {label}, {size / 1e6:,.1f} MB"
        yield from (f"  {file.url}" for file in islice(files.select(chosen), FILES_SHOWN))
        if chosen.sum() > FILES_SHOWN:
            yield "  ..."
    yield f"{counted(int((~plan.to_read).sum()), 'file')} unchanged"
    lost = int(stored.documents[stored.file == stored.gone].sum())
    needs_leave = lost > MOST_DELETED * stored.documents.sum() and not request.allow_deletes and not survey.base.limit
    warning = ": that needs --allow-deletes, unless other files now hold them" if needs_leave else ""
    yield f"{counted(lost, 'document')} to drop, from files that are gone{warning}"
    spooled = f", and {counted(len(plan.spools), 'large file')} to spool into more" if plan.spools else ""
    yield f"{counted(len(plan.units), 'work unit')}{spooled}"
    if request.config.llm_url is not None:
        yield _llm_estimate(survey.job, plan)


def _llm_estimate(job: Job, plan: Plan) -> str:
    """From an even sample of the pieces, scaled up by size."""
    tasks = [unit.pieces for unit in plan.units]
    step = max(len(tasks) // 50, 1)
    pieces = [piece for unpack in tasks[::step] for piece in unpack()]
    pieces = pieces[:: max(len(pieces) // SAMPLE_PIECES, 1)]
    small_total = sum(unit.size for unit in plan.units)
    counts, is_exact = Counter[str](), not plan.spools
    for some, total in ((pieces, small_total), ([s.file for s in plan.spools], sum(s.size for s in plan.spools))):
        found, covered = _sample(job, some)
        scale = total / covered if covered and job.limit is None else 1
        is_exact &= scale == 1
        counts.update({name: round(count * scale) for name, count in found.items()})
    return (
        f"LLM{'' if is_exact else ', scaled up from a sample'}: about {counted(counts['llm_requests'], 'request')} for "
        f"{counted(counts['llm_paragraphs'], 'paragraph')}, {counts['llm_prompt_tokens']:,} prompt tokens and "
        f"{counts['llm_completion_tokens']:,} completion tokens, if none is cached or retried"
    )


def _sample(job: Job, pieces: Sequence[FilePiece]) -> tuple[Counter[str], int]:
    """The counts for the start of each piece, and how much of the pieces' length that covers."""
    counts, covered, left = Counter[str](), 0, job.limit
    fits = job.limit is not None or sum(piece.length for piece in pieces) <= SAMPLE_BYTES
    for piece in pieces:
        size = FILE_COST
        for item in Fetcher(job).items(piece):
            if left == 0 or (not fits and size > FILE_COST + SAMPLE_BYTES // len(pieces)):
                break
            if isinstance(item, RawRecord):
                size, left = size + len(item.payload), left and left - 1
                with suppress(Exception):  # the run will record it
                    counts.update(_estimate(job, item))
        else:
            size = piece.length
        covered += size
    return counts, covered


def _estimate(job: Job, raw: RawRecord) -> Counter[str]:
    from lexchunk.chunking import split_document  # The stages are slow to import.
    from lexchunk.llm.reviser import estimate

    source = parse_record(raw, job.config)
    return estimate(split_document(source, job.config), job.config) if isinstance(source, SourceDocument) else Counter()
