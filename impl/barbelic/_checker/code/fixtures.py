"""Pairs the parameters of a pytest test with the fixtures that fill them, by name."""

from mypy import nodes as n

from barbelic._checker.code.tree import Tree

_ANYWHERE = "conftest"


def fixture_keys(tree: Tree, function: n.FuncItem) -> list[str]:
    """The keys under which a fixture's value is shared. Any other function has none."""
    if not (name := _fixture_name(tree, function)):
        return []
    module = tree.file.fullname
    return [f"fixture {_ANYWHERE if module.endswith(_ANYWHERE) else module} {name}"]


def fixture_asked_for(tree: Tree, function: n.FuncItem, parameter: n.Argument) -> str | None:
    if not tree.is_test or not (function.name.startswith("test") or _fixture_name(tree, function)):
        return None
    name = parameter.variable.name
    if any(name in each.replace(",", " ").split() for each in _parametrized(tree, function)):
        return None
    own = (each.func for each in tree.each(n.Decorator) if _fixture_name(tree, each.func) == name)
    return next((fixture_keys(tree, each)[0] for each in own), f"fixture {_ANYWHERE} {name}")


def _decorators(tree: Tree, function: n.FuncItem, name: str) -> list[n.Expression]:
    holder = tree.parents.get(function)
    found = holder.original_decorators if isinstance(holder, n.Decorator) else []
    return [each for each in found if getattr(getattr(each, "callee", each), "name", "") == name]


def _fixture_name(tree: Tree, function: n.FuncItem) -> str | None:
    for each in _decorators(tree, function, "fixture"):
        given = zip(each.arg_names, each.args, strict=True) if isinstance(each, n.CallExpr) else ()
        named = (v.value for key, v in given if key == "name" and isinstance(v, n.StrExpr))
        return next(named, function.name)
    return None


def _parametrized(tree: Tree, function: n.FuncItem) -> list[str]:
    marks = (each for each in _decorators(tree, function, "parametrize"))
    names = [name for each in marks if isinstance(each, n.CallExpr) for name in each.args[:1]]
    words = (word for each in names for word in getattr(each, "items", [each]))
    return [word.value for word in words if isinstance(word, n.StrExpr)]
