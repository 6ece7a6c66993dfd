"""Makes docs/api.md from the docstrings. `python -m tests.api_reference` writes it."""

import ast
import textwrap

import griffe

from tests.support.cli import ROOT

PAGE = ROOT / "docs" / "api.md"
INTRODUCTION = """\
# API reference

These are all the public names; anything else is private. The [glossary](glossary.md)
defines the terms. `Amount`, `Rpe`, `Whole`, `Title` and `Note` are a `float`, an `int` or a `str`
with a [limit](contract.md#how-content-is-described). This page is made from the docstrings by
`python -m tests.api_reference`.
"""


def exports():
    """Each package with the definitions that it exports, in the order of the source."""
    loader = griffe.GriffeLoader(search_paths=[ROOT / "impl", ROOT / "contracts"])
    for package in map(loader.load, ("barbelic", "barbelic_contracts")):
        found = [_definition(package, name) for name in package.exports]
        yield package, sorted(found, key=lambda each: (each.filepath, each.lineno))


def _definition(package, name):
    """A function that has its module's name, such as `connect`, resolves to that module."""
    found = package[name].final_target
    return found[name] if found.is_module else found


def methods(definition):
    members = definition.members.values() if definition.is_class else ()
    return [
        each
        for each in members
        if not each.name.startswith("_") and (each.is_function or "property" in each.labels)
    ]


def page():
    parts = [INTRODUCTION]
    for package, definitions in exports():
        parts.append(f"## `{package.name}`\n")
        parts.append(
            textwrap.fill(
                ", ".join(f"[`{name}`](#{name.lower()})" for name in package.exports), width=100
            )
            + "\n"
        )
        for each in definitions:
            parts += _entry(f"### `{each.name}`", each)
            for method in methods(each):
                parts += _entry(f"#### `{each.name}.{method.name}`", method)
    return "\n".join(parts)


def _entry(heading, definition):
    text = definition.docstring.value if definition.docstring else ""
    return [f"{heading}\n", f"```py\n{_declaration(definition)}\n```\n", f"{text}\n"]


def _declaration(definition):
    if definition.is_function:
        return "\n".join(f"{_header(each)} ..." for each in definition.overloads or [definition])
    if "property" in definition.labels:
        return f"{definition.name}: {definition.annotation}"
    if not definition.is_class:
        is_constant = definition.name.isupper() and "(" in str(definition.value)
        return f"{definition.name}: {definition.annotation}" if is_constant else definition.source
    lines = [_header(definition)]
    ancestors = [each for each in definition.mro() if each.name.startswith("_")]
    for owner in (*ancestors, definition):
        for node in ast.parse(owner.source).body[0].body:
            if isinstance(node, ast.AnnAssign) and not node.target.id.startswith("_"):
                lines.append(f"    {ast.unparse(node)}")
    if "__init__" in definition.members and "dataclass" not in definition.labels:
        lines.append(textwrap.indent(_header(definition.members["__init__"]) + " ...", "    "))
    return "\n".join(lines) if len(lines) > 1 else f"{lines[0]} ..."


def _header(definition):
    """The source up to the body, as it is formatted there."""
    source = definition.source
    first = ast.parse(source).body[0].body[0]
    lines = source.splitlines()[: first.lineno]
    lines[-1] = lines[-1][: first.col_offset]
    return "\n".join(lines).rstrip()


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
