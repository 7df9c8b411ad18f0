"""`show` and `search` from the command line, on files and on the output of a real run."""

import html
import json
import re
import shlex
import subprocess
import sys

import fsspec
import pytest

from lexchunk.pipelines.cli import main
from tests.readers.pdf.building import block, pdf
from tests.viewer.samples import ESCAPES, LEASE, MARKUP

RENT = "The tenant paid the rent on the first day of every month for two years and then stopped without notice."
JURY = "A jury heard the evidence over three days in March, and it found for the landlord on every count."
ODD_NAME = "<i>\x1b[2J.txt"
RECORDS = [
    {"id": "lease", "text": f"BACKGROUND\n\n{RENT}\n\n1\n\f{JURY}\n\n2\n"},
    {"id": MARKUP + ESCAPES, "text": f"The zebra wrote {MARKUP} and {ESCAPES} on the wall."},
    {"id": "verdict", "text": JURY, "court": "Vale County Court", "case_name": "Ames v. Bell"},
]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "cases.jsonl").write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    (folder / ODD_NAME).write_text("Another zebra stood in the road.")
    (folder / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600))
    return folder


@pytest.fixture(scope="module")
def output(inputs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "out"
    subprocess.run([sys.executable, "-m", "lexchunk", "run", inputs, "--output", folder, "--workers", "1"], check=True)
    return folder


@pytest.fixture
def lexchunk(capsys):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return run


def test_a_file_and_an_output_show_the_same(lexchunk, inputs, output, tmp_path):
    views = []
    for target in (inputs / "cases.jsonl", output):
        lexchunk("show", target, "--doc", "lease", "--html", tmp_path / "view.html")
        views.append((lexchunk("show", target, "--doc", "lease").out, (tmp_path / "view.html").read_bytes()))
    assert views[0] == views[1]
    assert f"[1] p. 1 · BACKGROUND (1 sentence, {len(RENT)} characters)\n    {RENT}\n" in views[0][0]


def test_without_an_id_the_first_document_is_shown_with_a_note(lexchunk, inputs, output):
    shown = lexchunk("show", inputs / "cases.jsonl")
    assert shown.out.startswith("lease\n") and "--doc ID" in shown.err
    assert "holds 4 documents" in lexchunk("show", output).err
    assert lexchunk("show", inputs / ODD_NAME).err == ""


def test_settings_apply_to_a_file_and_are_refused_for_an_output(lexchunk, inputs, output):
    assert "!sentence_cut" in lexchunk("show", inputs / "cases.jsonl", "--max-chars", 90).out
    assert "max_chars" in lexchunk("show", output, "--max-chars", 90, status=2).err


def test_urls_are_read(lexchunk, inputs, output):
    memory = fsspec.filesystem("memory")
    memory.put(str(output), "/views/out", recursive=True)
    memory.put(str(inputs / "cases.jsonl"), "/views/cases.jsonl")
    for target in ("memory://views/out", "memory://views/cases.jsonl"):
        assert JURY in lexchunk("show", target, "--doc", "verdict").out
    assert "1. lease" in lexchunk("search", "memory://views/out", "rent").out
    memory.rm("/views", recursive=True)


def test_what_cannot_be_shown_is_explained(lexchunk, inputs, output, tmp_path):
    cases = inputs / "cases.jsonl"
    assert "no file or folder" in lexchunk("show", tmp_path / "absent.txt", status=2).err
    assert "manifest.json" in lexchunk("show", inputs, status=1).err
    assert "no document 'absent'" in lexchunk("show", output, "--doc", "absent", status=1).err
    assert "no document 'absent'" in lexchunk("show", cases, "--doc", "absent", status=1).err
    assert "old.doc: unsupported" in lexchunk("show", inputs / "old.doc", status=1).err
    assert "was not chunked: unsupported" in lexchunk("show", output, "--doc", "old.doc", status=1).err
    assert "cannot write" in lexchunk("show", cases, "--html", tmp_path / "absent/view.html", status=1).err
    assert "would overwrite" in lexchunk("show", cases, "--html", cases, status=2).err


def test_showing_a_file_imports_nothing_heavy(inputs):
    command = [sys.executable, "-X", "importtime", "-m", "lexchunk", "show", inputs / ODD_NAME]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not {"apache_beam", "pyarrow", "fsspec"} & set(log.split())


def test_a_reader_that_stops_early_causes_no_traceback(tmp_path):
    (tmp_path / "long.txt").write_text(f"{RENT}\n\n" * 3000)
    command = [sys.executable, "-m", "lexchunk", "show", tmp_path / "long.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"long.txt\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_search_lists_document_page_section_and_snippet(lexchunk, output):
    found = lexchunk("search", output, "tenant", "notice")
    title, citation, place, text = found.out.splitlines()[:4]
    assert citation.startswith("    lease")
    assert title.startswith("1. lease (score ")
    assert place == "    p. 1 · BACKGROUND"
    assert text == "    " + RENT.replace("tenant", "**tenant**").replace("notice", "**notice**")
    assert found.err == "1 of 5 chunks matched.\n"


def test_search_as_json(lexchunk, output):
    (hit,) = json.loads(lexchunk("search", output, "jury", "--json", "--top", 1).out)
    assert (hit["doc_id"], hit["text"], hit["snippet"], hit["highlights"]) == ("verdict", JURY, JURY, [[2, 6]])
    assert json.loads(lexchunk("search", output, "unheard", "--json").out) == []


def test_search_filters_and_names_the_document(lexchunk, output):
    found = lexchunk("search", output, "juries", "--where", "court=Vale County Court", "--where", "role=body")
    assert found.out.splitlines()[1:3] == ["    Ames v. Bell", f"    {JURY.replace('jury', '**jury**')}"]
    assert found.err == "1 of 1 chunk selected by --where matched.\n"
    assert "'cuort' is no column" in lexchunk("search", output, "jury", "--where", "cuort=x", status=2).err


def test_equal_chunks_are_one_hit_after_any_filter(lexchunk, output):
    def hits(*options):
        found = json.loads(lexchunk("search", output, '"three days"', "--json", *options).out)
        return [(hit["doc_id"], hit["copies"]) for hit in found]

    assert hits() == [("verdict", 2)]
    assert hits("--copies") == [("verdict", 2), ("lease", 2)]
    assert hits("--where", "doc_id=LEASE") == [("lease", 1)]
    assert "one of 2 equal chunks" in lexchunk("search", output, "jury").out


def test_a_hit_gives_its_links_and_the_command_that_opens_it(lexchunk, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/lease.txt").write_text(LEASE, encoding="utf-8")
    (order := tmp_path / "in/order.pdf").write_bytes(pdf(block(JURY)))
    subprocess.run([sys.executable, "-m", "lexchunk", "run", "in", "--output", "my out", "--workers", "1"], check=True)
    found = lexchunk("search", "my out", "month", "--related", "--where", "cites=42 U.S.C. § 3604").out
    assert "\n    Lease Agreement § 2\n" in found
    assert "→ term (Lease Agreement § 1): “Premises” means" in found
    assert "→ section (Lease Agreement § 3): Nothing is due" in found
    shown = lexchunk(*shlex.split(found.splitlines()[-2])[1:-2]).out
    assert "Cite as: Lease Agreement § 2" in shown and re.search(r"Links: Premises → \[\d]; .*3 → \[\d]", shown)

    command, page = shlex.split(lexchunk("search", "my out", "jury").out.splitlines()[-2])[1:], tmp_path / "view.html"
    lexchunk(*command)
    assert "<figure" in page.read_text("utf-8") and "was changed" not in page.read_text("utf-8")
    order.write_bytes(pdf(block(RENT)))
    lexchunk(*command)
    assert "was changed" in page.read_text("utf-8")
    order.unlink()
    assert "order.pdf are left out" in lexchunk(*command).err and "<figure" not in page.read_text("utf-8")


def test_the_report_gives_a_command_that_opens_an_example(lexchunk, output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (output / "report.html").read_text(encoding="utf-8")
    command = shlex.split(html.unescape(re.findall(r"<code>lexchunk (show [^<]*--chunk [^<]*)", page)[0]))
    lexchunk(*command)
    assert 'data-start="chunk-1"' in (tmp_path / "view.html").read_text(encoding="utf-8")
    shown = lexchunk(*command[:4]).out
    assert "zebra" in shown and shown == lexchunk("show", output, "--doc", command[3]).out
    assert "has no chunk" in lexchunk("show", output, "--chunk", "absent", status=1).err


def test_a_search_that_cannot_run_is_explained(lexchunk, inputs, output):
    assert "no letters or digits" in lexchunk("search", output, "§ ?", status=2).err
    assert "--top" in lexchunk("search", output, "rent", "--top", 0, status=2).err
    assert "manifest.json" in lexchunk("search", inputs, "rent", status=1).err


def test_escapes_in_ids_and_file_names_come_out_as_text(lexchunk, inputs, output):
    for arguments in (["search", output, "zebra"], ["search", output, "zebra", "--json"], ["show", inputs / ODD_NAME]):
        shown = "".join(lexchunk(*arguments))
        assert "[2J" in shown
        assert not set(shown) & set("\x1b\x07\x9b\r\u202e")
    assert "\x1b" not in lexchunk("show", inputs / f"absent{ODD_NAME}", status=2).err
    report = (output / "report.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;\\x1b[2J.txt" in report and "<img" not in report
