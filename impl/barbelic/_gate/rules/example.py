"""The small contract that the rules' examples use."""

TABLE = """\
[tool.barbelic.contract]
packages = ["shop"]
factory-only = ["shop.Draft"]
must-use = ["shop.Declined", "shop.listing_of"]
successes = ["shop.Placed"]
display-fields = ["shop.Listing.lines"]
edits = ["shop.Draft.with_lines", "shop.Draft.with_address", "shop.amend"]
version-fields = ["shop.Draft.version"]
discards = ["shop.forget", "shop.cancel"]
unsent-checks = ["shop.Basket.unsent"]
fresh-starts = ["shop.new_order", "shop.RequestKey"]
overwrite-literals = ["overwrite"]
"""

SOURCE = """\
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NewType

CustomerId = NewType("CustomerId", str)
OrderId = NewType("OrderId", str)
RequestKey = NewType("RequestKey", str)
Millis = NewType("Millis", int)
Stage = Literal["ordered", "packed", "sent"]

@dataclass(frozen=True)
class Listing:  # an order as a list shows it, which may be out of date
    order: OrderId
    lines: tuple[str, ...]

@dataclass(frozen=True)
class Address:
    name: str
    street: str
    hints: dict[str, str] | None = None

@dataclass(frozen=True)
class Draft:
    order: OrderId | None
    lines: tuple[str, ...]
    address: Address = Address("", "")
    version: str = ""

    def with_lines(self, lines: tuple[str, ...]) -> "Draft":
        return replace(self, lines=lines)

    def with_address(self, address: Address) -> "Draft":
        return replace(self, address=address)

class Till: ...

class Basket:  # keeps drafts, and sends them to the till
    def __init__(self, folder: str, till: Till | None = None) -> None: ...
    def unsent(self) -> int: ...
    def close(self) -> None: ...

class Placed: ...
class Declined: ...

def parse_customer_id(text: str) -> CustomerId: ...
def notify(customer: CustomerId) -> None: ...
def new_order(key: RequestKey | None = None) -> Draft: ...
def open_order(order: OrderId, version: str = "") -> Draft: ...
def place(draft: Draft) -> Placed | Declined: ...
def amend(order: OrderId, change: Callable[[Address], Address]) -> Placed | Declined: ...
def listing_of(order: OrderId) -> Listing: ...
def cancel(listed: Listing) -> Placed | Declined: ...
def keep(draft: Draft) -> None: ...
def forget(draft: Draft) -> None: ...
def settle(declined: Declined, choice: Literal["overwrite", "drop"]) -> None: ...
"""

IMPORT = "from shop import *\n"
