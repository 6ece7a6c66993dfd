"""Tests the guard with seeded edits to real packages, against three judges that are not the guard.

    python benchmarks/guard_edits [--seed N] [--edits N] [--respellings N] [PACKAGE ...]

A miss is an edit that the guard passes, and that breaks the package for one of the judges: mypy on
the package's own tests, griffe, or `inspect`. An annotation that changes its meaning without any
finding is a miss too. A false alarm is any finding on a respelling. Either gives exit status 1.

pip fetches each package's source by name and version, and the packages are imported.
"""

import argparse
import ast
import compileall
import gc
import logging
import py_compile
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import by_import
import griffe
from grammar import IMPORTS, Editor, name_of

from barbelic._checker.project import Environment
from barbelic._guard.comparison import ContractVersion, compare

RELEASES = {
    "annotated-types": "0.7.0",
    "blinker": "1.9.0",
    "h11": "0.16.0",
    "humanize": "4.12.2",
    "iniconfig": "2.3.0",
    "itsdangerous": "2.2.0",
    "packaging": "24.2",
    "pluggy": "1.6.0",
    "tenacity": "9.1.2",
    "tomlkit": "0.13.3",
}
HERE = Environment()
EDITS_PER_BUILD = 30


def fetch(name, folder):
    """Returns the folder of the unpacked source distribution."""
    target = folder / f"{name}-{RELEASES[name]}-source"
    if not target.exists():
        with tempfile.TemporaryDirectory() as download:
            options = ["--quiet", "--no-deps", f"--no-binary={name}", "--dest", download]
            command = [sys.executable, "-m", "pip", "download", *options]
            subprocess.run([*command, f"{name}=={RELEASES[name]}"], check=True)
            shutil.unpack_archive(next(Path(download).iterdir()), target, filter="data")
    return next(target.iterdir())


class Package:
    """An unchanged copy of a package, and a copy that is edited."""

    def __init__(self, name, source, folder, cache):
        self.module, self.folder, self.cache = name.replace("-", "_"), folder, cache
        self.old, self.new = folder / "old", folder / "new"
        home = next(each for each in (source / "src", source) if (each / self.module).is_dir())
        shutil.copytree(home / self.module, self.old / self.module)
        tests = next(p for each in (source, self.old / self.module) for p in each.glob("test*/"))
        (shutil.move if tests.is_relative_to(self.old) else shutil.copytree)(
            tests, folder / "tests"
        )
        for file in (folder / "tests").rglob("*.py"):  # h11 has its tests inside the package
            file.write_text(
                file.read_text("utf-8").replace("from ..", f"from {self.module}."), "utf-8"
            )
        self.lines = {}
        for file in sorted(self.old.rglob("*.py")):
            text = _with_imports(file.read_text("utf-8"))
            file.write_text(text, "utf-8")
            self.lines[str(file.relative_to(self.old))] = text.split("\n")
        by_hash = py_compile.PycInvalidationMode.CHECKED_HASH
        compileall.compile_dir(self.old, quiet=1, invalidation_mode=by_hash)
        shutil.copytree(self.old, self.new)
        self.facts = by_import.snapshot(self.module, self.old)
        self.version = ContractVersion.of_source([self.module], [self.old], HERE)
        self.loaded = self._load(self.old)
        self.editors, self.mentions = [], defaultdict(set)
        self._read_definitions()
        self.old_errors = self._test_errors()

    def _read_definitions(self):
        public = {
            name.rpartition(".")[2]
            for name in self.facts
            if name.rpartition(".")[0] not in self.facts
        }
        for file, lines in self.lines.items():
            for statement in ast.parse("\n".join(lines)).body:
                if name := name_of(statement):
                    self.mentions[name] |= _names_outside_bodies(statement)
                    if name in public:
                        self.editors.append(Editor(file, lines, name, statement))
        for names in self.mentions.values():
            while more := {n for each in names for n in self.mentions.get(each, ())} - names:
                names |= more

    def are_independent(self, one, other):
        """Tells whether neither edit can give a finding about the other's definition."""
        if one.method and other.method:
            return one.method != other.method
        return not any(
            a.definition in (b.definition, *self.mentions[b.definition])
            for a, b in ((one, other), (other, one))
            if not a.method
        )

    def parses(self, edit):
        lines = list(self.lines[edit.file])
        lines[edit.line - 1] = edit.applied(lines[edit.line - 1])
        try:
            return bool(compile("\n".join(lines), edit.file, "exec"))
        except SyntaxError:
            return False

    @contextmanager
    def edited(self, edits):
        changed = {each.file: list(self.lines[each.file]) for each in edits}
        for each in edits:
            changed[each.file][each.line - 1] = each.applied(self.lines[each.file][each.line - 1])
        for file, lines in changed.items():
            (self.new / file).write_text("\n".join(lines), "utf-8")
        yield
        for file in changed:
            shutil.copy(self.old / file, self.new / file)

    def by_guard(self, edits):
        gc.collect()  # mypy moves its trees to the oldest generation, which is rarely collected
        with self.edited(edits):
            new = ContractVersion.of_source([self.module], [self.new], HERE, self.version)
            return compare(self.version, new, HERE)

    def by_import(self, edit):
        with self.edited([edit]):
            return by_import.snapshot(self.module, self.new)

    def by_griffe(self, edits):
        with self.edited(edits):
            found = griffe.find_breaking_changes(self.loaded, self._load(self.new))
            return [f"griffe: {b.obj.path}: {b.kind.value}" for b in found if _is_a_break(b)]

    def by_tests(self, edits):
        with self.edited(edits):
            return [f"mypy: {each}" for each in sorted(self._test_errors() - self.old_errors)]

    def _load(self, root):
        return griffe.load(self.module, search_paths=[root], allow_inspection=False)

    def _test_errors(self):
        """Returns the place and the code of each error in the tests."""
        options = ["--check-untyped-defs", "--follow-imports=silent", "--config-file="]
        cache = f"--cache-dir={self.cache}"
        command = [sys.executable, "-m", "mypy", *options, cache, str(self.folder / "tests")]
        done = subprocess.run(command, cwd=self.new, capture_output=True, text=True)
        assert done.returncode < 2, done.stdout + done.stderr
        found = re.findall(
            r"^.*?tests/(.*?:\d+): error: .*(\[[\w-]+\])$", done.stdout, re.MULTILINE
        )
        return set(map(" ".join, found))

    def shown(self, edit):
        line = self.lines[edit.file][edit.line - 1]
        return f"{edit.file}:{edit.line}: {line.strip()!r} -> {edit.applied(line).strip()!r}"


def _is_a_break(found):
    """Leaves two kinds of griffe's findings to `inspect`, which can tell when they are harmless.

    A removed base may still be inherited, and no caller names `self`, an operator's parameters or
    one before `/`.
    """
    is_operator = found.obj.name.endswith("__") and found.obj.name not in ("__init__", "__call__")
    is_self = getattr(found.old_value, "name", "") in ("self", "cls")
    is_positional = getattr(found.old_value, "kind", "") == griffe.ParameterKind.positional_only
    is_unnamed = "PARAMETER" in found.kind.name and (is_operator or is_self or is_positional)
    return not is_unnamed and found.kind != griffe.BreakageKind.CLASS_REMOVED_BASE


def _with_imports(text):
    body = ast.parse(text).body
    head = [
        n for n in body[:2] if isinstance(n, ast.Expr) or getattr(n, "module", "") == "__future__"
    ]
    lines, at = text.split("\n"), head[-1].end_lineno if head else 0
    return "\n".join([*lines[:at], IMPORTS, *lines[at:]])


def _names_outside_bodies(node):
    if isinstance(node, ast.Constant):
        return set(re.findall(r"\w+", node.value)) if isinstance(node.value, str) else set()
    skipped = node.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else ()
    parts = (
        n for n in ast.iter_child_nodes(node) if n not in skipped and not isinstance(n, ast.Expr)
    )
    own = {getattr(node, "id", None), getattr(node, "attr", None)} - {None}
    return own.union(*map(_names_outside_bodies, parts))


def shuffled(edits, chance):
    """Yields each edit once. Each kind is as likely as any other, while it lasts."""
    kinds = defaultdict(list)
    for each in dict.fromkeys(edits):
        kinds[each.kind].append(each)
    while left := [each for each in kinds.values() if each]:
        chosen = chance.choice(left)
        yield chosen.pop(chance.randrange(len(chosen)))


def grouped(edits, go_together, size):
    groups = []
    for edit in edits:
        fitting = (g for g in groups if len(g) < size and all(go_together(edit, e) for e in g))
        if (group := next(fitting, None)) is None:
            groups.append(group := [])
        group.append(edit)
    return groups


def culprits(edits, judge):
    """Yields each edit to which the judge objects, with the objections. It halves the groups."""

    def are_apart(one, other):  # two edits of one signature may not make a program together
        places = ((each.file, each.definition, each.method) for each in (one, other))
        return len({*places}) > 1 and (one.file, one.line) != (other.file, other.line)

    waiting = grouped(edits, are_apart, 100)
    for group in waiting:
        if said := judge(group):
            if len(group) == 1:
                yield group[0], said
            else:
                waiting += group[::2], group[1::2]


def _is_about(finding, edit):
    names = re.split(r"[(\[ ]", finding.subject)[0].split(".")
    return edit.definition in names and edit.method in ("", names[-1])


def find_misses(package, count, chance, totals):
    every = shuffled((e for each in package.editors for e in each.edits()), chance)
    chosen = list(islice(filter(package.parses, every), count))
    passed, said = [], defaultdict(list)
    for group in grouped(chosen, package.are_independent, EDITS_PER_BUILD):
        findings = package.by_guard(group)
        for edit in group:
            own = [each for each in findings if _is_about(each, edit)]
            if any(each.verdict != "compatible" for each in own):
                totals["edits"] += 1
            elif facts := package.by_import(edit):  # an edit that stops the import is no test
                totals.update(["edits", "edits that the judges saw"])
                passed.append(edit)
                said[edit] += by_import.breaks(package.facts, facts)
                said[edit] += () if own else by_import.other_annotations(package.facts, facts)
    for judge in (package.by_griffe, package.by_tests):
        for edit, objections in culprits([each for each in passed if not said[each]], judge):
            said[edit] += objections
    for edit in (each for each in passed if said[each]):
        # A finding may name another definition, such as a subclass, so the guard sees it alone.
        if all(each.verdict == "compatible" for each in package.by_guard([edit])):
            totals["misses"] += 1
            print(f"miss: {package.shown(edit)}\n    {said[edit][0]}", flush=True)


def find_false_alarms(package, count, chance, totals):
    every = shuffled((e for each in package.editors for e in each.respellings()), chance)
    chosen = list(islice(every, count))
    totals["respellings"] += len(chosen)
    for edit, findings in culprits(chosen, package.by_guard):
        totals["false alarms"] += 1
        print(f"false alarm: {package.shown(edit)}\n    {findings[0].subject} {findings[0].change}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", default=list(RELEASES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--edits", type=int, default=210, help="for each package")
    parser.add_argument("--respellings", type=int, default=50, help="for each package")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the sources for next time")
    arguments = parser.parse_args()
    logging.disable()
    warnings.simplefilter("ignore", SyntaxWarning)
    totals = Counter({"misses": 0, "false alarms": 0})
    with tempfile.TemporaryDirectory() as temporary:
        for name in arguments.packages:
            kept = (arguments.keep or Path(temporary)).absolute()
            package = Package(name, fetch(name, kept), Path(temporary, name), kept / "mypy")
            chance = random.Random(f"{arguments.seed} {name}")
            find_misses(package, arguments.edits, chance, totals)
            find_false_alarms(package, arguments.respellings, chance, totals)
            print(
                f"after {name}: {', '.join(f'{n} {what}' for what, n in totals.items())}",
                flush=True,
            )
    own, children = (
        resource.getrusage(of) for of in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    seconds = sum(each.ru_utime + each.ru_stime for each in (own, children))
    print(f"{seconds:.0f} CPU seconds, {own.ru_maxrss // 1024} MiB at most")
    return bool(totals["misses"] or totals["false alarms"])


if __name__ == "__main__":
    sys.exit(main())
