"""The `Auth` of a program that acts for one user."""

from dataclasses import dataclass, field
from typing import final

from barbelic_contracts import Credentials, UserId


@final
@dataclass(frozen=True)
class FixedAuth:
    user_id: UserId
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.user_id, str):
            raise TypeError("user_id: expected a UserId, such as parse_user_id(text).unwrap()")

    def current(self) -> Credentials:
        return Credentials(user_id=self.user_id, token=self.token)

    def refresh(self) -> Credentials:
        return self.current()
