"""The `Auth` of a program that acts for one user."""

from dataclasses import dataclass, field
from typing import final

from barbelic_contracts import Credentials, UserId


@final
@dataclass(frozen=True)
class FixedAuth:
    """One user with one token that is never renewed: for a script, a server or a test."""

    user_id: UserId
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.user_id, str):
            raise TypeError("user_id: expected a UserId, such as parse_user_id(text).unwrap()")

    def current(self) -> Credentials:
        """Returns that user and token."""
        return Credentials(user_id=self.user_id, token=self.token)

    def refresh(self) -> Credentials:
        """Returns the same as `current`."""
        return self.current()
