"""Tests a port of `prepare`, as a separate process, against the vectors and the reference."""
