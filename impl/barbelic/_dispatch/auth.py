"""The `Auth` of a program that acts for one user."""

from dataclasses import dataclass, field
from typing import final

from barbelic_contracts import Credentials, UserId


@final
@dataclass(frozen=True)
class FixedAuth:
    user_id: UserId
    token: str | None = field(default=None, repr=False)

    def current(self) -> Credentials:
        return Credentials(user_id=self.user_id, token=self.token)

    def refresh(self) -> Credentials:
        return self.current()
