"""Tells an app's tests from its other code. A name alone is not enough: `blood_test.py` is none."""

import re
from pathlib import Path

_FOLDERS = ("test", "tests", "_tests")
_IMPORTS_PYTEST = re.compile(rb"^(from|import) pytest\b", re.M)
_DEFINES_A_TEST = re.compile(rb"^(async )?def test|^class (Test[A-Z_:(]|.*TestCase\))", re.M)


class AppTests:
    def __init__(self, root: Path) -> None:
        self._root = root  # the folders above a project say nothing of it
        self._holds_tests: dict[Path, bool] = {}

    def include(self, path: Path, data: bytes) -> bool:
        folders = (each for each in path.parents if each.name in _FOLDERS)
        return _is_a_test(path, data) or any(map(self._is_for_tests, folders))

    def _is_for_tests(self, folder: Path) -> bool:
        if folder not in self._holds_tests:
            files = (each for each in folder.rglob("*test*.py") if each.is_file())
            self._holds_tests[folder] = self._root in folder.parents and any(
                _is_a_test(each, each.read_bytes()) for each in files
            )
        return self._holds_tests[folder]


def _is_a_test(path: Path, data: bytes) -> bool:
    if path.stem == "conftest" or (b"pytest" in data and _IMPORTS_PYTEST.search(data)):
        return True
    is_named = path.stem.startswith("test") or path.stem.endswith("_test")
    return is_named and bool(_DEFINES_A_TEST.search(data))
