"""Which files must be read."""

import numpy as np
from numpy.typing import NDArray

from lexchunk.storage import Storage
from lexchunk.tables.groups import numbers, read_index
from lexchunk.tables.manifest import Manifest

from ..work.supplements import COLUMNS, Supplements
from ..work.tasks import Job, ReadState
from .file_table import FileTable
from .stored_pieces import StoredPieces


def outdated_files(
    job: Job, output: Storage, base: Manifest, stored: StoredPieces, files: FileTable, supplements: Supplements
) -> NDArray[np.bool_]:
    """For each listed file: it is new or changed, its last reading must be tried again, or its supplements differ."""
    stale = stored.version != files.version.take(stored.file, mode="clip")
    stale |= (stored.state == ReadState.UNFINISHED) | (stored.state == ReadState.MISSED)
    if job.config.document_timeout > base.settings.get("document_timeout", 0):
        stale |= stored.state == ReadState.TIMED_OUT
    menders = ["ocr", "libreoffice", *["metadata"] * base.settings.get("require_metadata", False)]
    if any(job.supplements.get(name) != base.supplements.get(name) for name in menders):
        stale |= stored.errors > 0
    if job.supplements != base.supplements or base.signature is None or job.config.metadata is not None:
        groups = stored.groups_with(~stale)
        indexes = output.each(lambda number: read_index(output, stored.groups[number], [*COLUMNS, "piece"]), groups)
        for number, index in zip(groups, indexes, strict=True):
            stale[stored.of_group(number)][numbers(index, "piece")[supplements.outdated(index)]] = True
    is_stored = stored.any_by_file(np.ones(len(stale), bool))
    return (stored.any_by_file(stale) | ~is_stored)[:-1]
