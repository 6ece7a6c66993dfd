from barbelic._gate.rules.rule import Rule

RULE = Rule(
    name="allowance",
    summary="An allowance that has no reason, names no rule, or accepts nothing.",
    reason=(
        "`# barbelic: allow[RULE] reason` accepts one finding. One that is left behind would "
        "accept the next mistake on its line."
    ),
    fix="Give the rule's name and a reason, or remove the comment.",
    fails="""
        notify(customer)  # barbelic: allow[cast] the old import has no parser
    """,
    passes="""
        notify(cast(CustomerId, text))  # barbelic: allow[cast] the old import has no parser
    """,
    language="text",
)
