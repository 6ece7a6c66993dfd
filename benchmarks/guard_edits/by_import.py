"""The judge that imports both versions, and compares what `inspect` sees."""

import importlib
import inspect
import multiprocessing
import pkgutil
import re
import sys
import types
import typing
import warnings
from collections.abc import AsyncGenerator, Generator

# Callers see only the constructor that these make.
CONSTRUCTING = {"__new__", "__post_init__", "__init_subclass__"}
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
NAMED = ("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY")


def snapshot(package, root):
    """Returns the facts about each public name, or None if the package cannot be imported."""
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("fork").Process(target=_send, args=(package, root, theirs))
    child.start()
    facts = ours.recv()
    child.join()
    return facts


def _send(package, root, pipe):
    sys.path.insert(0, str(root))
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    for name in [each for each in sys.modules if each.partition(".")[0] == package]:
        del sys.modules[name]
    try:
        pipe.send(dict(_public_facts(package)))
    except Exception:
        pipe.send(None)


def _public_facts(package):
    top = importlib.import_module(package)
    below = (each.name for each in pkgutil.iter_modules(top.__path__) if not each.ispkg)
    names = [f"{package}.{each}" for each in below if each[0] != "_" and "tornado" not in each]
    for module in (top, *map(importlib.import_module, names)):
        source = inspect.getsource(module)
        for name in getattr(module, "__all__", None) or vars(module):
            value = getattr(module, name)
            is_ours = re.search(rf"^((async )?def |class )?{name}\b *[(:=]", source, re.MULTILINE)
            is_offered = module is top and str(getattr(value, "__module__", "")).startswith(package)
            is_variable = isinstance(value, typing.TypeVar | typing.ParamSpec)
            is_public = hasattr(module, "__all__") or is_ours or is_offered
            if name[0] != "_" and is_public and not is_variable and name != "TYPE_CHECKING":
                yield from _facts(f"{module.__name__}.{name}", value, package)


def _facts(name, value, package):
    if not (inspect.isclass(value) and value.__module__.partition(".")[0] == package):
        yield name, _of_value(value)
        return
    yield (
        name,
        {
            "kind": "class",
            "bases": {c.__name__ for c in value.__mro__[1:] if c.__name__[0] != "_"} - {"ABC"},
            "hashable": value.__hash__ is not None,
            "takes attributes": value.__dictoffset__ != 0,
            "abstract": set(getattr(value, "__abstractmethods__", ())),
            "frozen": getattr(getattr(value, "__dataclass_params__", None), "frozen", False),
            "parameters": _parameters(value),
            "annotations": {k: v for k, v in _annotations(value).items() if k[0] != "_"},
        },
    )
    for owner in value.__mro__:
        for key, member in vars(owner).items() if owner.__module__.startswith(package) else ():
            is_special = key.endswith("__") and inspect.isfunction(member)
            is_written = is_special and member.__code__.co_filename.endswith(".py")
            is_public = key[0] != "_" or (is_written and key not in CONSTRUCTING)
            if is_public and inspect.getattr_static(value, key, None) is member:
                yield f"{name}.{key}", _of_value(member, is_special, in_class=True)


def _of_value(value, is_special=False, in_class=False):
    if isinstance(value, property):
        return {
            "kind": "attribute",
            "settable": bool(value.fset),
            "annotations": _annotations(value.fget),
        }
    function = getattr(value, "__func__", value)
    if not inspect.isroutine(function) or inspect.ismethoddescriptor(function):
        is_descriptor = hasattr(type(value), "__get__")
        return (
            {"kind": "attribute"}
            if is_descriptor
            else {"kind": "attribute", "value": _shown(value)}
        )
    return {
        "kind": "bound" if isinstance(value, classmethod | staticmethod) else "function",
        "async": inspect.iscoroutinefunction(function),
        "parameters": _parameters(
            function, is_special, in_class and not isinstance(value, staticmethod)
        ),
        # Callers see the overloads' annotations, and not those of their implementation.
        "annotations": {} if typing.get_overloads(function) else _annotations(function),
    }


def _parameters(function, is_special=False, skipped=0):
    """Python passes an operator its arguments by position."""
    try:
        found = list(inspect.signature(function).parameters.values())[skipped:]
    except (ValueError, TypeError):
        return None
    by_position = is_special and function.__name__ not in ("__init__", "__call__")
    return [
        (
            each.name,
            "POSITIONAL_ONLY" if by_position and each.kind.name in POSITIONAL else each.kind.name,
            None if each.default is each.empty else _shown(each.default),
        )
        for each in found
    ]


def _annotations(of):
    try:
        hints = typing.get_type_hints(of).items()
        unused = "return" if of.__name__ == "__init__" else None
        return {name: _meaning(each) for name, each in hints if name != unused}
    except Exception:  # it names what only a checker imports
        return {}


def _meaning(hint):
    """Returns a type's text, in which a union has no order and no member that another covers."""
    if isinstance(hint, list):  # the parameters of a Callable
        return f"[{', '.join(map(_meaning, hint))}]"
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    args = () if set(map(id, args)) <= {id(typing.Any), id(...)} and typing.Any in args else args
    while origin in (Generator, AsyncGenerator) and args[1:] and args[-1] in (None, type(None)):
        args = args[:-1]  # which is the default
    if origin not in (typing.Union, types.UnionType):
        return (
            f"{_shown(origin)}[{', '.join(map(_meaning, args))}]"
            if args
            else _shown(origin or hint)
        )
    classes = [each for each in args if type(each) is type]
    kept = [
        a
        for a in args
        if not any(a is not c and type(a) is type and issubclass(a, c) for c in classes)
    ]
    return " | ".join(sorted(map(_meaning, [object] if object in args else kept)))


def _shown(value):
    if typing.get_origin(value) in (typing.Union, types.UnionType):
        return _meaning(value)
    text = repr(sorted(map(repr, value))) if isinstance(value, set | frozenset) else repr(value)
    return re.sub(r" at 0x\w+", "", text)


def breaks(old, new):
    """Yields each way in which a program that ran with `old` can fail, or do something else."""
    for name, was in old.items():
        if (now := new.get(name)) is None:
            yield f"{name} is gone"
            continue
        for key in ("kind", "async", "value", "frozen"):
            if key in was and was[key] != now.get(key):
                yield f"{name}: {key} was {was[key]}, is {now.get(key)}"
        for key in ("hashable", "takes attributes", "settable"):
            if was.get(key) and now.get(key) is False:
                yield f"{name} is no longer {key}"
        if was.get("bases", set()) - now.get("bases", set()):
            yield f"{name} lost a base"
        if now.get("abstract", set()) - was.get("abstract", set()):
            yield f"{name} has a new abstract method"
        if was.get("parameters") is not None and now.get("parameters") is not None:
            yield from (f"{name}: {each}" for each in _calls(was["parameters"], now["parameters"]))


def _calls(was, now):
    by_name = {name: default for name, kind, default in now if kind in NAMED}
    in_order = [each for each in now if each[1] in POSITIONAL]
    for at, (name, kind, default) in enumerate(was):
        if kind in NAMED and name not in by_name:
            yield f"{name} cannot be named"
        elif kind in NAMED and default not in (None, by_name[name]):
            yield f"{name} has another default"
        if kind in POSITIONAL and (
            at >= len(in_order) or (kind in NAMED and in_order[at][0] != name)
        ):
            yield f"{name} lost its position"
        if kind.startswith("VAR") and kind not in [each[1] for each in now]:
            yield f"{name} is gone"
    given = {name for name, _, default in was if default is None}
    for at, (name, kind, default) in enumerate(now):
        is_given = name in given or (
            kind in POSITIONAL and was[at:] and was[at][1:] == ("POSITIONAL_ONLY", None)
        )
        if default is None and not kind.startswith("VAR") and not is_given:
            yield f"{name} is required"


def other_annotations(old, new):
    """Yields each annotation that means something else. That may be safe, but it is a change."""
    for name in old.keys() & new.keys():
        was, now = (each[name].get("annotations", {}) for each in (old, new))
        for key in was.keys() & now.keys():
            if was[key] != now[key] and {was[key], now[key]} != {repr(object), repr(typing.Any)}:
                yield f"{name}: {key} was {was[key]}, is {now[key]}"
