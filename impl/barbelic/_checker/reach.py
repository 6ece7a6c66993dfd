"""Finds the modules of a project on which the types of some names depend.

One stray import can tie a contract to a cycle of a thousand modules. So names are followed, not
imports: from each to its definition, and on to every name that the definition mentions.
"""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from typing import TypeAlias

from barbelic._checker.project import Environment, cached_result

_Name: TypeAlias = tuple[str, tuple[str, ...]]  # a module, and a path in it; none is all of it

_MOST = 100  # modules, with those asked for counted twice; beyond that, the search costs too much
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)


def skipping_all_but(
    dotted_names: Collection[str], roots: Sequence[Path], environment: Environment
) -> Mapping[str, Mapping[str, object]]:
    """Returns sections under which mypy skips the modules that these names do not need."""
    asked = (dotted_names, roots, environment)
    modules = cached_result(("reach", asked), partial(_modules_behind, *asked))
    skip = {"follow_imports": "skip", "follow_imports_for_stubs": True}
    tops = {f"{name}.*": skip for name in modules if "." not in name}
    return tops | {name: {"follow_imports": "silent"} for name in modules}


def _modules_behind(
    dotted_names: Collection[str],
    roots: Sequence[Path],
    environment: Environment,
    looked_at: set[str],
) -> list[str]:
    """Lists the project's, or none if any may count. A module means all its names."""
    from mypy.fscache import FileSystemCache
    from mypy.modulefinder import FindModuleCache, SearchPaths
    from mypy.options import Options

    from barbelic._checker.api import is_installed
    from barbelic._checker.project import paths_read

    places = SearchPaths((), (*map(str, roots), *environment.search_path), (), ())
    finder = FindModuleCache(places, FileSystemCache(), Options())
    found: set[str] = set()

    @cache
    def file_of(module: str) -> str | None:
        """A library is read whole, unless it shares a top-level package with the project."""
        top = finder.find_module(module.partition(".")[0])
        is_ours = isinstance(top, str) and not is_installed(top)
        return path if is_ours and isinstance(path := finder.find_module(module), str) else None

    @cache
    def scope_of(module: str) -> _Scope:
        file = Path(file_of(module) or "")
        if file.is_file():  # a folder may only share its name with a package, such as `html`
            found.update(accumulate(module.split("."), "{}.{}".format))
        return _Scope(module, file)

    waiting = [(top, tuple(path)) for top, *path in (each.split(".") for each in dotted_names)]
    seen = set(waiting)
    most = _MOST - len([*filter(file_of, dotted_names)])
    try:
        for module, path in waiting:
            if len(found) > most:
                return []
            new = {*scope_of(module).behind(path)} if file_of(module) else set()
            waiting += new - seen
            seen |= new
    except (OSError, SyntaxError, ValueError, RecursionError):  # it may be a newer Python's
        return []
    finally:
        looked_at.update(paths_read(finder.fscache))
    return sorted(found)


class _Scope:
    """The statements that give each of a module's names its meaning."""

    def __init__(self, module: str, file: Path) -> None:
        self._module = module
        self._imports: dict[str, list[_Name]] = defaultdict(list)
        self._statements: dict[str, list[ast.AST]] = defaultdict(list)
        self._read: set[ast.AST] = set()  # one generated statement may use a name 1,000 times
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(b"" if file.is_dir() else file.read_bytes(), type_comments=True)
        package = module.split(".")[: None if file.stem == "__init__" else -1]
        for node in _interface(tree):
            for each in node.names if isinstance(node, ast.Import) else ():
                name = each.name if each.asname else each.name.partition(".")[0]
                self._imports[each.asname or name].append((name, ()))
            if isinstance(node, ast.ImportFrom):
                above = package[: len(package) - node.level + 1] if node.level else []
                source = ".".join(filter(None, [*above, node.module]))
                for each in node.names:
                    path = () if each.name == "*" else (each.name,)
                    self._imports[each.asname or each.name].append((source, path))
        used: dict[str, list[ast.AST]] = defaultdict(list)
        variables: list[str] = []
        for statement in tree.body:
            inside: list[ast.AST] = [statement]
            for node in inside:
                if isinstance(node, _DEFINITIONS):
                    self._statements[node.name].append(node)
                elif not isinstance(node, ast.Name):
                    inside += ast.iter_child_nodes(node)
                else:  # any use may complete a variable's type, as `append` does
                    used[node.id].append(statement)
                    variables += [node.id] * isinstance(node.ctx, ast.Store)
        for name in set(variables):
            self._statements[name] += used[name]

    def behind(self, path: tuple[str, ...]) -> Iterator[_Name]:
        if not path:
            yield from ((self._module, (name,)) for name in {*self._imports, *self._statements})
            return
        name, rest = path[0], path[1:]
        yield f"{self._module}.{name}", rest
        yield from ((source, (*start, *rest)) for source, start in self._imports.get(name, ()))
        yield from ((source, path) for source, _ in self._imports.get("*", ()))
        statements = self._statements.pop(name, []) + self._statements.pop("__getattr__", [])
        for statement in {*statements} - self._read:
            self._read.add(statement)
            for mention in set(re.findall(r"\w+(?:\.\w+)*", ast.unparse(statement))):
                yield self._module, tuple(mention.split("."))


def _interface(tree: ast.Module) -> list[ast.AST]:
    """Drops docstrings, and the bodies that can define no attribute. Lists what is left."""
    nodes: list[ast.AST] = [tree]
    for node in nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ...
        elif isinstance(node, _FUNCTIONS) and not any(
            isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store)
            for each in ast.walk(node)
        ):
            node.body.clear()
        nodes += ast.iter_child_nodes(node)
    return nodes
