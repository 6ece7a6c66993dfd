"""A cached run finds exactly what a cold one does, and checks only what has changed."""

import contextlib
import os
import random
import shutil
import venv
from pathlib import Path

import pytest

import barbelic_contracts
from barbelic._gate import Request, check, rules

pytestmark = pytest.mark.slow

IMPORTS = "import json\nfrom typing import Any, cast\nfrom barbelic_contracts import *\n"
TYPES = ["UserId", "SessionId", "str", "Any"]
NAMES = ["a", "b", "c", "d", "e"]
MYPY_SETTINGS = [
    "",
    "strict = true",
    "semantic_analysis_only = true",
    "ignore_errors = true",
    "implicit_optional = true",
    "exclude = ['/b']",
    "exclude_gitignore = true",
    "always_false = ['DEBUG']",
    "[[tool.mypy.overrides]]\nmodule = 'shop.a'\ndisable_error_code = ['arg-type']",
]
OWN_SETTINGS = [
    "",
    "[tool.barbelic]\nwritable-source-modules = ['shop.a', 'shop.c']",
    "[[tool.barbelic.exceptions]]\nmodules = ['shop.b']\nrules = ['any']\nreason = 'old'",
    "[tool.barbelic.contract]\npackages = ['shop.ids']",
]


def module(chance):
    """It imports others, which may be missing, or import it in turn."""
    one, other = chance.sample(NAMES, 2)
    lines = [
        f"{one}.take({other}.give())",
        f"take({one}.relay())  # type: ignore",
        f"{other}.take(cast(UserId, json.loads('')))",
        f"take({one}.held)  # barbelic: allow[violation] known",
        f"UserId({other}.text(workout))",
        "replace(base, expected_revision=Revision(2))",
        "order: ids.OrderId = ids.CartId('')",
        "if DEBUG: take(workout)",
        "maybe()",
    ]
    body = "".join(f"    {line}\n" for line in chance.sample(lines, 4))
    return (
        chance.choice(["", "", "\n\n", "# mypy: ignore-errors\n"])
        + f"{IMPORTS}from dataclasses import replace\nfrom shop import ids, {one}, {other}\n"
        f"DEBUG = False\nheld: {chance.choice(TYPES)}\n"
        f"def give() -> {chance.choice(TYPES)}: raise NotImplementedError\n"
        f"def take(value: {chance.choice(TYPES)}) -> None: print(value)\n"
        f"def relay() -> {chance.choice(TYPES)}: return {other}.give()\n"
        f"def text(value: SessionId) -> str: return {chance.choice(['str(value)', 'input()'])}\n"
        "def maybe(user: UserId = None) -> None: print(user)\n"
        f"def use(workout: SessionId, base: WriteBase) -> None:\n{body}"
    )


def change(app, chance):
    files = sorted((app.root / "shop").glob("?.py"))
    kind = chance.choice(["edit", "edit", "retype", "rename", "delete", "settings", "settings"])
    if kind == "settings":
        text = f"[tool.mypy]\n{chance.choice(MYPY_SETTINGS)}\n{chance.choice(OWN_SETTINGS)}\n"
        app.write({"pyproject.toml": text})
    elif kind == "edit" or not files:
        app.write({f"shop/{chance.choice(NAMES)}.py": module(chance)})
    elif kind == "retype":  # to the same size and time
        file = chance.choice(files)
        before = file.stat()
        file.write_text(file.read_text().replace(": str", ": Any").replace("-> Any", "-> str"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    elif kind == "rename":
        chance.choice(files).replace(app.root / f"shop/{chance.choice(NAMES)}.py")
    else:
        chance.choice(files).unlink()


def run(root, *paths):
    with contextlib.chdir(root):
        return check(Request(paths=[Path(each) for each in paths or ["."]]))


def forget(folder):
    """Only what the cache holds on the standard library and the contract is left."""
    for cached in Path(os.environ["XDG_CACHE_HOME"]).glob(f"barbelic/*/cache/*/{folder}"):
        shutil.rmtree(cached)


@pytest.mark.parametrize("seed", [0, 1])
def test_after_any_changes_a_cached_run_equals_a_cold_one(new_app, seed):
    chance = random.Random(seed)
    ids = "from typing import NewType\nOrderId = NewType('OrderId', str)\n"
    app = new_app({f"shop/{name}.py": module(chance) for name in NAMES})
    app.write({"shop/ids.py": ids + "CartId = NewType('CartId', str)", ".gitignore": "c.py"})
    app.write({"shop/__init__.py": ""})
    history = []
    for _ in range(10):
        change(app, chance)
        paths = [chance.choice(["shop", "shop", *map(str, sorted(app.root.glob("shop/?.py")))])]
        paths = [os.path.relpath(app.root / path, app.root) for path in paths]
        copy = new_app({})
        shutil.copytree(app.root, copy.root, dirs_exist_ok=True)
        history.append((copy, paths, app.report(*paths)))
    assert len({str(report["findings"]) for _, _, report in history}) > 5
    for copy, paths, cached in history:
        forget("shop")  # and at a path of its own, the copy has no cached results
        assert copy.report(*paths) == cached


def test_only_what_an_edit_can_affect_is_checked_again(new_app):
    give = IMPORTS + "def give() -> UserId: return UserId('me')\n"
    use = IMPORTS + "from a import give\nuser: UserId = give()\n"
    app = new_app({"a.py": give, "b.py": use, "c.py": IMPORTS + "user: UserId = 'me'\n"})

    def checked():
        report = run(app.root)
        return [each.name for each in report.checked], [f.path.name for f in report.findings]

    assert checked() == (["a.py", "b.py", "c.py"], ["c.py"])
    assert checked() == ([], ["c.py"])
    app.write({"a.py": give.replace("me'", "you'")})
    assert checked() == (["a.py"], ["c.py"])
    app.write({"a.py": give.replace("UserId", "SessionId")})
    assert checked() == (["a.py", "b.py"], ["b.py", "c.py"])


def test_an_edit_in_an_import_cycle_reaches_only_the_modules_that_use_it(new_app):
    row = IMPORTS + "import d\nclass Row:\n    user: UserId\n"
    files = {
        "a.py": row,
        "b.py": "from a import Row\ndef row() -> Row: return Row()\n",
        "c.py": IMPORTS + "from b import row\ndef me() -> UserId: return row().user\n",
        "d.py": IMPORTS + "import c\ndef you() -> UserId: return 'you'\n",
    }
    app = new_app(files)

    def expect(edits, checked, at_fault):
        report = run(app.write(edits).root)
        assert "".join(each.path.stem for each in report.findings) == at_fault
        assert "".join(x.stem for x in report.checked) == checked

    expect({}, "abcd", "d")
    expect({"d.py": files["d.py"].replace("'you'", "'me'")}, "d", "d")
    # Only a function of c uses a, and that function was skipped in the last run.
    expect({"a.py": row.replace("UserId", "SessionId")}, "abc", "cd")


@pytest.mark.parametrize("path", ["shop", "shop/a.py"])
@pytest.mark.parametrize(
    "line",
    [
        "from shop import late",
        "from .import (  # (new)\n  late,\n)",
        "from os import sep; from shop \\\n  import late",
    ],
)
def test_a_module_that_is_written_after_its_import_is_read(new_app, line, path):
    use = f"{IMPORTS}{line}\nlate.take(SessionId('one'))\n"
    app = new_app({"shop/__init__.py": "", "shop/a.py": use, "shop/late.sql": ""})
    assert run(app.root, path).findings == []
    app.write({"shop/late.py": IMPORTS + "def take(user: UserId) -> None: ...\n"})
    assert [each.rule for each in run(app.root, path).findings] == ["violation"]


GETTER = "class Far:\n    def get(self) -> UserId: ...\n"
# The edited module and its text, the module in between, and the user's.
UNSEEN_USES = {
    "a package above it": ("__init__", GETTER, "def near() -> Far: ...", "take(near().get())"),
    "a base's base": (
        "far",
        GETTER,
        "class near(Far): ...",
        "class Mine(near):\n    def get(self) -> UserId: ...",
    ),
    "a descriptor": (
        "far",
        "class Far:\n    def __get__(self, it: object, kind: object) -> UserId: ...",
        "class near:\n    user = Far()",
        "take(near().user)",
    ),
    "an operator": (
        "far",
        "Far = list[UserId]",
        "class near:\n    def __setitem__(self, at: int, users: Far) -> None: ...",
        "def put(users: list[UserId]) -> None:\n    near()[0] = users",
    ),
    "a wrapped function": (
        "far",
        "Far = list[UserId]",
        "import functools\n@functools.cache\ndef near(users: Far) -> None: ...",
        "def put(users: list[UserId]) -> None:\n    near(users)",
    ),
}


@pytest.mark.parametrize("way", UNSEEN_USES)
def test_an_edit_shows_in_a_module_that_has_no_expression_of_the_edited_type(new_app, way):
    name, far, near, use = UNSEEN_USES[way]
    home = f"shop.{name}".removesuffix(".__init__")
    take = "from shop.near import near\ndef take(user: UserId) -> None: ...\n"
    app = new_app({"shop/__init__.py": "", "shop/use.py": IMPORTS + take + use})
    app.write({"shop/near.py": f"from {home} import Far\n{near}", f"shop/{name}.py": IMPORTS + far})
    assert app.places() == []
    app.write({f"shop/{name}.py": IMPORTS + far.replace("UserId", "SessionId")})
    assert [path for path, _, _ in app.places()] == ["shop/use.py"]


def test_a_module_behind_its_stub_shares_the_cache_and_spoils_none_of_it(new_app):
    give = IMPORTS + "def give() -> UserId: raise NotImplementedError\n"
    twin = IMPORTS + "import a, b\nuser: UserId = a.give()\n"
    back = IMPORTS + "import twin\nuser: UserId = twin.user\n"
    app = new_app({"a.py": give, "b.py": back, "twin.py": twin, "twin.pyi": "user: str\n"})

    def checked(files):
        report = run(app.write(files).root)
        return [each.name for each in report.checked], [f.path.name for f in report.findings]

    assert checked({}) == (["a.py", "b.py", "twin.py"], ["b.py"])
    assert checked({"c.py": IMPORTS}) == (["c.py"], ["b.py"])
    edited = {"a.py": give.replace("UserId", "SessionId")}
    assert checked(edited) == (["a.py", "twin.py"], ["b.py", "twin.py"])


def test_a_module_is_checked_once_an_import_brings_it_near_a_contract(new_app):
    far = "class Row:\n    user: str\n"
    files = {
        "c.py": far,
        "b.py": "from c import Row\ndef row() -> Row: return Row()\n",
        "a.py": "from b import row\ndef f() -> None:\n    row().user = 'me'\n",
    }
    app = new_app(files)
    assert run(app.root).checked == []
    app.write({"c.py": IMPORTS + far.replace("str", "UserId")})
    assert app.places() == [("a.py", 3, "violation")]
    assert app.write({"c.py": far}).places() == []


def test_a_change_shows_in_a_function_that_only_a_rule_looks_up(new_app):
    current = IMPORTS + "def current() -> UserId: ...\n"
    route = "from typing import Annotated\nfrom fastapi import Depends\nfrom deps import current\n"
    files = {
        "deps/auth.py": current,
        "deps/__init__.py": "from deps.auth import current as current\n",
        "a.py": IMPORTS + route + "def me(user: Annotated[UserId, Depends(current)]) -> None: ...",
    }
    app = new_app(files)
    assert app.places() == []
    app.write({"deps/auth.py": current.replace("UserId", "SessionId")})
    assert app.places() == [("a.py", 7, "wrapped-call")]


def test_an_ignore_that_comes_or_goes_shows(new_app):
    app = new_app({"a.py": IMPORTS + "user: UserId = 'me'  # type: ignore\n"})
    assert app.places() == [("a.py", 4, "hidden")]
    app.write({"a.py": IMPORTS + "user: UserId = 'me'  #\n"})
    assert app.places() == [("a.py", 4, "violation")]


def test_one_apps_settings_do_not_spoil_anothers_verdict(new_app):
    lax = "[mypy]\nsemantic_analysis_only = True\nskip_cache_mtime_checks = True\nbazel = True\n"
    swapped = IMPORTS + "def owner(workout: SessionId) -> UserId: return workout\n"
    wanted = [("app.py", 4, "violation"), ("mypy.ini", 2, "switched-off")]
    assert new_app({"mypy.ini": lax, "app.py": swapped}).places() == wanted
    assert new_app({"app.py": IMPORTS}).places() == []


def test_a_damaged_result_is_found_again(new_app):
    app = new_app({"a.py": IMPORTS + "damaged: UserId = 'me'\n"})
    before = app.findings()
    kept = Path(os.environ["XDG_CACHE_HOME"]).glob("barbelic/*/cache/*/by-path/*")
    results = [each for each in kept if b'"violation"' in each.read_bytes()]
    for result in results:
        result.write_bytes(result.read_bytes().replace(b'"violation"', b'"rewrapped"'))
    assert results
    assert app.write({"b.py": ""}).findings() == before != []


def test_a_run_that_was_stopped_leaves_no_stale_result(new_app, monkeypatch):
    def stop(*arguments, **options):
        raise KeyboardInterrupt

    app = new_app({"a.py": IMPORTS})
    assert app.places() == []
    app.write({"a.py": IMPORTS + "def f() -> UserId: return 'me'\n"})
    with monkeypatch.context() as patch:
        patch.setattr(rules, "examine", stop)
        assert app.check().returncode == 130
    assert app.places() == [("a.py", 4, "violation")]


def test_garbage_is_collected_while_mypy_checks_a_module(new_app):
    plugin = """
        import weakref
        from mypy.plugin import Plugin

        class Wasteful(Plugin):
            def get_function_hook(self, fullname):
                if fullname == "a.waste":
                    first = lambda: None
                    first.itself, alive = first, weakref.ref(first)
                    del first
                    for _ in range(1_500_000):
                        cycle = []
                        cycle.append(cycle)
                    assert alive() is None

        def plugin(version): return Wasteful
    """
    files = {"mypy.ini": "[mypy]\nplugins = wasteful.py\n", "wasteful.py": plugin}
    app = new_app(files | {"a.py": IMPORTS + "def waste() -> None: ...\nwaste()\n"})
    assert app.places("a.py") == []


def test_an_upgrade_shows_though_the_module_that_the_app_imports_is_the_same(new_app):
    use = "import shelf\ndef take(user: UserId) -> None: ...\ntake(shelf.Shelf().owner)\n"
    app = new_app({"app.py": IMPORTS + use})
    venv.create(app.root / ".venv")
    (site,) = (x.relative_to(app.root) for x in app.root.glob(".venv/[Ll]ib/**/site-packages"))
    field = IMPORTS + "class Field:\n    def __get__(self, a: object, b: object) -> UserId: ...\n"
    library = {
        "contracts.pth": f"{Path(barbelic_contracts.__file__).parents[1]}\n",
        "shelf/py.typed": "",
        "shelf/__init__.py": "from shelf.field import Field\nclass Shelf:\n    owner = Field()\n",
        "shelf/field.py": field,
        "shelf-1.dist-info/RECORD": "shelf/field.py,one",
    }
    assert app.write({site / name: text for name, text in library.items()}).places("app.py") == []
    app.write({site / "shelf/field.py": field.replace("UserId", "SessionId")})
    app.write({site / "shelf-1.dist-info/RECORD": "shelf/field.py,two"})
    assert app.places("app.py") == [("app.py", 6, "violation")]
