import compileall
import logging
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


def pytest_configure(config):
    """Many tests start the job. Where Python writes no bytecode, each process would compile the source again."""
    if not hasattr(config, "workerinput"):
        for package in ("lexchunk", "lexchunk.pipelines", "lexchunk.transforms"):
            compileall.compile_dir(Path(find_spec(package).origin).parent, quiet=2)


@pytest.fixture(scope="session")
def shared():
    """The folder of real documents, which is not part of the repository."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the real documents are not here")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(autouse=True)
def logs_reach_caplog():
    """The command line keeps lexchunk's log to itself, and some tests run it in this process."""
    logging.getLogger("lexchunk").propagate = True
