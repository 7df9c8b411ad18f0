import subprocess
import sys
from dataclasses import FrozenInstanceError, fields

import pytest

import lexchunk
from lexchunk import Config
from tests.conftest import ROOT


@pytest.mark.parametrize(
    ("preset", "window", "overlap"),
    [(None, 8, 2), ("briefs", 6, 2), ("case-law", 8, 3), ("contracts", 4, 1), ("regulations", 6, 2)],
)
def test_presets(preset, window, overlap):
    config = Config.load(preset=preset)
    assert (config.window, config.overlap, config.min_chars, config.max_chars) == (window, overlap, 80, 2000)


def test_a_file_beats_a_preset_and_a_flag_beats_both(tmp_path):
    file = tmp_path / "c.toml"
    file.write_text('window = 5\nmin_chars = 10\nabbreviations = ["Dkt."]', encoding="utf-8-sig")
    config = Config.load(preset="contracts", file=file, min_chars=20)
    assert (config.window, config.overlap, config.min_chars, config.abbreviations) == (5, 1, 20, ("Dkt.",))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"windw": 3}, "unknown setting 'windw': did you mean 'window'"),
        ({"window": 0}, "window must be at least 1"),
        ({"window": "8"}, "window must be a whole number"),
        ({"window": True}, "window must be a whole number"),
        ({"max_chars": None}, "max_chars must be a whole number"),
        ({"abbreviations": "Dkt."}, "abbreviations must be a list of strings"),
        ({"max_tokens": 256}, "max_tokens needs a tokenizer"),
        ({"header_patterns": ["("]}, "header_patterns: '\\(' is not a regular expression"),
        ({"preset": "novels"}, "unknown preset 'novels'"),
        ({"file": "absent.toml"}, "cannot read the config file absent.toml"),
    ],
)
def test_an_impossible_setting_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        Config.load(**settings)


def test_too_much_overlap_logs_an_error_and_runs_with_none(caplog):
    assert Config(window=2, overlap=2).overlap == 0
    assert [record.levelname for record in caplog.records] == ["ERROR"]


def test_config_is_frozen_and_shows_no_secret():
    config = Config(storage_options={"secret": "hunter2"})
    assert "hunter2" not in repr(config)
    with pytest.raises(FrozenInstanceError):
        config.window = 1


def test_users_abbreviations_end_no_sentence():
    text = "See the Zubb. Record for more."
    counts = [
        lexchunk.chunk_text(text, Config(abbreviations=extra)).chunks[0].sentence_count for extra in ((), ("Zubb.",))
    ]
    assert counts == [2, 1]


def test_the_library_does_not_import_beam():
    code = "import sys, lexchunk; [getattr(lexchunk, n) for n in lexchunk.__all__]; print('apache_beam' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_docs_list_every_setting_and_every_public_name():
    settings, library = ((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("settings", "library"))
    assert [field.name for field in fields(Config) if f"| `{field.name}` |" not in settings] == []
    assert [name for name in lexchunk.__all__ if name not in library] == []
