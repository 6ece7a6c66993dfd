"""Every limit and version, stated once. Lengths count code points."""

from typing import Final, NamedTuple

# These two rise together whenever the hashed bytes or a key rule change.
MUTATION_IDENTITY_VERSION: Final = 1
"""The version of the rules that give a request its key."""
REQUEST_HASH_CONTRACT_VERSION: Final = 1
"""The version of the bytes that are hashed. It is among them, as `contractVersion`."""

MAX_EXERCISES: Final = 100
MAX_SETS: Final = 1_000
MAX_NAME_LENGTH: Final = 200  # a title or an exerciseId
MAX_NOTE_LENGTH: Final = 10_000
MAX_HASHED_BYTES: Final = 1_048_576

# A number is 0 or lies in this range, so no language needs an exponent to write it.
MIN_NUMBER: Final = 0.001
MAX_NUMBER: Final = 9_999_999
MAX_RPE: Final = 10

# An app's own fields. A name is ASCII and starts with a letter, so all languages sort names alike.
MAX_EXTRA_ENTRIES: Final = 32
MAX_EXTRA_NUMBER: Final = 9_007_199_254_740_991  # of either sign
EXTRA_NAME_PATTERN: Final = "[A-Za-z][A-Za-z0-9_.-]{0,63}"

MAX_OPERATION_ID_LENGTH: Final = 200
MAX_SOURCE_REF_LENGTH: Final = 256
MAX_REVISION: Final = 9_007_199_254_740_991  # 2**53 - 1, exact in a double


class Rule(NamedTuple):
    """What a content field's type cannot say. It stands beside the type, in `Annotated`."""

    at_most: int | None = None  # a number's value, a text's length, or a list's items in all
    not_before: str | None = None  # the field whose day or instant this one may not precede
    always_written: bool = False  # in the JSON even when it holds its default
    written_with: str | None = None  # in the JSON when that field is, and only then
