"""Tells an app's tests from its other code. A name alone is not enough: `blood_test.py` is none."""

import re
from functools import cache
from pathlib import Path

_FOLDERS = ("test", "tests", "_tests")
_IMPORTS_PYTEST = re.compile(rb"^(from|import) pytest\b", re.M)
_DEFINES_A_TEST = re.compile(rb"^(async )?def test|^class (Test[A-Z_:(]|.*TestCase\))", re.M)


class AppTests:
    def __init__(self, root: Path) -> None:
        self._root = root  # the folders above a project say nothing of it
        self._is_among_tests = cache(self._is_in_a_folder_of_tests)

    def include(self, path: Path, data: bytes) -> bool:
        return self._is_among_tests(path.parent) or _is_a_test(path, data)

    def _is_in_a_folder_of_tests(self, folder: Path) -> bool:
        files = folder.rglob("*test*.py") if folder.name in _FOLDERS else ()
        return self._root in folder.parents and (
            self._is_among_tests(folder.parent)
            or any(each.is_file() and _is_a_test(each, each.read_bytes()) for each in files)
        )


def _is_a_test(path: Path, data: bytes) -> bool:
    if path.stem == "conftest" or (b"pytest" in data and _IMPORTS_PYTEST.search(data)):
        return True
    is_named = path.stem.startswith("test") or path.stem.endswith(("_test", "_tests"))
    return is_named and bool(_DEFINES_A_TEST.search(data))
