"""`--where COLUMN=VALUE`: which chunks a search looks at."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexchunk.errors import UsageError
from lexchunk.tables.schemas import SCHEMAS

_CHUNKS = SCHEMAS["chunks"]


class Where:
    """A chunk passes if every column that is named has one of the values given for it.

    Case is ignored. A list has a value if it holds it. An empty value stands for null.
    Any other name is a key of `metadata`.
    """

    def __init__(self, conditions: Iterable[str]) -> None:
        wanted: dict[str, list[str]] = defaultdict(list)
        for condition in conditions:
            name, equals, value = condition.partition("=")
            if not equals or not name.strip():
                raise UsageError(f"--where takes COLUMN=VALUE, such as doc_type=contract, not {condition!r}")
            wanted[name.strip().lower()].append(value.strip())
        if "cites" in wanted:
            from lexchunk.authorities import spelling_of  # Its patterns are slow to compile.

            wanted["cites"] += map(spelling_of, list(wanted["cites"]))
        self._values = {name: _typed(name, values) for name, values in wanted.items() if name in _CHUNKS.names}
        self._keys = {
            name.removeprefix("metadata."): set(map(str.lower, values))
            for name, values in wanted.items()
            if name not in self._values
        }
        self._unseen = set(self._keys)
        self.columns = [*self._values, *["metadata"] * bool(self._keys)]

    def apply(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        masks = [_has(batch[name], values) for name, values in self._values.items()]
        if self._keys:
            distinct = pc.unique(batch["metadata"])
            masks.append(pc.is_in(batch["metadata"], distinct.filter(list(map(self._passes, distinct.to_pylist())))))
        return batch.filter(reduce(pc.and_, masks)) if masks else batch

    def check_names(self) -> None:
        """Call after the last batch. A name that no chunk has is more likely a slip than a search with no hits."""
        for name in sorted(self._unseen):
            raise UsageError(
                f"--where: {name!r} is no column of chunks, and no key of any chunk's metadata. "
                f"The columns are {', '.join(_CHUNKS.names)}"
            )

    def _passes(self, metadata: str | None) -> bool:
        fields = {key.lower(): value for key, value in json.loads(metadata or "{}").items()}
        self._unseen.difference_update(fields)
        return all(not _spellings(fields.get(key)).isdisjoint(values) for key, values in self._keys.items())


def _typed(name: str, values: Sequence[str]) -> pa.Array:
    kind = _CHUNKS.field(name).type
    kind = kind.value_type if pa.types.is_list(kind) else kind
    if pa.types.is_struct(kind):
        raise UsageError(f"--where can't compare {name}, which is a list of records")
    try:
        return _folded(pa.array([value or None for value in values], pa.string()).cast(kind))
    except (pa.ArrowInvalid, UnicodeEncodeError):
        form = {pa.date32(): "a date as 2031-05-14", pa.int64(): "a whole number", pa.bool_(): "true or false"}
        raise UsageError(f"--where {name} takes {form.get(kind, 'text')}, not {' or '.join(values)!r}") from None


def _has(column: pa.Array, values: pa.Array) -> pa.Array:
    if not pa.types.is_list(column.type):
        return pc.is_in(_folded(column), values)
    mask = np.zeros(len(column), bool)
    if values.null_count:
        mask |= pc.list_value_length(column).fill_null(0).to_numpy() == 0
    mask[pc.list_parent_indices(column).filter(pc.is_in(_folded(pc.list_flatten(column)), values)).to_numpy()] = True
    return pa.array(mask)


def _folded(values: pa.Array) -> pa.Array:
    """By way of capitals, so that both of Greek's small sigmas are one."""
    return pc.utf8_lower(pc.utf8_upper(values)) if pa.types.is_string(values.type) else values


def _spellings(value: object) -> set[str]:
    items = value if isinstance(value, list) else [value]
    return {"" if item is None else (item if isinstance(item, str) else json.dumps(item)).lower() for item in items}
