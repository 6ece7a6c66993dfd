"""Sends the outbox to the server. `verdicts` decides what a reply means, without I/O."""
