"""Small corpora, and two ways to run the job on them: in this process, which is quick, and as a user would."""

import io
import json
import os
import subprocess
import sys
import zipfile

import pyarrow.parquet as pq

from lexchunk import Config, read_table
from lexchunk.pipelines.driver.job import run_job
from lexchunk.pipelines.driver.survey import Request
from lexchunk.pipelines.work.graph import Fused, Write, chunking_steps
from lexchunk.pipelines.work.tasks import Unit, run_plain_task

TABLES = ("chunks", "documents", "removed", "sections", "errors")


def paragraph(topic):
    return (
        f"The court considered the claim about {topic} at length. It found that the record supported the claim. "
        f"The parties did not dispute the facts about {topic}."
    )


def text_on(*topics):
    return "\n\n".join(map(paragraph, topics)) + "\n"


def jsonl(records):
    """From (id, text) pairs."""
    return "".join(json.dumps({"id": doc_id, "text": text}) + "\n" for doc_id, text in records).encode()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def records(prefix, count):
    return [(f"{prefix}{n}", "BACKGROUND\n\n" + text_on(f"{prefix}{n}", f"{prefix}{n} again")) for n in range(count)]


class InProcess:
    """The job's own reader, stages and writer, without the cost of a Beam pipeline."""

    parallel = 1

    def __init__(self, before_task=lambda task: None):
        self.tasks, self.before_task = [], before_task

    def check(self, job):
        pass

    def run(self, job, tasks, progress):
        for task in tasks:
            self.before_task(task)
            self.tasks.append(task)
            if not isinstance(task, Unit):
                run_plain_task(job, task, False)
                continue
            list(Fused([*chunking_steps(job), Write(job)]).process((task, False)))

    def close(self):
        pass

    @property
    def units(self):
        return [task for task in self.tasks if isinstance(task, Unit)]


def run(inputs, output, *, runner=None, limit=None, full=False, allow_deletes=False, **settings):
    inputs = [str(item) for item in (inputs if isinstance(inputs, list) else [inputs])]
    request = Request(inputs, str(output), Config(**settings), limit, full, allow_deletes)
    return run_job(request, runner or InProcess())


def command(*arguments):
    return [sys.executable, "-m", "lexchunk", *map(str, arguments)]


def lexchunk(*arguments, status=0, env=None):
    result = subprocess.run(
        command(*arguments), capture_output=True, text=True, env={**os.environ, **(env or {})}, timeout=600
    )
    assert result.returncode == status, result.stderr
    return result


def rows(output, name, *, without=(), storage_options=None):
    table = read_table(str(output), name, storage_options=storage_options)
    return sorted(table.select([c for c in table.column_names if c not in without]).to_pylist(), key=repr)


def tables(output, **options):
    return {name: rows(output, name, **options) for name in TABLES}


def globbed(output, name):
    """The table as a reader who ignores the manifest sees it."""
    return sorted(
        (row for file in (output / name).iterdir() for row in pq.ParquetFile(file).read().to_pylist()), key=repr
    )


def apply_changes(store, changes):
    """What a vector store does with rows of `read_changes`."""
    for row in changes:
        if row["change"] == "removed":
            store.pop(row["chunk_id"], None)
        else:
            store[row["chunk_id"]] = {name: value for name, value in row.items() if name not in ("change", "run")}


def doc_ids(output):
    return sorted(row["doc_id"] for row in rows(output, "documents"))


def reasons(output):
    return sorted(row["reason"] for row in rows(output, "errors"))


def snapshot(folder):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def sabotage(folder, code):
    """The environment in which every Python process runs `code(document)` before a document is normalized."""
    folder.mkdir(exist_ok=True)
    (folder / "sitecustomize.py").write_text(
        "import os, signal, time\n"
        "from lexchunk.stages import normalize as module\n"
        "real = module.normalize\n"
        "def normalize(document):\n"
        + "".join(f"    {line}\n" for line in code.strip().splitlines())
        + "    return real(document)\n"
        "module.normalize = normalize\n"
    )
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}
