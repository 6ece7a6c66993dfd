"""Runs the examples of each page in order, in an empty folder.

    a block with title="name"   is written to that file
    python, pycon               is run, and pycon is compared with its output
    console                     has each `$ command` run, and compared with its output

`...` in an expected output stands for any text. A page that uses $DATABASE_URL gets an empty
database. Other blocks, such as `sh`, are not run here.
"""

import doctest
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.cli import ROOT, barbelic

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
RUNNABLE = [
    page for page in PAGES if re.search("```(python|pycon|console)", page.read_text("utf-8"))
]


@pytest.mark.slow
@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_do_what_the_page_says(page, tmp_path, monkeypatch, request):
    text = page.read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    if "$DATABASE_URL" in text:
        monkeypatch.setenv("DATABASE_URL", request.getfixturevalue("empty_dsn"))
    names = {"__name__": "__main__"}
    for language, title, body in BLOCK.findall(text):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body, "utf-8")
        elif language == "python":
            exec(compile(body, page.name, "exec"), names)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(body, names, page.name, page.name, 0)
            assert (
                not doctest.DocTestRunner(optionflags=FLAGS).run(example, clear_globs=False).failed
            )
            names = example.globs
        elif language == "console":
            run_console(body)


def test_the_python_examples_pass_the_gate(tmp_path):
    for page in RUNNABLE:
        blocks = [
            body for kind, _, body in BLOCK.findall(page.read_text("utf-8")) if kind == "pycon"
        ]
        examples = doctest.DocTestParser().get_examples("\n".join(blocks))
        (tmp_path / f"page_{page.stem}.py").write_text(
            "".join(each.source for each in examples), "utf-8"
        )
    done = barbelic("check", tmp_path)
    assert done.returncode == 0, done.stdout


def run_console(body):
    for step in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
        command, wanted = re.split(r"(?<!\\)\n", step, maxsplit=1)
        got = subprocess.run(
            ["bash", "-c", f"exec 2>&1; {command}"], capture_output=True, text=True, input=""
        ).stdout
        assert doctest.OutputChecker().check_output(wanted, got, FLAGS), f"$ {command}\n{got}"


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose(page))
    targets = [(page.parent / file if file else page, heading) for file, heading in links]
    assert [file for file, _ in targets if not file.exists()] == []
    assert [(file, name) for file, name in targets if name and name not in anchors(file)] == []


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall("^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}
