from pathlib import Path

import pytest

from barbelic._checker.code import may_mix
from barbelic._gate.app.tests import AppTests
from barbelic._gate.findings import Finding, one_for_each_cause
from barbelic._gate.rules import RULES


@pytest.mark.parametrize(
    ("one", "other", "are_numbers", "is_meant"),
    [
        ("Address", "TokenAddress", False, True),
        ("AgentId", "UniqueId", False, True),
        ("SessionId", "PlannedSessionId", False, False),
        ("orders.Id", "users.Id", False, False),
        ("BlockNumber", "BlockTimeout", True, True),
        ("Timestamp", "Seconds", True, True),
        ("Timestamp", "TimestampMS", True, False),
        ("Cents", "Quantity", True, False),
        ("UserID", "OrderID", True, False),
    ],
)
def test_names_tell_which_ids_may_mix(one, other, are_numbers, is_meant):
    assert may_mix(one, other, are_numbers=are_numbers) is is_meant


def test_a_habit_is_one_finding():
    def drop(file, function):
        return Finding(Path(f"{file}.py"), 1, "dropped-result", f"it drops {function}", "")

    usual = [drop(name, "notify") for name in "ABCDE"]
    mistakes = [drop(name, "save") for name in "ABCD"] + [drop(name, name) for name in "ABCDE"]
    habit, *rest = one_for_each_cause(RULES["dropped-result"].narrow(usual + mistakes))
    assert (habit.message, len(habit.others), rest) == (usual[0].message, 4, mistakes)


@pytest.mark.parametrize(
    ("name", "text", "is_test"),
    [
        ("lab/blood_test.py", "def order(): ...", False),
        ("lab/test_drive.py", "class Testimonial: ...", False),
        ("lab/tests/results.py", "", False),
        ("main.py", "", False),  # though the project itself is in a folder named test
        ("lab/tests.py", "class Orders(TestCase): ...", True),
        ("lab/orders_test.py", "async def test_it(): ...", True),
        ("lab/orders_tests.py", "class Orders(TestCase): ...", True),
        ("lab/blood_tests.py", "def order(): ...", False),
        ("lab/plugin.py", "import pytest", True),
        ("tests/support/factories.py", "", True),
    ],
)
def test_a_name_alone_makes_no_test(tmp_path, name, text, is_test):
    root = tmp_path / "test"
    for path, written in ((root / name, text), (root / "tests/test_it.py", "def test_it(): ...")):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(written)
    assert AppTests(root).include(root / name, text.encode()) is is_test


IDS = """\
from typing import NewType
Shelf = NewType("Shelf", str)
Book = NewType("Book", str)
def dust(shelf: Shelf) -> None: ...
"""
SLIPS = """\
from typing import cast
from library import Book, Shelf, dust
def chores(text: str, book: Book) -> None:
    dust(text)
    dust(cast(Shelf, text))
    dust(book)
    dust("top")
    dust(Shelf(book))
"""
WRAP = "from library import Book\ndef read(text: str) -> Book:\n    return Book(text)\n"
LIBRARY = {
    "pyproject.toml": '[tool.barbelic.contract]\npackages = ["library"]\n',
    "library.py": IDS,
}


@pytest.mark.parametrize(("files_that_wrap", "lines"), [(4, [4, 5, 6, 7, 8]), (5, [6])])
def test_a_missing_wrap_counts_until_the_app_wraps_all_over(new_app, files_that_wrap, lines):
    wraps = {f"reader_{at}.py": WRAP for at in range(1, files_that_wrap)}  # and chores.py
    places = new_app(LIBRARY | wraps | {"chores.py": SLIPS}).places()
    assert sorted(line for _, line, _ in places) == lines


def test_a_cast_is_a_wrap_and_one_id_wrapped_as_another_is_a_label(new_app):
    ids = IDS.replace("Shelf", "ShelfId").replace("Book", "BookId")
    cast = "from typing import cast\nfrom library import *\nBOOK = cast(BookId, str(1))\n"
    slip = "from library import *\ndef chore(book: BookId) -> None:\n    dust(ShelfId(book))\n"
    app = new_app(LIBRARY | {"library.py": ids, "chores.py": slip})
    assert app.places() == [("chores.py", 3, "rewrapped")]
    assert app.write({f"reader_{at}.py": cast for at in range(4)}).places() == []


@pytest.mark.parametrize(("times", "findings"), [(2, 2), (3, 1)])
@pytest.mark.parametrize("conversion", ["cast(Shelf, book)", "Shelf(book)"])
def test_a_conversion_that_is_repeated_is_one_finding(new_app, conversion, times, findings):
    head = "from typing import cast\nfrom library import *\ndef chore(book: Book) -> None:\n"
    app = new_app(LIBRARY | {"chores.py": head + f"    dust({conversion})\n" * times})
    assert len(app.findings()) == findings


def test_an_id_that_a_test_passes_as_text_is_followed(new_app):
    helper = "from library import *\ndef chore(text: str) -> None:\n    dust(Shelf(text))\n"
    test = "from chores import *\ndef test_it(book: Book) -> None:\n    chore(book)\n"
    app = new_app(LIBRARY | {"chores.py": helper, "tests/test_it.py": test})
    assert app.places() == [("tests/test_it.py", 3, "rewrapped")]


def test_an_app_that_never_wraps_is_told_so_once(new_app):
    slip = "from library import dust\ndef chore(text: str) -> None:\n    dust(text)\n"
    (habit,) = new_app(LIBRARY | {f"chore_{at}.py": slip for at in range(5)}).findings()
    assert len(habit["others"]) == 4


def test_a_word_that_a_set_lacks_is_one_finding(new_app):
    sizes = 'from typing import Literal\nSize = Literal["s", "m"]\nclass Box:\n    size: Size\n'
    use = 'from library import Box\ndef big(box: Box) -> bool:\n    return box.size == "{}"\n'
    files = {"library.py": sizes, "a.py": use.format("l"), "b.py": use.format("l")}
    findings = new_app(LIBRARY | files | {"c.py": use.format("xl")}).findings()
    assert sorted(len(each["others"]) for each in findings) == [0, 1]


def test_a_word_that_is_given_in_vain_is_one_finding(new_app):
    sizes = 'from typing import Literal\ndef pack(size: Literal["s", "m"]) -> None: ...\n'
    use = 'from library import pack\npack("l")\npack("xl")\npack("l")\n'
    findings = new_app(LIBRARY | {"library.py": sizes, "a.py": use}).findings()
    assert sorted(len(each["others"]) for each in findings) == [0, 1]


def test_a_member_that_an_enum_lacks_is_one_finding(new_app):
    sizes = "import enum\nclass Size(enum.Enum):\n    S = 1\n"
    use = "from library import Size\nprint(Size.L)\nprint(Size.{})\n"
    files = {"library.py": sizes, "a.py": use.format("L"), "b.py": use.format("XL")}
    findings = new_app(LIBRARY | files).findings()
    assert sorted(len(each["others"]) for each in findings) == [0, 2]


def test_an_error_in_a_stub_can_be_asked_about_again(new_app):
    stub = "from library import *\nbooks: list[Book]\nDUSTED = list(map(dust, books))\n"
    assert new_app(LIBRARY | {"chores.pyi": stub}).places() == [("chores.pyi", 3, "violation")]


def test_a_word_that_a_set_lacks_is_one_finding_wherever_it_stands(new_app):
    contract = 'from typing import Literal\nStep = tuple[Literal["lend", "return"], int]\n'
    steps = "from library import Step\ndef take(step: Step) -> None: ...\n"
    steps += 'take(("renew", 1))\ntake(("renew", 2))\ntake(("burn", 3))\n'
    findings = new_app(
        LIBRARY | {"library.py": contract + 'Verb = Literal["lend", "return"]\n', "steps.py": steps}
    ).findings()
    assert sorted((each["line"], len(each["others"])) for each in findings) == [(3, 1), (5, 0)]
