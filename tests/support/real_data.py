"""Real input that is not part of this repository. `BARBELIC_TEST_DATA` names its folder."""

import os
from pathlib import Path

import pytest


def real_data(name):
    """The file or folder of that name. Without it, the test is skipped."""
    folder = os.environ.get("BARBELIC_TEST_DATA")
    if not folder:
        pytest.skip(f"set BARBELIC_TEST_DATA to the folder that holds {name}")
    path = Path(folder).resolve() / name
    assert path.exists(), f"BARBELIC_TEST_DATA holds no {name}"
    return path
