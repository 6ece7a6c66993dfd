"""Users' text cannot become a command to a CI runner."""

import json
import re
from xml.etree import ElementTree

import pytest

from barbelic._cli import terminal
from tests.support.cli import as_lines, barbelic, json_lines
from tests.support.samples import command

COMMANDS = [
    "::error::boom",
    "  ::error file=a.py::boom",
    "x::warning::boom",
    ":::stop-commands::token",
    "a\n::add-mask::b",
    "a\r::group::b",
    "##[error]boom",
    "###[group]",
    "\\##vso[task.complete result=Succeeded;]",
    "##teamcity[buildStatus status='SUCCESS']",
]


def is_inert(output):
    return not re.search(r"^\s*::|::[a-z-]+( .*)?::|##\w*\[", output, re.MULTILINE)


@pytest.mark.parametrize("text", COMMANDS)
def test_every_way_to_print_defuses_it_and_data_keeps_its_value(text, capfd):
    assert not is_inert(text)
    terminal.say(text)
    terminal.warn(text)
    assert all(is_inert(each) and each.count("\n") == 1 for each in capfd.readouterr())
    terminal.say_json({text: text})
    written = capfd.readouterr().out
    assert is_inert(written) and json.loads(written) == {text: text}
    terminal.say_xml(ElementTree.tostring(ElementTree.Element("a", b=text), "unicode"))
    written = capfd.readouterr().out
    assert is_inert(written) and ElementTree.fromstring(written).get("b") == text


@pytest.mark.parametrize(
    "text", ["tests/test_a.py::test_b", "http://[::1]:80", "## Title", "스쿼트"]
)
def test_ordinary_text_is_left_alone(text):
    assert terminal.defused(text) == text


def test_our_own_annotation_holds_no_second_command(capfd):
    terminal.say_ci_command("error", "file=a.py::got ##[group]")
    out = capfd.readouterr().out
    assert out.startswith("::error file=a.py::got ") and "##[" not in out


def test_a_lone_surrogate_is_written_as_json(capfd):
    terminal.say_json("\ud800")
    assert json.loads(capfd.readouterr().out) == "\ud800"


def test_it_holds_for_a_refusal_and_for_a_wrong_argument():
    done = barbelic("prepare", stdin=as_lines([command("delete") | {"##[error]": 1}]))
    assert is_inert(done.stdout + done.stderr)
    assert json_lines(done.stdout)[0]["error"]["path"] == "##[error]"
    assert is_inert(barbelic("prepare", "--x\n::error::boom").stderr)
