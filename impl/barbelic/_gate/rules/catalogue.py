"""Every rule, by name. Those that are likeliest to have found a bug come first."""

from importlib import import_module

from barbelic._gate.rules.rule import Rule

_FILES = """
    fixture unawaited dropped_result truth_value unseen_failure early_discard mixed_ids
    wrong_unit unkept_change stale_content copied_draft lost_version unseen_version lost_fields
    fresh_retry repeated_edit repeat_key unasked_overwrite unchecked_wipe unused_port violation
    hidden unknown_word wrapped_call model_field untyped_call rewrapped hand_made frozen_write
    lying_guard cast any_value switched_off allowance
"""
_ALL: list[Rule] = [import_module(f"{__package__}.{name}").RULE for name in _FILES.split()]
RULES = {rule.name: rule for rule in _ALL}
