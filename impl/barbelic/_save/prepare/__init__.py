"""Input to request. Nothing here does I/O, and no assembler raises."""
