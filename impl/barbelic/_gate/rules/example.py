"""The small contract that the rules' examples use."""

TABLE = """\
[tool.barbelic.contract]
packages = ["shop"]
factory-only = ["shop.Draft"]
must-use = ["shop.Declined"]
successes = ["shop.Placed"]
display-fields = ["shop.Listing.lines"]
edits = ["shop.Draft.with_lines"]
discards = ["shop.forget"]
fresh-starts = ["shop.new_order"]
overwrite-literals = ["overwrite"]
"""

SOURCE = """\
from dataclasses import dataclass, replace
from typing import Literal, NewType

CustomerId = NewType("CustomerId", str)
OrderId = NewType("OrderId", str)

@dataclass(frozen=True)
class Listing:  # an order as a list shows it, which may be out of date
    order: OrderId
    lines: tuple[str, ...]

@dataclass(frozen=True)
class Draft:
    order: OrderId | None
    lines: tuple[str, ...]

    def with_lines(self, lines: tuple[str, ...]) -> "Draft":
        return replace(self, lines=lines)

class Placed: ...
class Declined: ...

def parse_customer_id(text: str) -> CustomerId: ...
def notify(customer: CustomerId) -> None: ...
def new_order() -> Draft: ...
def open_order(order: OrderId) -> Draft: ...
def place(draft: Draft) -> Placed | Declined: ...
def forget(draft: Draft) -> None: ...
def settle(declined: Declined, choice: Literal["overwrite", "drop"]) -> None: ...
"""

IMPORT = "from shop import *\n"
