"""`[tool.barbelic]`: paths, and a contract of the project's own."""

import pytest

from tests.support.cli import barbelic

TABLE = '[tool.barbelic.contract]\npackages = ["shop.contract"]\n'
CONTRACT = """
    from typing import NewType
    OrderId = NewType("OrderId", str)
    CartId = NewType("CartId", str)
    def pay(order: OrderId) -> None: ...
"""
USE = "from shop.contract import CartId, pay\ndef go(cart: CartId) -> None:\n    pay(cart)\n"
SAVE = "from barbelic_contracts import UserId\nuser: UserId = 'me'\n"
FIXTURE = r"""
    - case: a_cart_is_no_order
      guarantee: Ids
      main: |
        from shop.contract import CartId, OrderId, pay
        def use(order: OrderId, cart: CartId) -> None:
            pay(order)  # ok
            pay(cart)  # ER: .*CartId.*OrderId.*\[arg-type\]
"""
SHOP = {"pyproject.toml": TABLE, "src/shop/__init__.py": "", "src/shop/contract.py": CONTRACT}


def test_an_app_is_held_to_its_own_contract_and_the_save_contract_at_once(new_app):
    app = new_app(SHOP | {"src/shop/till.py": USE, "tools/saves.py": SAVE})
    wanted = [("src/shop/till.py", 3, "violation"), ("tools/saves.py", 2, "violation")]
    assert app.places() == wanted
    assert "barbelic init" in app.run().stdout
    assert app.write({"pyproject.toml": ""}).places() == wanted[1:]


def test_a_setting_is_judged_by_the_contract_that_a_module_uses(new_app):
    app = new_app(SHOP | {"pyproject.toml": TABLE + "[tool.mypy]\nignore_errors = true\n"})
    report = app.write({"src/shop/till.py": "import shop.contract\n"}).report()
    assert [(f["line"], f["guarantees"]) for f in report["findings"]] == [
        (4, ["Your contract's types"])
    ]
    assert not any(each["switchedOff"] for each in report["guarantees"])


def test_without_fixtures_a_module_may_be_kept_from_mypy_and_is_still_read(new_app):
    override = '[[tool.mypy.overrides]]\nmodule = "shop.till"\nignore_errors = true\n'
    inline = "# mypy: ignore-errors\nimport shop.contract\n"
    override = '[tool.mypy]\nexclude = ["old"]\n' + override
    files = {"pyproject.toml": TABLE + override, "src/shop/till.py": USE, "src/shop/old.py": inline}
    assert new_app(SHOP | files).places() == [("src/shop/till.py", 3, "violation")]


@pytest.mark.slow
def test_the_projects_own_fixtures_are_proven(new_app):
    app = new_app(SHOP | {"typecheck_fixtures/test_ids.yml": FIXTURE})
    done = app.run()
    assert (done.returncode, "Guarantee of shop.contract" in done.stdout) == (0, True)
    app.write({"src/shop/contract.py": CONTRACT.replace('NewType("OrderId", str)', "str")})
    app.write({"pyproject.toml": TABLE + '[tool.mypy]\nmypy_path = "src"\n'})
    app.write({"src/shop/till.py": "import shop.contract\n"})
    report = app.report("src")
    assert [(f["path"], f["line"], f["kind"]) for f in report["findings"]] == [
        ("typecheck_fixtures/test_ids.yml", 7, "fixture")
    ]
    ids = {g["contract"]: g["checkers"]["mypy"] for g in report["guarantees"] if g["name"] == "Ids"}
    assert ids == {"shop.contract": "fails"}
    assert app.check("src", "--write-baseline").returncode == 1


def test_the_configured_paths_are_gated_from_any_folder(new_app):
    files = dict.fromkeys(("a/one.py", "b/x/two.py", "c/three.py"), SAVE)
    app = new_app(files | {"pyproject.toml": '[tool.barbelic]\npaths = ["a", "b/*"]\n'})
    app.root /= "c"
    done = app.run()
    assert [name in done.stdout for name in ("one.py", "two.py", "three.py")] == [True, True, False]
    assert app.places(".") == [("three.py", 2, "violation")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[tool.barbelic]\npath = ["a"]', "has no key path; did you mean paths?"),
        ('[tool.barbelic]\npaths = "a"', "paths: expected a list"),
        ('[tool.barbelic]\npaths = ["absent"]', "absent: no such file"),
        ("[tool.barbelic]\npython = 3", "python: expected some text"),
        ("[tool.barbelic.exceptions]", "[[tool.barbelic.exceptions]]"),
        ("[[tool.barbelic.exceptions]]\nmodule = 'a'", "no key module; did you mean modules?"),
        ("[[tool.barbelic.exceptions]]\nmodules = ['a']\nrules = ['cast']", "and a reason"),
        ("[[tool.barbelic.exceptions]]\nmodules=['a']\nrules=['csat']\nreason='a'", "mean cast?"),
        (TABLE.replace('contract"', 'contarct"'), "did you mean shop.contract?"),
    ],
)
def test_a_fault_in_the_table_is_named(new_app, text, cause):
    done = new_app(SHOP | {"pyproject.toml": text}).run()
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("marker", [{}, {"src/__init__.py": ""}])
def test_src_may_be_the_package_itself(new_app, marker):
    use = USE.replace("shop.contract", "src.types")
    app = new_app(marker | {"pyproject.toml": "", "src/types.py": CONTRACT, "src/till.py": use})
    assert barbelic("init", cwd=app.root).returncode == 0
    assert 'packages = ["src"]' in (app.root / "pyproject.toml").read_text()
    assert app.places() == [("src/till.py", 3, "violation")]


@pytest.mark.slow
def test_only_a_fixture_that_someone_wrote_makes_an_ordinary_error_count(new_app):
    contract = """
        class Card: ...
        class Cash: ...
        class Voucher: ...
        Payment = Card | Cash
        def pay(payment: Payment) -> None: ...
    """
    use = "from shop.contract import pay\npay(None)\n"
    app = new_app(SHOP | {"src/shop/contract.py": contract, "src/shop/till.py": use})
    assert barbelic("init", cwd=app.root).returncode == 0
    assert app.places() == []
    for file in app.root.glob("typecheck_fixtures/*.yml"):
        file.write_text(file.read_text() + "# ours now\n")
    assert app.places() == [("src/shop/till.py", 2, "violation")]


def test_a_contracts_own_modules_may_finish_its_values_and_be_excluded(new_app):
    ids = """
        from dataclasses import dataclass
        from typing import final
        @final
        @dataclass(frozen=True)
        class Line:
            count: int
    """
    use = """
        from shop.ids import Line
        class Special(Line): ...  # type: ignore
        def finish(line: Line) -> None:
            object.__setattr__(line, "count", 1)
    """
    table = TABLE.replace("shop.contract", "shop") + '[tool.mypy]\nexclude = ["made"]\n'
    files = {"pyproject.toml": table, "shop/__init__.py": "", "shop/ids.py": ids}
    app = new_app(files | {"shop/made.py": use})
    assert app.places() == []
    app.write({"made.py": use, "made_too.py": "import shop.ids\n"})
    assert app.places() == [("made.py", 2, "hidden"), ("made.py", 4, "frozen-write")]
    case = "- case: counts\n  main: |\n    from shop.ids import Line\n    Line('1')  # ER: .*\n"
    app.write({"typecheck_fixtures/test_lines.yml": case})
    assert ("pyproject.toml", 4, "switched-off") in app.places()


def test_a_path_with_its_own_settings_need_not_see_the_contracts_folder(new_app):
    table = TABLE + '[tool.mypy]\nmypy_path = "lib"\n'
    files = {"pyproject.toml": table, "lib/shop/__init__.py": "", "lib/shop/contract.py": CONTRACT}
    files |= {"lib/shop/till.py": USE, "tools/mypy.ini": "[mypy]\n", "tools/count.py": "x = 1\n"}
    assert new_app(files).places("lib", "tools") == [("lib/shop/till.py", 3, "violation")]
