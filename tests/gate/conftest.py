import json
import textwrap

import pytest

from tests.support.cli import barbelic


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


class App:
    """A folder that holds an app, at the top of its own repository."""

    def __init__(self, root):
        self.root = root
        (root / ".git").mkdir()

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
            path.write_bytes(data)
        return self

    def check(self, *words, **options):
        return barbelic("check", *(words or ["."]), cwd=self.root, **options)

    def findings(self, *words):
        done = self.check(*(words or ["."]), "--json")
        assert done.returncode in (0, 1), done.stderr
        findings = json.loads(done.stdout)["findings"]
        assert done.returncode == bool(findings)
        return findings


@pytest.fixture(scope="session")
def new_app(tmp_path_factory):
    return lambda files: App(tmp_path_factory.mktemp("app")).write(files)
