"""How long to wait after a transient failure. There is no attempt limit."""

import random

FIRST_SECONDS = 1.0
CAP_SECONDS = 300.0
LONGEST_RETRY_AFTER_SECONDS = 86_400.0


def backoff_seconds(failures: int, retry_after: float | None) -> float:
    """Returns a wait that doubles up to the cap, less up to half, and at least `Retry-After`."""
    ceiling = min(CAP_SECONDS, FIRST_SECONDS * 2.0 ** min(failures - 1, 20))
    asked = min(retry_after or 0.0, LONGEST_RETRY_AFTER_SECONDS)
    return max(random.uniform(ceiling / 2, ceiling), asked)
