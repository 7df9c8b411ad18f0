"""The runner that a name means. Those that import Beam are loaded only when chosen."""

import argparse
from collections.abc import Sequence

from .base import Runner
from .local import LocalRunner


def choose_runner(name: str | None, beam_options: Sequence[str], workers: int | None) -> Runner:
    """Beam's users are used to naming the runner among its options, so that counts too."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--runner")
    named, beam_options = parser.parse_known_args(beam_options)
    name = name or named.runner or "direct"
    kind = name.lower().rpartition(".")[2].removesuffix("runner")
    # Beam's own DirectRunner would download Prism.
    if kind in ("direct", "fnapi", "local"):
        return LocalRunner(workers, beam_options)
    if kind == "dask":
        from .dask import DaskRunner

        return DaskRunner(beam_options, workers)
    if kind == "dataflow":
        from .dataflow import DataflowRunner

        return DataflowRunner(beam_options, workers)
    from .cluster import ClusterRunner

    return ClusterRunner(name, beam_options, workers)
