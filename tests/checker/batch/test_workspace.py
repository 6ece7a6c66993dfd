"""The cache does not grow for ever."""

import os
import time

from barbelic._checker.workspace import cache_home, locked, name_for, workspace


def test_what_has_long_been_unused_is_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    home = cache_home()
    used, nested = home / name_for("used"), home / name_for("nested")
    with workspace("used"), workspace("unused"), locked(nested / "inner"):
        (home / f"{name_for('results')}.json").touch()
        (home / "notes.txt").touch()
    for path in home.rglob("*"):
        os.utime(path, (time.time() - 15 * 24 * 60 * 60,) * 2)
    with locked(used), locked(nested / "inner"):
        kept = set(cache_home().iterdir())
    assert kept == {used, nested, home / "notes.txt", home / "pruned"}
