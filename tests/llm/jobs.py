"""Runs the command line as a user would."""

import json
import os
import subprocess
import sys

import lexchunk
from tests.pipelines.support import run


def cli(*arguments, key=""):
    command = [sys.executable, "-m", "lexchunk", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, "LEXCHUNK_LLM_API_KEY": key})


def run_job(folder, url, *flags, key=""):
    """Chunk `folder`/in into `folder`/out."""
    return cli("run", folder / "in", "--output", folder / "out", "--llm-url", url, "--llm-model", "m", *flags, key=key)


def run_here(folder, url, **settings):
    """As `run_job`, in this process, which is much quicker."""
    return run(folder / "in", folder / "out", llm_url=url, llm_model="m", **settings)


def write_documents(folder, texts):
    (folder / "in").mkdir(exist_ok=True)
    for number, text in enumerate(texts):
        (folder / f"in/{number}.txt").write_text(text, encoding="utf-8")


def chunks(folder):
    return lexchunk.read_table(folder / "out", "chunks").sort_by("doc_id").to_pylist()


def report(folder):
    return json.loads((folder / "out/report.json").read_text(encoding="utf-8"))
