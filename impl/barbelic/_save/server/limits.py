"""The server's own limits. The migrations repeat them, and a test holds the two together."""

from typing import Final

from barbelic_contracts import MAX_HASHED_BYTES

# Content is measured as jsonb prints it, with a space after each colon and comma. The slack covers
# those spaces, so nothing that an assembler accepted is too large here.
MAX_CONTENT_BYTES: Final = MAX_HASHED_BYTES + 131_072

DEFAULT_PAGE_RECORDS: Final = 100
MAX_PAGE_RECORDS: Final = 500
MAX_PAGE_BYTES: Final = 4_194_304  # of content; room for three of the largest records
