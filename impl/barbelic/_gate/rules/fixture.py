from barbelic._gate.rules.rule import Rule

RULE = Rule(
    name="fixture",
    summary="A fixture that no longer proves its guarantee.",
    reason=(
        "A fixture is a small program with a line that mypy must reject, beside a twin that it "
        "must accept. When mypy accepts the forbidden line, the contract has become weaker. The "
        "examples are two versions of a contract whose fixture passes an order's id as a "
        "customer's."
    ),
    fix="Restore the type. If the change is meant, change the fixture with it.",
    fails="""
        CustomerId = str
        OrderId = str
    """,
    passes="""
        CustomerId = NewType("CustomerId", str)
        OrderId = NewType("OrderId", str)
    """,
    language="text",
)
