"""Programs in a batch do not see each other, and a remembered result is never stale."""

import os
import textwrap
from contextlib import closing
from dataclasses import replace

import pytest

from barbelic._checker.batch import pool
from barbelic._checker.batch.diagnostics import Setup, diagnose, outputs_in_order
from barbelic._checker.batch.programs import Program
from barbelic._checker.contract import CannotCheck

# Enough plain programs around the ones under test that they take turns in one fork.
CROWD = [f"x: int = {number}" for number in range(12)]
PLUGIN = """
    import itertools, os
    from mypy.nodes import GDEF, SymbolTableNode, Var
    from mypy.plugin import Plugin
    {state}

    def hook(ctx):
        {effect}
        return ctx.default_return_type

    class Mine(Plugin):
        def get_function_hook(self, name):
            return hook if name == "builtins.ascii" else None

    def plugin(version):
        return Mine
"""


def messages(sources, setup):
    return [[each.message for each in found] for found in diagnose(sources, setup)]


@pytest.fixture(scope="module")
def plugin_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    (folder / "mypy.ini").write_text("[mypy]\nplugins = mine.py\n")
    (folder / "late.py").write_text("seen = []\n")
    return folder


@pytest.fixture
def with_plugin(plugin_folder):
    def write(effect, state="", **options):
        text = textwrap.dedent(PLUGIN).format(state=state, effect=effect)
        (plugin_folder / "mine.py").write_text(text)
        variables = {"PYTHONDONTWRITEBYTECODE": "1"}
        return Setup(config=plugin_folder / "mypy.ini", environment=variables, **options)

    return write


def test_a_program_says_the_same_in_a_group_as_alone():
    sources = [
        "import xml.dom.minidom\nclass A: x = 1\nxml.dom.minidom.parse",
        "import xml\nxml.dom.minidom",
        "class A: ...\nA.x",
        "import not_there",
        "import not_there\nnot_there.x",
        "def (",
        "# mypy: no-strict-optional\nx: int = None",
        "x: int = None",
        "x: int = ''  # type: ignore",
        "x: int = ''",
        "def f():\n    try: pass\n    except ValueError:\n        import json\nimport os\nos.nope",
    ]
    settings = Setup().settings()
    programs = [Program((("main.py", each),), settings) for each in sources + CROWD]
    together = list(outputs_in_order(programs, remember=False))[: len(sources)]
    alone = [next(outputs_in_order([each], remember=False)) for each in programs[: len(sources)]]
    assert together == alone
    assert [each.status for each in together] == [0, 1, 1, 1, 1, 2, 0, 1, 0, 1, 1]
    assert "note: See https://" in together[4].stdout


def test_files_of_one_name_stay_apart_even_when_an_import_needs_them(tmp_path):
    (tmp_path / "library.py").write_text("from settings import VALUE as VALUE  # type: ignore\n")
    settings = Setup(search_first=(tmp_path,)).settings()
    wanted = [
        ("from library import VALUE", {"settings.py": "VALUE: int"}, "int"),
        ("from library import VALUE;", {"settings.py": "VALUE: int"}, "int"),
        ("from library import VALUE", {"settings.py": "VALUE: str"}, "str"),
        ("from library import VALUE", {}, "Any"),
        ("from helper import VALUE", {"helper.py": "VALUE: bytes"}, "bytes"),
        ("from helper import VALUE", {"helper/__init__.py": "VALUE: float"}, "float"),
        ("from helper import VALUE", {}, "Any"),
    ]
    programs = [
        Program((("main.py", f"{source}\nreveal_type(VALUE)"), *files.items()), settings)
        for source, files, _ in wanted
    ]
    outputs = outputs_in_order(programs, remember=False)
    assert [each.stdout.split('"')[-2] for each in outputs] == [kind for *_, kind in wanted]


def test_an_imported_modules_errors_reach_only_those_who_import_it(tmp_path):
    (tmp_path / "wrong.py").write_text("x: int = ''\n")
    (tmp_path / "broken.py").write_text("def (\n")
    sources = ["import wrong", "import os", "import broken", "import sys"]
    found = diagnose(sources, Setup(search_first=(tmp_path,)))
    assert [{(each.path, each.code) for each in errors} for errors in found] == [
        {(str(tmp_path / "wrong.py"), "assignment")},
        set(),
        {(str(tmp_path / "broken.py"), "syntax")},
        set(),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("state", "effect"),
    [
        ("seen = []", "ctx.api.fail(str(len(seen)), ctx.context); seen.append(1)"),
        ("count = itertools.count()", "ctx.api.fail(str(next(count)), ctx.context)"),
        (
            "",
            "names = ctx.api.modules['builtins'].names['int'].node.metadata;"
            "ctx.api.fail(str(len(names)), ctx.context); names['mine'] = {}",
        ),
        (
            "import sys; sys.path.append(os.path.dirname(__file__))",
            "from late import seen; ctx.api.fail(str(len(seen)), ctx.context); seen.append(1)",
        ),
    ],
    ids=["a list", "a counter", "an imported class", "a module that it imports late"],
)
def test_what_a_plugin_keeps_does_not_reach_the_next_program(with_plugin, state, effect):
    sources = [f"ascii({number})" for number in range(12)]
    assert messages(sources, with_plugin(effect, state)) == [["0"]] * 12


@pytest.mark.slow
@pytest.mark.parametrize("effect", ["raise ValueError", "os._exit(3)"])
def test_a_crash_is_its_own_programs(with_plugin, effect):
    settings = with_plugin(effect).settings()
    sources = [*CROWD[:6], "ascii(1)", *CROWD[6:]]
    programs = [Program((("main.py", each),), settings) for each in sources]
    doubts = [each.doubt for each in outputs_in_order(programs, remember=False)]
    assert doubts == [""] * 6 + ["mypy crashed"] + [""] * 6


def test_programs_that_import_an_installed_package_share_a_cold_build(with_plugin, tmp_path):
    log = tmp_path / "starts"
    setup = with_plugin("pass", f"with open({str(log)!r}, 'a') as log: log.write('x')")
    sources = [f"from annotated_types import Gt\n{each}" for each in CROWD[:3]]
    assert messages(sources, replace(setup, cache=tmp_path / "cache")) == [[]] * 3
    assert log.read_text() == "x"


def test_plain_programs_take_turns_in_one_fork(with_plugin):
    setup = with_plugin("ctx.api.fail(str(os.getpid()), ctx.context)")
    processes = messages([f"ascii({number})" for number in range(12)], setup)
    assert len({pid for (pid,) in processes}) == 1


def test_an_error_names_the_file_that_was_read_and_not_its_cached_twin(tmp_path):
    for folder in (tmp_path / "old", tmp_path / "new"):
        folder.mkdir()
        (folder / "twin.py").write_text("x: int = ''\n")
        ((error,),) = diagnose(["import twin"], Setup(search_first=(folder,)))
        assert error.path == str(folder / "twin.py")


def test_a_configuration_that_cannot_be_read_is_no_pass(tmp_path):
    with pytest.raises(CannotCheck, match="Cannot find config file"):
        messages(["1", "2"], Setup(config=tmp_path / "missing.ini"))


def test_a_result_is_recalled_until_something_it_rests_on_changes(tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    first.mkdir(), second.mkdir()
    (second / "ids.py").write_text("Id = int\n")
    setup = Setup(search_first=(first, second), remember=True)

    def counts():
        return [len(each) for each in messages(["from ids import Id\nx: Id = 1", "1"], setup)]

    assert counts() == [0, 0]
    with monkeypatch.context() as patch:
        patch.setattr(pool._Worker, "acquire", None)
        (first / "report.xml").touch()
        assert counts() == [0, 0]
    before = (second / "ids.py").stat()
    (second / "ids.py").write_text("Id = str\n")
    os.utime(second / "ids.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert counts() == [1, 0]
    (first / "ids.pyi").write_text("Id = int\n")
    assert counts() == [0, 0]


@pytest.mark.slow
def test_a_file_that_a_plugin_reads_is_an_input_too(with_plugin, tmp_path):
    word = tmp_path / "word.txt"
    setup = with_plugin(f"ctx.api.fail(open({str(word)!r}).read(), ctx.context)", remember=True)
    for text in ("one", "two"):
        word.write_text(text)
        assert messages(["ascii(1)", "1"], setup) == [[text], []]


def test_a_run_that_is_closed_early_leaves_the_next_one_sound():
    with closing(diagnose([f"# mypy: strict-optional\n{x}" for x in CROWD], Setup())) as found:
        assert next(found) == []
    assert [len(each) for each in diagnose(["x: int = ''", "1"], Setup())] == [1, 0]


@pytest.mark.slow
def test_without_fork_programs_still_do_not_see_each_other(monkeypatch):
    monkeypatch.setattr(pool, "CAN_FORK", False)
    monkeypatch.setattr(pool, "_START", f"import os; del os.fork; {pool._START}")
    setup = Setup(environment={"NO_FORK": "1"})
    sources = ["x: int = ''", "x", "return", "# mypy: ignore-errors\nx", "1"]
    assert [len(each) for each in diagnose(sources, setup)] == [1, 1, 1, 0, 0]


@pytest.mark.parametrize("name", ["back\\slash", "größe", 'a"b'])
def test_errors_are_the_programs_own_whatever_its_folder_is_called(name, tmp_path, monkeypatch):
    (tmp_path / name).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / name))
    monkeypatch.setattr(pool._Worker, "_idle", [])
    (found,) = diagnose(["x: int = ''"], Setup())
    pool._close_idle_workers()
    assert [(each.path, each.code) for each in found] == [("main.py", "assignment")]


def test_a_worker_inherits_what_starts_python_and_nothing_that_steers_mypy(
    with_plugin, monkeypatch
):
    monkeypatch.setattr(pool._Worker, "_idle", [])
    monkeypatch.setattr(pool, "_START", f"import os; os.environ['NEEDED']; {pool._START}")
    for name in ("NEEDED", "LD_LIBRARY_PATH", "MYPY_FORCE_COLOR"):
        monkeypatch.setenv(name, "1")
    setup = with_plugin("ctx.api.fail(' '.join(sorted(os.environ)), ctx.context)")
    ((seen,),) = messages(["ascii(1)"], setup)
    pool._close_idle_workers()
    assert seen == "LD_LIBRARY_PATH MYPY_CONFIG_FILE_DIR PYTHONDONTWRITEBYTECODE"
