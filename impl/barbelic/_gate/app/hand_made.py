"""Tells a call that makes a writable source from one that only asks a maker for it."""

from mypy import nodes as n

from barbelic._gate.app.contract_types import (
    BASES,
    COPIES,
    PACKAGES,
    in_contract,
    instances,
    is_display,
    is_writable,
)
from barbelic._gate.app.tree import Call, TypedModule

_REPLACERS = ("dataclasses.replace", "copy.replace")
_CONTENT_FIELDS = ("session", "plan")


def made_by_hand(module: TypedModule, call: Call) -> str | None:
    keywords = {name: value for value, _, name in call.arguments}
    if "write_source" in keywords and is_display(module.type_of(keywords["write_source"])):
        return None
    given = [module.type_of(value) for value, _, _ in call.arguments]
    changed = [name for _, _, name in call.arguments[1:]]
    if isinstance(callee := call.node.callee, n.MemberExpr) and callee.name == "__replace__":
        subject, changed = module.type_of(callee.expr), list(keywords)
    elif call.name in _REPLACERS and given:
        subject = given[0]
    else:
        name = call.name.rpartition(".")[2]
        if not in_contract(call.name):
            return None
        if name in BASES + COPIES:
            return name
        if _is_private(module, call) and is_writable(call.result):
            return instances(call.result)[0].type.name
        return None
    for each in instances(subject):
        relabelled = each.type.name in COPIES and {"write_source", None}.intersection(changed)
        if relabelled or (is_writable(each) and set(changed).difference(_CONTENT_FIELDS)):
            return each.type.name
    return None


def _is_private(module: TypedModule, call: Call) -> bool:
    """A function of the contract's packages that neither of them exports."""
    home, _, name = call.name.rpartition(".")
    return home in module.modules and not any(
        name in module.modules[package].names for package in PACKAGES if package in module.modules
    )
