"""The JSON form of the ten commands."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, get_args

from barbelic._save.codec import (
    PLAN,
    WORKOUT,
    Codes,
    as_err,
    expected,
    json_name,
    json_object,
    to_instant,
)
from barbelic._save.prepare import plans, workouts
from barbelic._save.prepare.deps import DEFAULT_DEPS, Deps
from barbelic._save.prepare.seal import unavailable
from barbelic_contracts import (
    ClientMutationId,
    Err,
    ExerciseCatalog,
    Measure,
    MutationIdentity,
    Queueable,
    RequestHash,
    Result,
    SavePreparationError,
    describe,
    parse_client_mutation_id,
)


class Command:
    def __init__(
        self, assemble: Callable[..., Result[Queueable, SavePreparationError]], codes: Codes
    ) -> None:
        self.assemble = assemble
        self.codes = codes
        parameters = inspect.signature(assemble).parameters
        self.arguments = {json_name(name): name for name in parameters if name != "deps"}
        self.fields = ("command", *self.arguments, "deps")


COMMANDS = {
    "create": Command(workouts.prepare_completed_session_create, WORKOUT),
    "update": Command(workouts.prepare_completed_session_update, WORKOUT),
    "update_resend": Command(workouts.prepare_completed_session_update_resend, WORKOUT),
    "delete": Command(workouts.prepare_completed_session_delete, WORKOUT),
    "pending_edit": Command(workouts.prepare_completed_session_pending_edit, WORKOUT),
    "pending_delete": Command(workouts.prepare_completed_session_pending_delete, WORKOUT),
    "merged_create": Command(workouts.prepare_merged_create, WORKOUT),
    "plan_edit": Command(plans.prepare_plan_edit, PLAN),
    "plan_delete": Command(plans.prepare_plan_delete, PLAN),
    "legacy_plan_row": Command(plans.prepare_legacy_plan_row, PLAN),
}


def prepare_command(
    command: Mapping[str, object], deps: Deps = DEFAULT_DEPS
) -> Result[Queueable, SavePreparationError]:
    """Calls the assembler that `command["command"]` names. Its `"deps"` override `deps`."""
    codes = WORKOUT
    try:
        if not isinstance(command, (dict, Mapping)):
            raise expected(codes.contract, "", 'an object with a "command" field', command)
        name = command.get("command")
        known = COMMANDS.get(name) if isinstance(name, str) else None
        if known is None:
            raise expected(codes.contract, "command", f"one of {', '.join(COMMANDS)}", name)
        codes = known.codes
        json_object(command, known.fields, "", codes)
        if command.get("deps") is not None:
            deps = _with_overrides(command["deps"], deps, codes)
        arguments = {python: command.get(field) for field, python in known.arguments.items()}
        return known.assemble(**arguments, deps=deps)
    except Exception as fault:
        return as_err(fault, codes)


@dataclass(frozen=True)
class _FixedClock:
    instant: datetime

    def now(self) -> datetime:
        return self.instant


@dataclass(frozen=True)
class _ListedKeys:
    """An identity whose random keys come from the command. At most one is ever drawn."""

    identity: MutationIdentity
    keys: list[ClientMutationId]

    def request_hash_of(self, canonical: bytes, /) -> RequestHash:
        return self.identity.request_hash_of(canonical)

    def client_mutation_id_from_hash(self, request_hash: RequestHash, /) -> ClientMutationId:
        return self.identity.client_mutation_id_from_hash(request_hash)

    def random_client_mutation_id(self) -> ClientMutationId:
        if not self.keys:
            raise unavailable("deps.randomUuids: expected a UUID to draw, got none")
        return self.keys.pop(0)


def _with_overrides(value: object, deps: Deps, codes: Codes) -> Deps:
    """Returns `deps` with the clock, keys and catalog that the command gives."""
    given = json_object(value, ("now", "randomUuids", "catalog"), "deps", codes)
    if (now := given.get("now")) is not None:
        instant = to_instant(now)
        if instant is None:
            raise unavailable(f"deps.now: expected an instant with an offset, got {describe(now)}")
        deps = replace(deps, clock=_FixedClock(instant))
    if (uuids := given.get("randomUuids")) is not None:
        deps = replace(deps, identity=_ListedKeys(deps.identity, _keys(uuids, codes)))
    if (catalog := given.get("catalog")) is not None:
        deps = replace(deps, catalog=_catalog(catalog, codes))
    return deps


def _keys(uuids: Any, codes: Codes) -> list[ClientMutationId]:
    if not isinstance(uuids, list | tuple):
        raise expected(codes.contract, "deps.randomUuids", "a list of UUIDs", uuids)
    keys = []
    for index, each in enumerate(uuids):
        key = parse_client_mutation_id(each, f"deps.randomUuids[{index}]")
        if isinstance(key, Err):
            raise unavailable(key.error.message)
        keys.append(key.value)
    return keys


def _catalog(catalog: object, codes: Codes) -> ExerciseCatalog:
    measures = get_args(Measure)
    wanted = f"an object that maps each exerciseId to a list out of {', '.join(measures)}"
    if not isinstance(catalog, Mapping):
        raise expected(codes.contract, "deps.catalog", wanted, catalog)
    for entry in catalog.values():
        if not isinstance(entry, list | tuple):
            raise expected(codes.contract, "deps.catalog", wanted, entry)
        for measure in entry:
            if measure not in measures:
                raise expected(codes.contract, "deps.catalog", wanted, measure)
    return catalog
