"""Builds refusals. A check raises `SavePreparationFailure`, which `as_err` turns into an `Err`."""

from dataclasses import dataclass

from barbelic_contracts import (
    Err,
    InputErrorCode,
    InvalidInput,
    SavePreparationError,
    SavePreparationFailure,
    describe,
    printable,
)


@dataclass(frozen=True)
class Codes:
    """The error codes of a workout or of a plan, which break the same rules."""

    contract: InputErrorCode
    exercises: InputErrorCode
    sets: InputErrorCode
    text: InputErrorCode
    value: InputErrorCode
    size: InputErrorCode


WORKOUT = Codes(
    "LG_WORKOUT_CONTRACT",
    "LG_WORKOUT_EXERCISE_LIMIT",
    "LG_WORKOUT_SET_LIMIT",
    "LG_WORKOUT_TEXT_LIMIT",
    "LG_WORKOUT_VALUE_LIMIT",
    "LG_WORKOUT_SIZE_LIMIT",
)
PLAN = Codes(
    "LG_PLAN_CONTRACT",
    "LG_PLAN_EXERCISE_LIMIT",
    "LG_PLAN_SET_LIMIT",
    "LG_PLAN_TEXT_LIMIT",
    "LG_PLAN_VALUE_LIMIT",
    "LG_PLAN_SIZE_LIMIT",
)


def refusal(code: InputErrorCode, path: str | None, problem: str) -> SavePreparationFailure:
    message = f"{printable(path)}: {problem}" if path else problem
    return SavePreparationFailure(InvalidInput(code=code, message=message, path=path or None))


def expected(code: InputErrorCode, path: str, wanted: str, got: object) -> SavePreparationFailure:
    return refusal(code, path, f"expected {wanted}, got {describe(got)}")


def as_err(fault: Exception, codes: Codes) -> Err[SavePreparationError]:
    if isinstance(fault, SavePreparationFailure):
        return Err(fault.error)
    # An argument's own method raised, such as a mapping's lookup or a time zone's offset.
    message = f"expected plain values, got one that raised {type(fault).__name__} when read"
    return Err(InvalidInput(code=codes.contract, message=message))
