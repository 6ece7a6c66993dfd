"""Finds the types by which a contract's functions say that they failed, to list as `must-use`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from barbelic._checker.api import Api, Type

# For each class of a library that says whether a call failed, the name to list.
_OF_LIBRARIES = {
    **dict.fromkeys(("result.result.Ok", "result.result.Err"), "result.Result"),
    **dict.fromkeys(("returns.result.Success", "returns.result.Failure"), "returns.result.Result"),
    **{
        name: name
        for name in (
            *("returns.result.Result", "returns.io.IOResult", "returns.future.FutureResult"),
            *("expression.core.result.Result", "option.result.Result"),
        )
    },
}
_FAILURE = re.compile(
    "(Err|Error|Fail|Failed|Failure|Fault|Problem|Bad|Invalid|Rejected|Rejection|Refused|Refusal"
    "|Declined|Denied|Forbidden|Conflict|Expired|Timeout|TimedOut|Missing|Insufficient|Unavailable"
    "|Unauthorized|Not(?=[A-Z])|OutOf|Too(?=[A-Z])|Already)(?![a-z])"
)
_RESULTS = ("Result", "Outcome")
_MOST_CHOICES = 4  # a larger union is of events or states


@dataclass(frozen=True)
class ResultTypes:
    failures: tuple[str, ...]  # dotted names
    unsure: tuple[str, ...]  # returned unions of the contract's classes, of which one may be such


def result_types(api: Api) -> ResultTypes:
    failures: set[str] = set()
    choices: dict[str, list[Type]] = {}
    for result in set(_results(api)):
        whole = api.expand(result)
        failures.update(filter(None, (_OF_LIBRARIES.get(each.name) for each in whole.walk())))
        own = [each for each in whole.members if each.kind == "class" and each.name in api.symbols]
        named = {each: name for each in own if (name := _failure(api, each))}
        others = [each for each in whole.members if each not in named and each.kind != "none"]
        # Beside several other classes, `TaskFailed` is more likely a state or an event.
        if named and whole.kind == "union" and len(others) <= 1:
            failures.update(named.values())
        elif len(own) > 1 and all(_is_record(api, each) for each in own):
            if result.name.endswith(_RESULTS) and len(own) == len(whole.members):
                failures.add(result.name)
            elif len(own) <= _MOST_CHOICES:
                choices[_short(result) or " | ".join(map(_short, own))] = own
    unsure = (n for n, own in choices.items() if not {_failure(api, t) for t in own} & failures)
    # The gate takes an exception that is returned for a failure without being told.
    listed = (name for name in failures if not _is_exception(api, name))
    names = (api.public_names.get(name, [name])[0] for name in listed)
    return ResultTypes(tuple(sorted(names)), tuple(sorted(unsure)))


def _results(api: Api) -> Iterator[Type]:
    """Yields what each function gives, once it is awaited, and each alias for the app's own."""
    for symbol in api.symbols.values():
        if symbol.kind == "alias" and symbol.type and symbol.name.endswith(_RESULTS):
            members = api.expand(symbol.type).members
            yield from [symbol.type] * any(_FAILURE.search(_short(each)) for each in members)
        for function in (symbol, *symbol.members.values()):
            for result in (each.result for each in function.signatures):
                yield result.args[2] if result.name == "typing.Coroutine" else result


def _failure(api: Api, of: Type) -> str | None:
    """Returns the most general of the contract's classes that it is and that names a failure."""
    lineage = reversed([of.name, *api.symbols[of.name].ancestors])
    own = (name for name in lineage if name in api.symbols)
    return next((name for name in own if _FAILURE.search(name.rpartition(".")[2])), None)


def _is_record(api: Api, of: Type) -> bool:
    return api.symbols[of.name].kind in ("class", "enum") and of.name not in api.ids


def _is_exception(api: Api, name: str) -> bool:
    return name in api.symbols and "builtins.BaseException" in api.symbols[name].ancestors


def _short(of: Type) -> str:
    return of.name.rpartition(".")[2]
