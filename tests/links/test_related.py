import re
from pathlib import Path

import pytest

import lexchunk
from lexchunk.pipelines.cli import main
from lexchunk.rules import ChunkRow, broken_rules
from tests.links.linking import FILLER, links_of

NOTED = f"""# Facts[^1]

The claim failed.[^2] {FILLER}

[^1]: They are agreed.
[^2]: It was late. {f"{FILLER} " * 12}The end.
"""
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("related")
    (folder / "noted.md").write_text(NOTED)
    assert main(["run", str(folder / "noted.md"), "-o", str(folder / "out"), "--workers", "1"]) == 0
    return folder / "out"


def test_a_marker_links_to_its_note_also_from_a_heading():
    found = links_of(next(lexchunk.chunk_file(NOTED.encode(), name="a.md")), "note")
    assert [(words, target[:12]) for words, target in found] == [("[1]", "They are agr"), ("[2]", "It was late.")]


def test_a_chunk_leads_to_its_notes_and_each_chunk_of_a_note_back(output):
    body, first, second, rest = lexchunk.read_table(output, "chunks")["chunk_id"].to_pylist()
    assert lexchunk.related(output, body)["chunk_id"].to_pylist() == [first, second]
    back = lexchunk.related(output, [first, rest]).select(["chunk_id", "linked_from"]).to_pylist()
    assert back == [{"chunk_id": body, "linked_from": [{"chunk_id": one, "kind": "marker"} for one in (first, rest)]}]
    assert len(lexchunk.related(output, [])) == 0


def test_an_unknown_chunk_is_an_error(output):
    with pytest.raises(lexchunk.LexchunkError, match="has no chunk 'gone'"):
        lexchunk.related(output, ["gone"])


@pytest.mark.parametrize(
    ("link", "cites", "fault"),
    [
        (("term", 0, 2, "gone"), (), "links: the target"),
        (("note", 0, 2, "a"), (), "links: the target"),
        (("section", 0, 2, "a"), (), "links: the target"),
        (("term", 0, 9, "a"), (), "offsets: the term link"),
        (("citation", 0, 2, "11 U.S.C."), (), "links: the cites"),
    ],
)
def test_verify_finds_a_broken_link(link, cites, fault):
    (found,) = broken_rules("Word.", [ChunkRow("a", "Word.", 0, 5, [(0, 5)], links=[link], cites=cites)], [])
    assert found.startswith(fault)


def test_the_guide_prints_what_it_shows(tmp_path, monkeypatch, capsys):
    command, code, printed = re.findall(r"```\w*\n(.*?)```", (ROOT / "docs/guides/clause.md").read_text(), re.DOTALL)
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    monkeypatch.chdir(tmp_path)
    assert main([*command.split()[1:], "--workers", "1"]) == 0
    capsys.readouterr()
    exec(code, {})
    assert capsys.readouterr().out == printed
