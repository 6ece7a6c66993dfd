"""What an assembler is given besides its input, and the defaults."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Final, final

from barbelic._save.codec import ANY_EXERCISE, StandardIdentity
from barbelic_contracts import (
    ExerciseCatalog,
    MutationIdentity,
    PreparationClock,
)


class SystemClock:
    def now(self) -> datetime:
        return datetime.now(UTC)


@final
@dataclass(frozen=True, kw_only=True)
class Deps:
    """What an assembler needs besides its input: hashes and keys, the time, and the catalog."""

    identity: MutationIdentity = field(default_factory=StandardIdentity)
    clock: PreparationClock = field(default_factory=SystemClock)
    catalog: ExerciseCatalog = ANY_EXERCISE


DEFAULT_DEPS: Final = Deps()
