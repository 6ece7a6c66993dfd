import contextlib
import gc
import io
import itertools
import json
import subprocess
import textwrap

import pytest

from barbelic._cli.main import main
from tests.support.cli import barbelic


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


class App:
    """A folder that holds an app, at the top of its own repository."""

    _runs = itertools.count(1)

    def __init__(self, root):
        self.root = root
        self.alone = False  # set it to run the gate in a process of its own
        (root / ".git").mkdir()

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
            path.write_bytes(data)
        return self

    def run(self, *words):
        """`barbelic check` with exactly these words."""
        if self.alone:
            return barbelic("check", *words, cwd=self.root)
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
        with (
            contextlib.chdir(self.root),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            status = main(["check", *map(str, words)])
        gc.unfreeze()
        if next(self._runs) % 20 == 0:
            gc.collect()  # each run leaves its trees in the oldest generation
        return subprocess.CompletedProcess(
            words, status, out.buffer.getvalue().decode(), err.getvalue()
        )

    def check(self, *words):
        return self.run(*(words or ["."]))

    def report(self, *words):
        done = self.check(*(words or ["."]), "--json")
        assert done.returncode in (0, 1), done.stderr
        report = json.loads(done.stdout)
        assert done.returncode == bool(report["findings"])
        return report

    def findings(self, *words):
        return self.report(*words)["findings"]

    def places(self, *words):
        return sorted((each["path"], each["line"], each["rule"]) for each in self.findings(*words))


@pytest.fixture(scope="session")
def new_app(tmp_path_factory):
    return lambda files: App(tmp_path_factory.mktemp("app")).write(files)
