"""The graph keeps Beam's rules: it gives the same rows however a runner divides, orders and repeats its work."""

import copy
import gzip
import pickle
import random
from functools import reduce

import apache_beam as beam
import pytest
from apache_beam.metrics import MetricsFilter
from apache_beam.options.pipeline_options import PipelineOptions

from lexchunk.pipelines.runners import worker
from lexchunk.pipelines.work import gathering, graph, units
from lexchunk.pipelines.work.graph import ChunkUnits, Write, WriteScattered, chunking_steps
from lexchunk.pipelines.work.rows import Rows
from lexchunk.pipelines.work.tasks import Unit
from lexchunk.transforms.base import Batch
from tests.pipelines.support import InProcess, jsonl, records, rows, run, tables, text_on


class Running(InProcess):
    """Gives each round's units to `chunk(job, pairs)`."""

    def __init__(self, chunk):
        super().__init__()
        self.chunk = chunk

    def run(self, job, tasks, progress):
        if isinstance(tasks[0], Unit):
            self.chunk(job, [(task, False) for task in tasks])
        else:
            super().run(job, tasks, progress)


@pytest.fixture
def gives_the_local_rows(src, out, tmp_path, monkeypatch):
    """Checks a first run, and a second that reuses most of its rows."""
    monkeypatch.setattr(units, "BATCH_BYTES", 2500)
    (src / "b.jsonl.gz").write_bytes(gzip.compress(jsonl(records("b", 12) + records("a", 1)), 0))

    def check(chunk):
        for extra in ([], [("new", text_on("costs"))]):
            (src / "a.jsonl").write_bytes(jsonl(extra + records("a", 20)) + b"{broken\n")
            run(src, out, runner=Running(chunk), unit_mb=0.005)
            run(src, tmp_path / "local")
            assert tables(out) == tables(tmp_path / "local")
            assert rows(out, "changes") == rows(tmp_path / "local", "changes")

    return check


def in_beam(pairs, build):
    pipeline = beam.Pipeline("FnApiRunner", PipelineOptions([], **worker.OPTIONS))
    build(pipeline | beam.Create(pairs))
    result = pipeline.run()
    result.wait_until_finish()
    return result


@pytest.mark.parametrize("seed", range(4))
def test_in_any_bundles_of_which_some_run_twice(gives_the_local_rows, monkeypatch, seed):
    chance, scattered = random.Random(seed), []
    monkeypatch.setattr(gathering, "MEMORY_BYTES", chance.choice([0, 10_000, 1 << 30]))

    def run_bundle(step, bundle):
        step = copy.copy(step)
        step.start_bundle()
        outputs = [output for element in bundle for output in step.process(element)]
        return outputs + [output.value for output in step.finish_bundle() or ()]

    def through(elements, step):
        elements, outputs = pickle.loads(pickle.dumps(chance.sample(elements, len(elements)))), []
        while elements:
            size = chance.choice([1, 2, 5, 100] if seed else [1])
            bundle, elements = elements[:size], elements[size:]
            before = pickle.loads(pickle.dumps(bundle))
            if chance.random() < 0.4:
                lost = run_bundle(step, bundle)
                outputs += lost[: chance.randint(0, len(lost))]  # A runner that is not exact lets some through.
            outputs += run_bundle(step, bundle)
            assert isinstance(step, WriteScattered) or bundle == before
        return outputs

    def chunk(job, pairs):
        grouped = {}
        for key, value in reduce(through, [*chunking_steps(job), Write(job)], pairs):
            grouped.setdefault(key, []).append(value)
        scattered.extend(grouped)
        through(list(grouped.items()), WriteScattered(job))

    gives_the_local_rows(chunk)
    assert scattered or seed


def test_a_runner_that_fuses_counts_and_neither_stages_nor_pickles_a_batch(src, out, monkeypatch):
    monkeypatch.setattr(units, "BATCH_BYTES", 2500)
    monkeypatch.setattr(graph, "issue_tickets", None)
    for element in (Batch, Rows):
        monkeypatch.setattr(element, "__reduce_ex__", None)
    (src / "a.jsonl").write_bytes(jsonl([*records("a", 9), ("cut", "and so it ends in the")]) + b"{broken\n")
    results = []
    run(src, out, runner=Running(lambda job, pairs: results.append(in_beam(pairs, lambda it: it | ChunkUnits(job)))))
    found = results[0].metrics().query(MetricsFilter().with_namespace("lexchunk"))["counters"]
    chunks = rows(out, "chunks")
    issues = sum(len(chunk["issues"]) for chunk in chunks)
    assert issues
    assert {counter.key.metric.name: counter.committed for counter in found} == {
        "documents": 10,
        "chunks": len(chunks),
        "issues": issues,
        "errors": 1,
    }


def test_the_coder_knows_each_batchs_size():
    coder = beam.coders.registry.get_coder(Batch)
    assert [coder.estimate_size(Batch((), size)) for size in (700, 9_000_000)] == [700, 9_000_000]
