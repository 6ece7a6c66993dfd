"""Lays lines out as a program: its imports, and a function that takes the values they use."""

import ast
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from barbelic._guard.init.spelling import Spelling

_WIDTH = 96
_EXPECT = """\
T = TypeVar("T")

class Expect(Generic[T]):
    def __init__(self, value: T) -> None: ...
"""


def program(functions: Mapping[str, Sequence[str]], spell: Spelling) -> str:
    """Writes a program. `functions` holds each function's lines by its name."""
    blocks = [function(name, lines, spell) for name, lines in functions.items()]
    used = names_in("\n".join(blocks))
    imports = {name: spell.origins[name] for name in used if name in spell.origins}
    if "Expect" in used:
        blocks.insert(0, _EXPECT)
        imports |= {name: ("typing", name) for name in ("Generic", "TypeVar")}
    return "\n".join([*_import_blocks(imports), *blocks])


def function(name: str, lines: Sequence[str], spell: Spelling) -> str:
    used = names_in("\n".join(lines))
    parameters = [f"{each}: {spell.values[each]}" for each in used if each in spell.values]
    is_async = any("await " in line and not line.startswith(("async ", "#")) for line in lines)
    opening = f"{'async ' if is_async else ''}def {name}("
    heading = f"{opening}{', '.join(parameters)}) -> None:"
    if len(heading) > _WIDTH:
        heading = "\n".join([opening, *(f"    {each}," for each in parameters), ") -> None:"])
    return "\n".join([heading, textwrap.indent("\n".join(lines), "    "), ""])


def names_in(source: str) -> list[str]:
    found = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)]
    return list(dict.fromkeys(n.id for n in sorted(found, key=lambda n: (n.lineno, n.col_offset))))


def _import_blocks(imports: Mapping[str, tuple[str, str]]) -> Iterable[str]:
    by_module = defaultdict(list)
    for local, (module, name) in sorted(imports.items(), key=lambda item: item[1]):
        by_module[module].append(name if name == local else f"{name} as {local}")
    standard, others = "", ""
    for module, names in by_module.items():
        line = f"from {module} import {', '.join(names)}\n"
        if len(line) > _WIDTH:
            listed = textwrap.fill(", ".join(names) + ",", _WIDTH - 4, break_long_words=False)
            line = f"from {module} import (\n{textwrap.indent(listed, '    ')}\n)\n"
        if module.partition(".")[0] in sys.stdlib_module_names:
            standard += line
        else:
            others += line
    return filter(None, [standard, others])
