import gc
import pickle
from dataclasses import replace

import pytest

from lexchunk import chunk_text


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_the_collector_is_left_as_the_caller_set_it(switch):
    switch()
    try:
        chunk_text("The motion is denied.")
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()


def test_a_chunk_equals_one_made_by_its_constructor():
    (chunk,) = chunk_text("The motion is denied.").chunks
    assert chunk == replace(chunk) == pickle.loads(pickle.dumps(chunk))
    assert hash(chunk) == hash(replace(chunk))
