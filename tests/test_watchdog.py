import subprocess
import sys

import pytest

PRELUDE = "from time import sleep; from lexchunk import watchdog as w; w.GRACE_SECONDS = 0\n"


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("with w.exit_after(0.1): sleep(60)", 1),
        ("with w.exit_after(1):\n for _ in range(2):\n  with w.own_deadline(60): sleep(0.6)", 0),
        ("with w.exit_after(60), w.own_deadline(0.1): sleep(50)", 1),
        ("with w.exit_after(0.2):\n with w.own_deadline(60): pass\n sleep(50)", 1),
        ("with w.own_deadline(0.01): sleep(0.2)", 0),
    ],
    ids=["overrun", "steps with their own deadline", "a step overruns", "overrun after a step", "in the library"],
)
def test_only_an_overrun_ends_the_process(code, status):
    result = subprocess.run([sys.executable, "-c", PRELUDE + code], capture_output=True)
    assert (result.returncode, result.stderr) == (status, b"")
