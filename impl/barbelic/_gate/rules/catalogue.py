"""Every rule, by name, in the order of the manual."""

from barbelic._gate.rules import (
    allowance,
    any_value,
    cast,
    dropped_result,
    fixture,
    frozen_write,
    hand_made,
    hidden,
    lying_guard,
    model_field,
    rewrapped,
    stale_content,
    switched_off,
    truth_value,
    unseen_failure,
    untyped_call,
    violation,
    wrapped_call,
)

_FILES = (
    *(violation, hidden, cast, rewrapped, any_value, wrapped_call, model_field, lying_guard),
    *(hand_made, frozen_write, stale_content, dropped_result, truth_value),
    *(unseen_failure, untyped_call),
    *(switched_off, fixture, allowance),
)
RULES = {each.RULE.name: each.RULE for each in _FILES}
