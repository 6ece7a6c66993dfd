"""`barbelic check PATH` fails where an app's mypy settings switch a guarantee off."""

import pytest
from mypy.options import Options

from barbelic._checker.project.options import OWN_VALUES, RETIRED, ROLES, Role

pytestmark = pytest.mark.slow

HONEST = """
    from barbelic_contracts import UserId, parse_user_id

    def owner(text: str) -> UserId:
        return parse_user_id(text).unwrap()
"""
FILES = {"shop/__init__.py": "", "shop/saves.py": HONEST, "shop/other.py": "count: int = 'a'\n"}
OVERRIDES = """
    [tool.mypy]
    strict = true

    [[tool.mypy.overrides]]
    module = "shop.other"
    ignore_errors = true

    [[tool.mypy.overrides]]
    module = [
        "shop.saves",
    ]
    ignore_errors = true
"""


@pytest.mark.parametrize(
    ("name", "text", "line", "setting", "guarantee"),
    [
        ("mypy.ini", "[mypy]\ndisable_error_code = arg-type\n", 2, "arg-type", "Write source"),
        ("setup.cfg", "[a]\n[mypy]\nfollow_imports = skip\n", 3, "follow_imports = skip", "Ids"),
        ("pyproject.toml", OVERRIDES, 12, "ignore_errors = True for shop.saves", "Ports"),
        (".mypy.ini", "[mypy]\n[mypy-shop.*]\ndisable_error_code = misc\n", 3, "misc", "Immut"),
        (
            "mypy.ini",
            "[mypy]\n[mypy-barbelic_contracts.*]\nfollow_imports = skip\n",
            3,
            "skip for barbelic_contracts.*",
            "Ids",
        ),
        ("mypy.ini", "[mypy]\nstrict_optional = False\n", 2, "strict_optional", "Write source"),
        ("mypy.ini", "[mypy]\npython_version = 3.10\n", 2, "python_version = 3.10", "Results"),
        ("mypy.ini", "[mypy]\nno_site_packages = True\n", 2, "no_site_packages", "Ids"),
        ("mypy.ini", b"[mypy]\r\rDisable_Error_Code = arg-type\r", 3, "arg-type", "Ids"),
        ("mypy.ini", "[mypy]\nexclude = saves\n", 2, "exclude", "Results"),
        ("mypy.ini", "[mypy]\n\nexclude_gitignore = True\n", 3, "exclude_gitignore", "Ids"),
        ("mypy.ini", "[mypy]\nsemantic_analysis_only = True\n", 2, "semantic_analysis", "Ids"),
        ("shop/saves.py", "# mypy: ignore-errors\nimport barbelic\n", 1, "ignore-errors", "Ids"),
        ("shop/saves.py", "#!python\n# type: ignore\nimport barbelic\n", 2, "type: ignore", "Ids"),
        (
            "shop/saves.py",
            'import barbelic\n# mypy: disable-error-code="union-attr"\n',
            2,
            "union-attr",
            "Results",
        ),
    ],
)
def test_the_setting_is_named_with_what_it_switches_off(
    new_app, name, text, line, setting, guarantee
):
    (finding,) = new_app(FILES | {".gitignore": "saves.py", name: text}).findings("shop")
    assert (finding["path"], finding["line"], finding["kind"]) == (name, line, "switched-off")
    assert setting in finding["message"]
    assert guarantee in " ".join(finding["guarantees"])


def test_only_the_guarantees_that_are_lost_are_named(new_app):
    done = new_app(FILES | {"mypy.ini": "[mypy]\ndisable_error_code = union-attr\n"}).check()
    assert done.returncode == 1
    assert [line.split()[0] for line in done.stdout.split("\n") if "OFF" in line] == ["Results"]


def test_a_violation_is_reported_beside_the_setting_that_hides_it(new_app):
    files = {
        "mypy.ini": "[mypy]\nfollow_imports = skip\nignore_errors = True\n",
        "app.py": "from barbelic_contracts import UserId\nuser: UserId = 'me'\n",
    }
    findings = new_app(files).findings()
    assert [(each["path"], each["kind"]) for each in findings] == [
        ("app.py", "violation"),
        ("mypy.ini", "switched-off"),
    ]


def test_stubs_that_stand_in_for_the_contract_are_found_out(new_app):
    stub = "from typing import Any\ndef __getattr__(name: str) -> Any: ...\n"
    files = {"mypy.ini": "[mypy]\nmypy_path = stubs\n", "stubs/barbelic_contracts.pyi": stub}
    findings = new_app(FILES | files).findings("shop")
    assert any(each["path"] == "mypy.ini" and "Ids" in each["guarantees"] for each in findings)


def test_settings_that_do_not_touch_the_contract_pass(new_app):
    config = """
        [mypy]
        ignore_missing_imports = True
        disable_error_code = var-annotated, import-untyped
        exclude = ^(build|templates)/
        [mypy-shop.other]
        ignore_errors = True
        [mypy-vendor.*]
        follow_imports = skip
    """
    extras = {
        "mypy.ini": config,
        "build/shop/__init__.py": "",
        "build/shop/saves.py": HONEST,
        "templates/page.py": "{% not python %}",
    }
    assert new_app(FILES | extras).findings() == []


def test_defaults_pass_with_a_hint_that_the_opt_in_removes(new_app):
    app = new_app(FILES)
    done = app.check()
    assert done.returncode == 0
    assert "hint: with enable_error_code = exhaustive-match" in done.stdout
    done = app.write({"mypy.ini": "[mypy]\nenable_error_code = exhaustive-match\n"}).check()
    assert done.returncode == 0
    assert "hint" not in done.stdout


def test_each_path_is_checked_under_its_own_configuration(new_app):
    lax = "[mypy]\ndisable_error_code = arg-type\n"
    app = new_app({"a/mypy.ini": lax, "a/app.py": HONEST, "b/app.py": HONEST, "ci.ini": "[mypy]\n"})
    assert [each["path"] for each in app.findings("a", "b")] == ["a/mypy.ini"]
    assert app.findings("a", "--config-file", "ci.ini") == []


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("mypy.ini", "strict = True\n", "section"),
        ("mypy.ini", "[mypy]\nstrcit = True\n", "strcit"),
        ("mypy.ini", "[mypy]\ndisable_error_code = argtype\n", "argtype"),
        ("mypy.ini", "[mypy]\nplugins = absent_plugin\n", "absent_plugin"),
        ("mypy.ini", "[mypy]\n".encode("utf-8-sig"), "byte order mark"),
        ("mypy.ini", "[mypy]\nexclude = (\n", "regular expression"),
        ("pyproject.toml", "[tool.mypy\n", "pyproject.toml cannot be read"),
        ("pyproject.toml", "[tool]\nmypy = 3\n", "pyproject.toml"),
        ("pyproject.toml", "[tool.barbelic]\nwritable = []\n", "writable-source-modules"),
    ],
)
def test_a_bad_configuration_is_never_a_pass(new_app, name, text, cause):
    done = new_app(FILES | {name: text}).check("shop")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_each_of_mypys_options_is_decided():
    options = Options().snapshot()
    assert sorted(ROLES) == sorted(options)
    assert OWN_VALUES.keys() <= options.keys() and options.keys().isdisjoint(RETIRED)


def test_no_option_that_the_gate_sets_itself_hides_a_mistake(new_app):
    defaults, ours = Options(), (Role.STRICTNESS, Role.RUNNING)
    flags = [n for n, role in ROLES.items() if role in ours and type(getattr(defaults, n)) is bool]
    flipped = "".join(f"{name} = {not getattr(defaults, name)}\n" for name in flags)
    source = """
        from barbelic_contracts import SessionId, UserId
        DEBUG = False
        def owner(workout: SessionId):
            if DEBUG:
                user: UserId = workout
    """
    config = f"[mypy]\nalways_false = DEBUG\nfiles = absent.py\njunit_xml = out.xml\n{flipped}"
    app = new_app({"mypy.ini": config, "app.py": source})
    assert app.places() == [("app.py", 5, "violation")]
    assert sorted(each.name for each in app.root.iterdir()) == [".git", "app.py", "mypy.ini"]


@pytest.mark.parametrize("setting", ["exclude = app", "exclude_gitignore = True"])
def test_a_file_that_mypy_leaves_out_is_read_all_the_same(new_app, setting):
    wrong = "from barbelic_contracts import UserId\nuser: UserId = 'me'\n"
    files = {"mypy.ini": f"[mypy]\n{setting}\n", ".gitignore": "app/", "app/conftest.py": wrong}
    app = new_app(files | {"conftest.py": ""})
    assert app.places() == [("app/conftest.py", 2, "violation"), ("mypy.ini", 2, "switched-off")]


@pytest.mark.parametrize("version", ["3.10", "3.9"])
def test_an_older_app_that_does_not_use_the_contract_passes(new_app, version):
    config = f"[mypy]\npython_version = {version}\nforce_uppercase_builtins = True\n"
    assert new_app({"mypy.ini": config, "app.py": "count: int = 'a'\n"}).findings() == []


@pytest.mark.parametrize("config", ["", "[mypy-legacy.*]\nignore_errors = True\n"])
def test_a_configuration_needs_no_general_section(new_app, config):
    wrong = "from barbelic_contracts import UserId\nuser: UserId = 'me'\n"
    app = new_app({"mypy.ini": config, "app.py": wrong})
    assert app.places() == [("app.py", 2, "violation")]
