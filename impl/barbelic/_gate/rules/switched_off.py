from barbelic._gate.rules.rule import Rule

RULE = Rule(
    name="switched-off",
    summary="A mypy setting under which a guarantee no longer holds.",
    reason=(
        "Your editor and your own mypy runs use your settings. The contract's fixtures are run "
        "under the settings of each module that uses it, and a setting that lets a forbidden line "
        "through is reported where it is made. For a contract of your own that has no fixtures, "
        "only a setting for the whole project counts, since the gate itself reads every module."
    ),
    fix="Remove the setting, or keep it to modules that do not use the contract.",
    fails="""
        [mypy]
        ignore_errors = True
    """,
    passes="""
        [mypy]

        [mypy-legacy.*]
        ignore_errors = True
    """,
    language="ini",
)
