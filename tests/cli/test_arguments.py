import pytest

from tests.support.cli import barbelic


@pytest.mark.parametrize(
    "words",
    [
        ["save", "--store", ""],
        ["save", "--store="],
        ["outbox", "--store", ""],
        ["check", ""],
        ["guard", "--against", ""],
        ["kit", ""],
        ["server", "export", ""],
        ["server", "install", ""],
    ],
    ids=" ".join,
)
def test_an_unset_shell_variable_is_not_taken_for_a_default(tmp_path, words):
    done = barbelic(*words, cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert f"argument {len(words)} is empty" in done.stderr


def test_a_port_may_be_given_an_empty_argument():
    done = barbelic("conform", "--", "true", "")
    assert (done.returncode, "is empty" in done.stderr) == (1, False)
