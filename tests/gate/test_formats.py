"""What CI services read."""

import json
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import pytest

SCHEMA = json.loads((Path(__file__).parent / "sarif/sarif-2.1.0-rtm.5.json").read_bytes())
ODD_NAME = "::a, é%<&\x1b.py"
SOURCE = """
    from typing import cast
    from barbelic_contracts import UserId, WritableSource
    x: WritableSource = b'%0A ##[error] ]]>'
    y = cast(UserId, 'a'), cast(UserId, 3)
"""


@pytest.fixture(scope="module")
def app(new_app):
    gone = {"path": "gone.py", "scope": "", "rule": "cast", "code": "pass"}
    baseline = json.dumps({"version": 1, "findings": [gone]})
    return new_app({ODD_NAME: SOURCE, "clean.py": "", "barbelic-baseline.json": baseline})


def valid_sarif(done):
    log = json.loads(done.stdout)
    jsonschema.validate(log, SCHEMA, format_checker=jsonschema.FormatChecker())
    return log["runs"][0]


def test_sarif_follows_its_schema_and_says_what_json_says(app):
    done = app.check(".", "--format", "sarif")
    run = valid_sarif(done)
    rules, errors = run["tool"]["driver"]["rules"], []
    for result in run["results"]:
        place = result["locations"][0]["physicalLocation"]
        assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
        if result["level"] == "error":
            path, line = unquote(place["artifactLocation"]["uri"]), place["region"]["startLine"]
            errors.append((path, line, result["ruleId"]))
    assert (done.returncode, errors) == (1, app.places())
    assert run["results"][-1]["level"] == "note"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"version": "2.1.0", "runs": [run | {"results": [{}]}]}, SCHEMA)


def test_junit_has_a_failed_test_for_each_finding(app):
    done = app.check(".", "--format", "junit")
    suite = ElementTree.fromstring(done.stdout.encode())[0]
    failures = [
        (int(case.get("line")), case[0].get("type")) for case in suite.iterfind("*[failure]")
    ]
    assert (done.returncode, failures) == (1, [place[1:] for place in app.places()])
    assert (suite.get("tests"), suite.get("failures")) == (str(len(suite)), str(len(failures)))
    assert len({case.get("name") for case in suite}) == len(suite)


def test_a_pass_is_a_whole_report_too(new_app):
    app = new_app({"app.py": ""})
    done = app.check(".", "--format", "sarif")
    assert valid_sarif(done)["results"] == []
    assert done.stderr == "hint: none of these files uses the contract\n"
    suite = ElementTree.fromstring(app.check(".", "--format", "junit").stdout.encode())[0]
    assert (suite.get("tests"), suite.get("failures"), len(suite)) == ("1", "0", 1)


def test_github_annotations_keep_names_and_messages_as_text(app):
    done = app.check(".", "--format", "github")
    commands = [line for line in done.stdout.split("\n") if line.lstrip().startswith("::")]
    file = "%3A%3Aa%2C é%25<&\\u001b.py"
    assert commands[0].startswith(f"::error file={file},line=3,title=barbelic violation::")
    assert "%0Afix: " in commands[0]
    assert [line.split()[0] for line in commands] == ["::error"] * len(app.places()) + ["::notice"]
    assert "\x1b" not in done.stdout and "##[" not in done.stdout
