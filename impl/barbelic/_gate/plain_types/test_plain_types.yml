# What every contract rests on. An app's settings are tried on these where it has no fixtures.
- case: plain_types
  guarantee: Your contract's types
  main: |
    from dataclasses import dataclass
    from typing import NewType

    OrderId = NewType("OrderId", str)
    UserId = NewType("UserId", str)

    @dataclass(frozen=True)
    class Order:
        owner: UserId

    @dataclass
    class Draft:
        owner: UserId

    def sign_in(user: UserId) -> None: ...

    def pass_on(user: UserId, order: OrderId, draft: Draft, placed: Order) -> None:
        sign_in(user)  # ok
        sign_in(order)  # ER: .*OrderId.*UserId.*\[arg-type\]
        draft.owner = user  # ok
        draft.owner = order  # ER: .*OrderId.*UserId.*\[assignment\]
        placed.owner = user  # ER: .*owner.*Order.*\[misc\]

    def honest(user: UserId, order: OrderId) -> UserId:
        return user  # ok

    def swapped(user: UserId, order: OrderId) -> UserId:
        return order  # ER: .*OrderId.*UserId.*\[return-value\]
